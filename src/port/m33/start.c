/* Reset, faults and memory protection for the m33 target. */
#include "port/bare/bare.h"
#include "port/bare/device.h"
#include "port/m33/machine.h"

#define CONFIGURATION WORD_AT(0xE000ED14)
#define TRAP_DIVISION_BY_ZERO 0x10u
#define NVIC_DISABLE(word) WORD_AT(0xE000E180 + 4 * (word))

#define FAULT_STATUS WORD_AT(0xE000ED28)
#define PROTECTION_FAULT_ADDRESS WORD_AT(0xE000ED34)
#define BUS_FAULT_ADDRESS WORD_AT(0xE000ED38)
#define FAULT_FETCH 0x00020101u    /* refused by the MPU or the bus, or not a Thumb address */
#define FAULT_STACKING 0x00001010u /* the exception's frame could not be pushed */
#define FAULT_PROTECTION_ADDRESS 0x00000080u
#define FAULT_BUS_ADDRESS 0x00008000u
#define FAULT_INSTRUCTION 0x00090000u /* undefined, or for a missing coprocessor */
#define FAULT_STACK_LIMIT 0x00100000u
#define FAULT_UNALIGNED 0x01000000u
#define FAULT_DIVISION 0x02000000u
#define BREAKPOINT_OPCODE 0xBEu /* the second byte of BKPT, which sets no bit above */

#define MPU_CONTROL WORD_AT(0xE000ED94)
#define MPU_REGION WORD_AT(0xE000ED98)
#define MPU_BASE WORD_AT(0xE000ED9C)
#define MPU_LIMIT WORD_AT(0xE000EDA0)
#define MPU_ATTRIBUTES WORD_AT(0xE000EDC0)
#define MPU_GRAIN 32u
#define MPU_ON 1u
#define MPU_NO_EXECUTE 1u
#define MPU_READ_ONLY 4u
#define MPU_SHARED 0x10u
#define MPU_MEMORY_AND_DEVICE 0x0044u /* attribute 0 is uncached memory, and 1 a device */
#define MPU_DEVICE 2u
#define DEVICES 0x50000000u
#define DEVICES_END 0x60000000u

#define FIRST_IRQ 16u

/* What the processor pushes when it takes an exception. */
struct frame {
    uint32_t registers[5];
    uint32_t return_address;
    uint32_t pc;
    uint32_t status;
};

static void allow(uint32_t region, uintptr_t start, uintptr_t end, uint32_t access, uint32_t attribute)
{
    MPU_REGION = region;
    MPU_BASE = start | access;
    MPU_LIMIT = (end - MPU_GRAIN) | attribute | MPU_ON;
}

/* Leaves the code (read-only), the RAM, its slices with the boot word, the devices and the window. */
static void protect_memory(void)
{
    MPU_ATTRIBUTES = MPU_MEMORY_AND_DEVICE;
    allow(0, (uintptr_t)yoke_code_start, (uintptr_t)yoke_code_end, MPU_READ_ONLY, 0);
    allow(1, (uintptr_t)yoke_stack_bottom, (uintptr_t)yoke_ordinary_end, MPU_NO_EXECUTE, 0);
    allow(2, DEVICES, DEVICES_END, MPU_NO_EXECUTE, MPU_DEVICE);
    allow(3, M33_WINDOW, M33_WINDOW + M33_WINDOW_BYTES, MPU_NO_EXECUTE | MPU_SHARED, 0);
    allow(4, (uintptr_t)yoke_ordinary_end, (uintptr_t)yoke_ram_end + MPU_GRAIN,
          (uintptr_t)yoke_ordinary_end < (uintptr_t)yoke_ram_end ? 0 : MPU_NO_EXECUTE, 0);
    MPU_CONTROL = MPU_ON;
    yoke_bare_limit_stack(yoke_stack_bottom);
}

void yoke_bare_limit_stack(const char *bottom)
{
    __asm__ volatile("msr msplim, %0\n dsb\n isb" : : "r"(bottom) : "memory");
}

