/* Tasks on RISC-V. A trap is taken on the task's own stack, so the scheduler can switch from within it. */
#include "port/bare/context.h"
#include "port/rv32/registers.h"

/* What yoke_bare_swap() leaves on a stack. */
struct saved {
    uint32_t registers[12];
    void (*return_address)(void);
    uint32_t padding[3];
};

static yoke_port_interrupt *scheduler;

/* The vectors are those of start.c with the timer's added, so that firmware without tasks links none of this.
 */
extern const char yoke_task_vectors[];
__asm__(".pushsection .text.yoke_tasks, \"ax\"\n"
        ".option push\n"
        ".option norelax\n"
        ".option norvc\n"
        ".balign 64\n"
        "yoke_task_vectors:\n"
        "    .rept 3; j yoke_fault; .endr\n"
        "    j yoke_port_doorbell_interrupt\n"
        "    .rept 3; j yoke_fault; .endr\n"
        "    j on_alarm\n"
        "    .rept 3; j yoke_fault; .endr\n"
        "    j yoke_port_doorbell_interrupt\n"
        ".option pop\n"
        ".global yoke_bare_swap\n"
        "yoke_bare_swap:\n"
        "    addi sp, sp, -64\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11; sw s\\n, 4 * \\n(sp); .endr\n"
        "    sw ra, 48(sp)\n"
        "    sw sp, (a0)\n"
        "    mv sp, a1\n"
        "    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11; lw s\\n, 4 * \\n(sp); .endr\n"
        "    lw ra, 48(sp)\n"
        "    addi sp, sp, 64\n"
        "    ret\n"
        ".popsection");

void *yoke_bare_prepare_stack(uint32_t *bottom, uint32_t *top, void (*entry)(void))
{
    (void)bottom;
    struct saved *saved = (struct saved *)top - 1;
    *saved = (struct saved){.return_address = entry};
    return saved;
}

/* Runs inside a trap, whose registers the next trap will overwrite. */
void yoke_port_ring_handler(yoke_time deadline)
{
    (void)deadline;
    uint32_t pc;
    uint32_t status;
    READ_CSR(mepc, pc);
    READ_CSR(mstatus, status);
    while (yoke_bare_begin_interrupt()) {
        SET_BITS(mstatus, MSTATUS_INTERRUPTS);
        scheduler(true);
        WRITE_CSR(mstatus, status);
        if (!yoke_bare_end_interrupt())
            break;
    }
    WRITE_CSR(mepc, pc);
}

__attribute__((interrupt, used)) static void on_alarm(void)
{
    CLEAR_BITS(mie, MIE_TIMER);
    yoke_port_ring_handler(YOKE_NO_WAIT);
}

void yoke_port_set_alarm(yoke_time deadline)
{
    uint64_t ticks = deadline / TICK_NANOSECONDS + 1;
    yoke_port_key key = yoke_port_lock();
    /* The console's sleep cancels the alarm, but ends with a ring, after which the scheduler sets it again.
     */
    yoke_port_serve(yoke_port_ring_handler);
    ALARM_HIGH = (uint32_t)(ticks >> 32);
    ALARM_LOW = (uint32_t)ticks;
    SET_BITS(mie, MIE_TIMER);
    yoke_port_unlock(key);
}

void yoke_bare_route_interrupts(yoke_port_interrupt *interrupt)
{
    scheduler = interrupt;
    WRITE_CSR(mtvec, yoke_task_vectors + 1);
}
