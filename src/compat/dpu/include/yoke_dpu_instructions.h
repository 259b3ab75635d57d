/* Teaches the assembler MARK and DEBUGEV. Each calls a routine that keeps every register and flag, since the
 * compiler knows of no call there. */
#ifndef YOKE_DPU_INSTRUCTIONS_H
#define YOKE_DPU_INSTRUCTIONS_H

#if defined(__x86_64__) /* a leaf function keeps data in the 128 bytes below its stack pointer */
#define YOKE_DPU_CALL(routine) "leaq -128(%rsp), %rsp\n call " routine "\n leaq 128(%rsp), %rsp\n"
#elif defined(__riscv) && __riscv_xlen == 32
#define YOKE_DPU_CALL(routine) \
    "addi sp, sp, -16\n sw ra, (sp)\n call " routine "\n lw ra, (sp)\n addi sp, sp, 16\n"
#elif defined(__ARM_ARCH_8M_MAIN__)
#define YOKE_DPU_CALL(routine) "push {lr}\n bl " routine "\n pop {lr}\n"
#endif

#ifdef YOKE_DPU_CALL
/* clang-format off */
__asm__(".ifndef .Lyoke_dpu_instructions\n"
        ".set .Lyoke_dpu_instructions, 1\n"
        ".macro MARK\n" YOKE_DPU_CALL("yoke_dpu_mark_instruction") ".endm\n"
        ".macro DEBUGEV\n" YOKE_DPU_CALL("yoke_dpu_debugev_instruction") ".endm\n"
        ".endif");
/* clang-format on */
#endif

#endif