void yoke_bare_move_stack(char *top, void (*function)(void)) /* NOLINT(readability-non-const-parameter) */
{
    __asm__ volatile("mov sp, %0\n blx %1" : : "r"(top), "r"(function) : "memory");
    __builtin_unreachable();
}

_Noreturn void yoke_reset(void);

void yoke_reset(void)
{
    protect_memory();
    CONFIGURATION |= TRAP_DIVISION_BY_ZERO;
    yoke_bare_start();
}

__attribute__((used)) static _Noreturn void report_fault(const struct frame *frame, uint32_t exception)
{
    uint32_t status = FAULT_STATUS;
    /* A frame that did not fit is not written, and the program counter goes with it. */
    bool frame_lost = (status & FAULT_STACKING) || (uintptr_t)frame <= (uintptr_t)yoke_stack_bottom;
    uint32_t pc = frame_lost ? 0 : frame->pc;
    if (frame_lost || (status & FAULT_STACK_LIMIT))
        yoke_bare_end(YOKE_ENDING_STACK_OVERFLOW, 0, pc);
    if (status & FAULT_FETCH)
        yoke_bare_end(YOKE_ENDING_BAD_JUMP, pc, (frame->return_address & ~1u) - 2);
    if (status & FAULT_PROTECTION_ADDRESS)
        yoke_bare_end(YOKE_ENDING_BAD_ACCESS, PROTECTION_FAULT_ADDRESS, pc);
    if (status & FAULT_BUS_ADDRESS)
        yoke_bare_end(YOKE_ENDING_BAD_ACCESS, BUS_FAULT_ADDRESS, pc);
    if (status & FAULT_INSTRUCTION)
        yoke_bare_end(YOKE_ENDING_BAD_INSTRUCTION, 0, pc);
    if (status & FAULT_UNALIGNED)
        yoke_bare_end(YOKE_ENDING_MISALIGNED, 0, pc);
    if (status & FAULT_DIVISION)
        yoke_bare_end(YOKE_ENDING_DIVISION, 0, pc);
    if (BYTE_AT(pc + 1) == BREAKPOINT_OPCODE)
        yoke_bare_end(YOKE_ENDING_BREAKPOINT, 0, pc);
    yoke_bare_end(YOKE_ENDING_EXCEPTION, exception, pc);
}

/* Finds the frame on whichever stack was in use, and leaves that stack, which may be the trouble. The frame's
 * address stays at the top of the new one, for the supervisor's report. `yoke run --gdb` breaks at this name.
 */
__attribute__((naked)) static void yoke_fault(void)
{
    __asm__("tst lr, #4\n"
            "ite eq\n"
            "mrseq r0, msp\n"
            "mrsne r0, psp\n"
            "mrs r1, ipsr\n"
            "movs r2, #0\n"
            "msr msplim, r2\n" /* a context's limit lies above the new stack */
            "ldr r2, =yoke_fault_stack_top\n"
            "mov sp, r2\n"
            "push {r0, r1}\n"
            "b report_fault\n"
            ".ltorg");
}

void yoke_bare_halt(void)
{
    NVIC_DISABLE(0) = UINT32_MAX;
    NVIC_DISABLE(1) = UINT32_MAX;
    for (;;)
        __asm__ volatile("cpsid i\n wfi");
}

/* Other interrupts are never enabled, and other faults escalate to the hard fault. */
__attribute__((section(".yoke.start"), used)) static const union {
    void *stack;
    void (*handler)(void);
} vectors[] = {
    {.stack = yoke_stack_top},
    {.handler = yoke_reset},
    {.handler = yoke_fault},        /* non-maskable interrupt */
    {.handler = yoke_fault},        /* hard fault */
    [11] = {.handler = yoke_fault}, /* supervisor call */
    [FIRST_IRQ + M33_IRQ_HANDLER] = {.handler = yoke_port_handler_interrupt},
    [FIRST_IRQ + M33_IRQ_DOORBELL] = {.handler = yoke_port_doorbell_interrupt},
};
