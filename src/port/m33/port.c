/* The port for the first Cortex-M33 of QEMU's `mps2-an521`. The doorbell is UART 0: a byte that arrives is a
 * ring, and a byte that is sent names the member that the supervisor should ring.
 *
 * The doorbell interrupt only counts, and pends a less urgent one for the handler. So rings and the alarm
 * still end a sleep inside the handler. */
#include "port/port.h"

#include "port/bare/bare.h"
#include "port/bare/device.h"
#include "port/cycles.h"
#include "port/m33/machine.h"

struct timer {
    uint32_t control;
    uint32_t value; /* counts down */
    uint32_t reload;
    uint32_t clear_interrupt;
};
#define CLOCK ((volatile struct timer *)ADDRESS(0x50000000))
#define ALARM ((volatile struct timer *)ADDRESS(0x50001000))
#define TIMER_ON 1u
#define TIMER_INTERRUPT_ON 8u
#define TICK_NANOSECONDS 50u
#define TICKS_PER_SECOND (1000000000u / TICK_NANOSECONDS)
#define SECONDS_SINCE_RESET WORD_AT(0x50302010)

struct uart {
    uint32_t data;
    uint32_t state;
    uint32_t control;
    uint32_t clear_interrupt;
    uint32_t divider;
};
#define UART ((volatile struct uart *)ADDRESS(0x50200000))
#define UART_SENDING 1u
#define UART_RECEIVED 2u
#define UART_ON 0xBu /* send, receive, and interrupt on receiving */
#define UART_FASTEST 16u

#define NVIC_ENABLE(irq) WORD_AT(0xE000E100 + (irq) / 32 * 4)
#define NVIC_UNPEND(irq) WORD_AT(0xE000E280 + (irq) / 32 * 4)
#define NVIC_PRIORITY(irq) BYTE_AT(0xE000E400 + (irq))
#define NVIC_TRIGGER WORD_AT(0xE000EF00)
#define NVIC_BIT(irq) (1u << (irq) % 32)
#define HANDLER_PRIORITY 0x80u

static volatile uint32_t rings;
static void (*volatile served)(yoke_time deadline);

int yoke_port_attach(struct yoke_port_boot *boot)
{
    if (!CLOCK->control) {
        CLOCK->reload = UINT32_MAX;
        CLOCK->control = TIMER_ON;
        UART->divider = UART_FASTEST;
        UART->control = UART_ON;
        (void)UART->data; /* QEMU offers the first byte only after a read */
        NVIC_PRIORITY(M33_IRQ_HANDLER) = HANDLER_PRIORITY;
        NVIC_ENABLE(M33_IRQ_HANDLER) = NVIC_BIT(M33_IRQ_HANDLER);
        NVIC_ENABLE(M33_IRQ_ALARM) = NVIC_BIT(M33_IRQ_ALARM);
        NVIC_ENABLE(M33_IRQ_DOORBELL) = NVIC_BIT(M33_IRQ_DOORBELL);
    }
    boot->area = ADDRESS(M33_WINDOW);
    boot->member = WORD_AT(M33_BOOT_MEMBER);
    return 0;
}

void yoke_port_detach(void)
{
    served = NULL;
}

void *yoke_port_map(uint32_t offset, uint32_t size)
{
    return offset <= M33_WINDOW_BYTES && size <= M33_WINDOW_BYTES - offset ? ADDRESS(M33_WINDOW + offset)
                                                                           : NULL;
}

yoke_port_key yoke_port_lock(void)
{
    yoke_port_key key;
    __asm__ volatile("mrs %0, primask\n cpsid i" : "=r"(key) : : "memory");
    return key;
}

void yoke_port_unlock(yoke_port_key key)
{
    __asm__ volatile("msr primask, %0\n isb" : : "r"(key) : "memory");
}

uintptr_t yoke_port_caller(void)
{
    uintptr_t exception = 0;
    __asm__ volatile("mrs %0, ipsr" : "=r"(exception));
    return exception ? exception * 2 + 1 : 2;
}

/* The timer wraps every 214 seconds. The board's count of seconds says which lap it is in, so the clock needs
 * no interrupt and no state, and stays right however long nobody reads it. */
yoke_time yoke_port_now(void)
{
    uint64_t roughly = (uint64_t)SECONDS_SINCE_RESET * TICKS_PER_SECOND;
    int32_t correction = (int32_t)(~CLOCK->value - (uint32_t)roughly);
    return (roughly + (uint64_t)correction) * TICK_NANOSECONDS + 1;
}

/* The timer counts the processor's clock. QEMU does not have the debug unit's own cycle counter. */
uint64_t yoke_port_cycles(void)
{
    return yoke_port_now() / TICK_NANOSECONDS;
}

void yoke_port_ring(uint32_t member, uint32_t channels)
{
    (void)channels;
    yoke_port_key key = yoke_port_lock();
    yoke_port_fence(); /* the caller's stores, before the doorbell */
    if (member == WORD_AT(M33_BOOT_MEMBER)) {
        NVIC_TRIGGER = M33_IRQ_DOORBELL;
    } else {
        while (UART->state & UART_SENDING)
            continue;
        UART->data = member;
    }
    yoke_port_unlock(key);
}

uint32_t yoke_port_ticket(void)
{
    return rings;
}

/* The alarm is at most four seconds away, which spares a 64-bit division; the caller then sleeps again. */
static void set_alarm(yoke_time nanoseconds)
{
    uint32_t bounded = nanoseconds > UINT32_MAX ? UINT32_MAX : (uint32_t)nanoseconds;
    ALARM->reload = bounded / TICK_NANOSECONDS + 1;
    ALARM->control = TIMER_ON | TIMER_INTERRUPT_ON;
}

/* The lock holds a ring pending between the look at the ticket and WFI, which a pending interrupt ends. The
 * alarm only ends WFI: it is off again before it could be taken. */
void yoke_port_sleep(uint32_t ticket, uint32_t channels, yoke_time deadline)
{
    (void)channels;
    yoke_port_key key = yoke_port_lock();
    yoke_time now = yoke_port_now();
    if (rings == ticket && now < deadline) {
        if (deadline != YOKE_FOREVER)
            set_alarm(deadline - now);
        __asm__ volatile("dsb\n wfi" : : : "memory");
        ALARM->control = 0;
        ALARM->clear_interrupt = 1;
        NVIC_UNPEND(M33_IRQ_ALARM) = NVIC_BIT(M33_IRQ_ALARM);
    }
    yoke_port_unlock(key);
}

int yoke_port_serve(void (*handler)(yoke_time deadline))
{
    served = handler;
    return 0;
}

void yoke_port_doorbell_interrupt(void)
{
    UART->clear_interrupt = UART_RECEIVED;
    if (UART->state & UART_RECEIVED)
        (void)UART->data;
    yoke_port_fence(); /* the doorbell is cleared, before anyone looks at what it announced */
    rings++;
    NVIC_TRIGGER = M33_IRQ_HANDLER;
}

void yoke_port_handler_interrupt(void)
{
    if (served)
        served(YOKE_NO_WAIT);
}
