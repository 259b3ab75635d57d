/* Tasks on the Cortex-M33. They all run in thread mode on the main stack pointer, and SysTick is the alarm.
 *
 * The scheduler runs in thread mode too. PendSV, the least urgent exception, returns into it through a
 * made-up frame, and leaves the real frame on the task's stack. Afterwards a supervisor call returns through
 * that one, which is the only way to resume the middle of an IT block. */
#include <string.h>

#include "port/bare/context.h"
#include "port/bare/device.h"
#include "port/m33/machine.h"

#define SYSTICK_CONTROL WORD_AT(0xE000E010)
#define SYSTICK_RELOAD WORD_AT(0xE000E014)
#define SYSTICK_VALUE WORD_AT(0xE000E018)
#define SYSTICK_ON 7u /* counting the processor's clock, and interrupting */
#define SYSTICK_NANOSECONDS 50u
#define SYSTICK_SHORTEST 400u /* it repeats until it is stopped */
#define SYSTICK_LONGEST 0xFFFFFFu

#define INTERRUPT_CONTROL WORD_AT(0xE000ED04)
#define PEND_SERVICE (1u << 28)
#define VECTOR_TABLE WORD_AT(0xE000ED08)
#define SERVICE_PRIORITY BYTE_AT(0xE000ED22)

enum vector {
    VECTOR_HARD_FAULT = 3,
    VECTOR_SUPERVISOR_CALL = 11,
    VECTOR_SERVICE = 14,
    VECTOR_SYSTICK = 15,
    VECTORS = 16 + M33_IRQ_DOORBELL + 1
};

/* What yoke_bare_swap() leaves on a stack. */
struct saved {
    uint32_t stack_limit;
    uint32_t registers[8];
    void (*return_address)(void);
};

/* A copy, so that firmware without tasks links none of this. */
static _Alignas(512) void (*vectors[VECTORS])(void);

__attribute__((used)) static yoke_port_interrupt *scheduler;
__attribute__((used)) static void (*report_fault)(void);

__attribute__((naked, used)) static void run_scheduler(void)
{
    __asm__("ldr r1, =scheduler\n"
            "ldr r1, [r1]\n"
            "movs r0, #1\n"
            "blx r1\n"
            "svc 0\n"
            ".ltorg");
}

__attribute__((naked)) static void divert(void)
{
    __asm__("push {r0, lr}\n"
            "bl yoke_bare_begin_interrupt\n"
            "pop {r1, lr}\n"
            "cbz r0, 1f\n"
            "sub sp, #32\n"
            "ldr r0, =run_scheduler\n"
            "bic r0, #1\n"
            "mov r1, #0x01000000\n" /* the status: Thumb state */
            "strd r0, r1, [sp, #24]\n"
            "1: bx lr\n"
            ".ltorg");
}

__attribute__((used)) static void end_interrupt(void)
{
    if (yoke_bare_end_interrupt())
        INTERRUPT_CONTROL = PEND_SERVICE;
}

__attribute__((naked)) static void resume(void)
{
    __asm__("add sp, #32\n"
            "b end_interrupt");
}

/* The stack that faults are reported on lies below every task's limit. */
__attribute__((naked)) static void fault(void)
{
    __asm__("movs r0, #0\n"
            "msr msplim, r0\n"
            "ldr r0, =report_fault\n"
            "ldr pc, [r0]\n"
            ".ltorg");
}

__asm__(".pushsection .text.yoke_bare_swap, \"ax\"\n"
        ".global yoke_bare_swap\n"
        ".thumb_func\n"
        "yoke_bare_swap:\n"
        "    mrs r3, msplim\n"
        "    push {r3-r11, lr}\n"
        "    str sp, [r0]\n"
        "    movs r3, #0\n"
        "    msr msplim, r3\n"
        "    mov sp, r1\n"
        "    pop {r3-r11, lr}\n"
        "    msr msplim, r3\n"
        "    bx lr\n"
        ".popsection");

void *yoke_bare_prepare_stack(uint32_t *bottom, uint32_t *top, void (*entry)(void))
{
    struct saved *saved = (struct saved *)top - 1;
    *saved = (struct saved){.stack_limit = ((uintptr_t)bottom + 7) & ~7u, .return_address = entry};
    return saved;
}

void yoke_port_ring_handler(yoke_time deadline)
{
    (void)deadline;
    INTERRUPT_CONTROL = PEND_SERVICE;
}

static void on_alarm(void)
{
    SYSTICK_CONTROL = 0;
    INTERRUPT_CONTROL = PEND_SERVICE;
}

void yoke_port_set_alarm(yoke_time deadline)
{
    yoke_port_key key = yoke_port_lock();
    yoke_time now = yoke_port_now();
    yoke_time left = deadline > now ? deadline - now : 0;
    uint32_t ticks = left < (yoke_time)SYSTICK_LONGEST * SYSTICK_NANOSECONDS
                         ? (uint32_t)left / SYSTICK_NANOSECONDS + 1
                         : SYSTICK_LONGEST;
    SYSTICK_CONTROL = 0;
    SYSTICK_RELOAD = ticks < SYSTICK_SHORTEST ? SYSTICK_SHORTEST : ticks;
    SYSTICK_VALUE = 0;
    SYSTICK_CONTROL = SYSTICK_ON;
    yoke_port_unlock(key);
}

void yoke_bare_route_interrupts(yoke_port_interrupt *interrupt)
{
    scheduler = interrupt;
    memcpy(vectors, ADDRESS(VECTOR_TABLE), sizeof vectors);
    report_fault = vectors[VECTOR_HARD_FAULT];
    vectors[VECTOR_HARD_FAULT] = fault;
    vectors[VECTOR_SUPERVISOR_CALL] = resume;
    vectors[VECTOR_SERVICE] = divert;
    vectors[VECTOR_SYSTICK] = on_alarm;
    SERVICE_PRIORITY = UINT8_MAX;
    yoke_port_fence(); /* the table, before the processor uses it */
    VECTOR_TABLE = (uintptr_t)vectors;
}
