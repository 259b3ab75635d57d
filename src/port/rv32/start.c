/* Reset, traps and memory protection for the rv32 target. */
#include "port/bare/bare.h"
#include "port/port.h"
#include "port/rv32/machine.h"
#include "port/rv32/registers.h"

#define FIRST_DEVICE 0x02000000u
#define PAGE_BYTES 4096u
#define LEAP_BYTES (4u << 20) /* catches a frame so large that it leaps over a stack's guard page */

/* An entry covers the addresses from the one before up to its own. Locking makes it bind machine mode too. */
#define PMP_NOTHING 0x88u
#define PMP_NOTHING_IN_BLOCK 0x98u /* this kind names an aligned block instead */
#define PMP_BLOCK(start, size) (((start) | ((size) / 2 - 1)) >> 2)
#define PMP_ANYTHING (PMP_NOTHING | 7u)
#define PMP_DATA (PMP_NOTHING | 3u)
#define PMP_CODE (PMP_NOTHING | 5u)

enum cause {
    CAUSE_MISALIGNED_FETCH,
    CAUSE_FETCH_ACCESS,
    CAUSE_ILLEGAL_INSTRUCTION,
    CAUSE_BREAKPOINT,
    CAUSE_MISALIGNED_LOAD,
    CAUSE_LOAD_ACCESS,
    CAUSE_MISALIGNED_STORE,
    CAUSE_STORE_ACCESS,
};

/* Exceptions enter the vector table at slot 0, and interrupts at their number: 3 is software, 11 external. A
 * fault trusts neither the stack pointer nor the global pointer. It leaves the stack pointer and the return
 * address at the top of its own stack, for the supervisor's report. `yoke run --gdb` breaks at its first
 * instruction, and the .cfi lines lead from there to the code at fault. */
__asm__(".pushsection .yoke.start, \"ax\"\n"
        ".option push\n"
        ".option norelax\n"
        ".option norvc\n"
        ".global yoke_reset\n"
        "yoke_reset:\n"
        "    la gp, __global_pointer$\n"
        "    la sp, yoke_stack_top\n"
        "    la t0, vectors + 1\n"
        "    csrw mtvec, t0\n"
        "    j begin\n"
        ".balign 64\n"
        "vectors:\n"
        "    .rept 3; j yoke_fault; .endr\n"
        "    j yoke_port_doorbell_interrupt\n"
        "    .rept 7; j yoke_fault; .endr\n"
        "    j yoke_port_doorbell_interrupt\n"
        ".global yoke_fault\n"
        ".type yoke_fault, @function\n"
        "yoke_fault:\n"
        "    .cfi_sections .debug_frame\n"
        "    .cfi_startproc\n"
        "    .cfi_signal_frame\n"
        "    .cfi_return_column mepc\n"
        "    mv a0, sp\n"
        "    .cfi_endproc\n"
        "    mv a1, ra\n"
        "    la gp, __global_pointer$\n"
        "    la sp, yoke_fault_stack_top - 16\n"
        "    sw a0, 8(sp)\n"
        "    sw a1, 12(sp)\n"
        "    j report_fault\n"
        ".size yoke_fault, . - yoke_fault\n"
        ".option pop\n"
        ".popsection");

/* Leaves the devices, the window, the code (read-only) the RAM, and its slices with the boot words. The first
 * two entries, which overrule the others, stay free for yoke_bare_limit_stack(). */
static void protect_memory(void)
{
    WRITE_CSR(pmpaddr2, PMP_BLOCK(0, FIRST_DEVICE));
    WRITE_CSR(pmpaddr3, (RV32_WINDOW + WORD_AT(RV32_BOOT_WINDOW_BYTES)) >> 2);
    WRITE_CSR(pmpaddr4, (uintptr_t)yoke_code_start >> 2);
    WRITE_CSR(pmpaddr5, (uintptr_t)yoke_code_end >> 2);
    WRITE_CSR(pmpaddr6, (uintptr_t)yoke_stack_bottom >> 2);
    WRITE_CSR(pmpaddr7, (uintptr_t)yoke_ordinary_end >> 2);
    WRITE_CSR(pmpaddr8, ((uintptr_t)yoke_ram_end + PAGE_BYTES) >> 2);
    WRITE_CSR(pmpaddr9, UINT32_MAX >> 2);
    uint32_t slices = (uintptr_t)yoke_ordinary_end < (uintptr_t)yoke_ram_end ? PMP_ANYTHING : PMP_DATA;
    WRITE_CSR(pmpcfg0, (PMP_NOTHING_IN_BLOCK << 16) + (PMP_DATA << 24));
    WRITE_CSR(pmpcfg1, PMP_NOTHING + (PMP_CODE << 8) + (PMP_NOTHING << 16) + (PMP_DATA << 24));
    WRITE_CSR(pmpcfg2, slices + (PMP_NOTHING << 8));
}

/* The processor ignores writes to entries that are locked. */
void yoke_bare_limit_stack(const char *bottom)
{
    WRITE_CSR(pmpaddr0, PMP_BLOCK((uintptr_t)bottom - PAGE_BYTES, PAGE_BYTES));
    WRITE_CSR(pmpaddr1, PMP_BLOCK((uintptr_t)bottom / LEAP_BYTES * LEAP_BYTES - LEAP_BYTES, LEAP_BYTES));
    SET_BITS(pmpcfg0, PMP_NOTHING_IN_BLOCK + (PMP_NOTHING_IN_BLOCK << 8));
}

void yoke_bare_move_stack(char *top, void (*function)(void)) /* NOLINT(readability-non-const-parameter) */
{
    __asm__ volatile("mv sp, %0\n jalr %1" : : "r"(top), "r"(function) : "memory");
    __builtin_unreachable();
}

__attribute__((used)) static _Noreturn void begin(void)
{
    protect_memory();
    __asm__ volatile("csrsi mstatus, 8"); /* interrupts on; the port enables each one that it uses */
    yoke_bare_start();
}

__attribute__((used)) static _Noreturn void report_fault(uintptr_t stack, uint32_t return_address)
{
    uint32_t cause;
    uint32_t address;
    uint32_t pc;
    READ_CSR(mcause, cause);
    READ_CSR(mtval, address);
    READ_CSR(mepc, pc);
    switch (cause) {
    case CAUSE_MISALIGNED_FETCH:
    case CAUSE_FETCH_ACCESS:
        yoke_bare_end(YOKE_ENDING_BAD_JUMP, pc, return_address - 2);
    case CAUSE_ILLEGAL_INSTRUCTION:
        yoke_bare_end(YOKE_ENDING_BAD_INSTRUCTION, 0, pc);
    case CAUSE_BREAKPOINT:
        yoke_bare_end(YOKE_ENDING_BREAKPOINT, 0, pc);
    case CAUSE_MISALIGNED_LOAD:
    case CAUSE_MISALIGNED_STORE:
        yoke_bare_end(YOKE_ENDING_MISALIGNED, address, pc);
    case CAUSE_LOAD_ACCESS:
    case CAUSE_STORE_ACCESS:
        yoke_bare_end(stack < (uintptr_t)yoke_stack_bottom ? YOKE_ENDING_STACK_OVERFLOW
                                                           : YOKE_ENDING_BAD_ACCESS,
                      address, pc);
    default:
        yoke_bare_end(YOKE_ENDING_EXCEPTION, cause, pc);
    }
}

void yoke_bare_halt(void)
{
    WRITE_CSR(mie, 0);
    for (;;)
        __asm__ volatile("wfi");
}
