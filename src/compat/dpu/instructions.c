/* The routines behind MARK and DEBUGEV, and the breakpoint of a debug request. */
#include <signal.h>

#include "compat/dpu/unit.h"

/* clang-format off */
#if defined(__x86_64__)
/* XSAVE wants 64-byte alignment and a header of zeros. 0xE7 picks the x87, SSE, AVX and AVX-512 registers. */
#define KEEPING_ALL(function)                                                    \
    "pushq %rbp\n movq %rsp, %rbp\n pushfq\n"                                    \
    ".irp name, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11; pushq %\\name; .endr\n" \
    "subq $2752, %rsp\n andq $-64, %rsp\n"                                       \
    ".irp word, 0, 1, 2, 3, 4, 5, 6, 7; movq $0, 512 + 8 * \\word(%rsp); .endr\n" \
    "movl $0xE7, %eax\n xorl %edx, %edx\n xsave (%rsp)\n"                        \
    "fninit\n call " function "@PLT\n"                                           \
    "movl $0xE7, %eax\n xorl %edx, %edx\n xrstor (%rsp)\n"                       \
    "leaq -80(%rbp), %rsp\n"                                                     \
    ".irp name, r11, r10, r9, r8, rdi, rsi, rdx, rcx, rax; popq %\\name; .endr\n" \
    "popfq\n popq %rbp\n ret\n"
#elif defined(__riscv) && __riscv_xlen == 32
#define EACH_REGISTER(instruction)                                                 \
    ".irp n, 0, 1, 2, 3, 4, 5, 6, 7; " instruction " a\\n, 4 * \\n(sp); .endr\n"   \
    ".irp n, 0, 1, 2, 3, 4, 5, 6; " instruction " t\\n, 32 + 4 * \\n(sp); .endr\n" \
    instruction " ra, 60(sp)\n"
#define KEEPING_ALL(function) \
    "addi sp, sp, -64\n" EACH_REGISTER("sw") "call " function "\n" EACH_REGISTER("lw") "addi sp, sp, 64\n ret\n"
#elif defined(__ARM_ARCH_8M_MAIN__)
#define KEEPING_ALL(function)                                \
    "push {r0-r5, r12, lr}\n mrs r4, apsr\n"                 \
    "mov r5, sp\n bic r0, r5, #7\n mov sp, r0\n"             \
    "bl " function "\n"                                      \
    "mov sp, r5\n msr apsr_nzcvqg, r4\n pop {r0-r5, r12, pc}\n"
#endif

#ifdef KEEPING_ALL
#define INSTRUCTION(name)                                    \
    ".global yoke_dpu_" name "_instruction\n"                \
    ".type yoke_dpu_" name "_instruction, %function\n"       \
    "yoke_dpu_" name "_instruction:\n" KEEPING_ALL("dpu_" name) \
    ".size yoke_dpu_" name "_instruction, . - yoke_dpu_" name "_instruction\n"
__asm__(".pushsection .text.yoke_dpu_instructions, \"ax\"\n.balign 4\n"
        INSTRUCTION("mark") INSTRUCTION("debugev") ".popsection");
#endif
/* clang-format on */

void yoke_dpu_break(void)
{
#if defined(__linux__)
    raise(SIGTRAP);
#elif defined(__riscv)
    __asm__ volatile("ebreak");
#else
    __asm__ volatile("bkpt");
#endif
}
