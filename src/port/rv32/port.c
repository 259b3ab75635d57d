/* The port for a RISC-V core in machine mode on QEMU's `virt`. The doorbell is the UART: a byte that arrives
 * is a ring, and a byte that is sent names the member that the supervisor should ring. */
#include "port/port.h"

#include "port/bare/bare.h"
#include "port/cycles.h"
#include "port/rv32/machine.h"
#include "port/rv32/registers.h"

#define SOFTWARE_INTERRUPT WORD_AT(0x02000000)

#define UART_SOURCE 10u
#define PLIC_UART_PRIORITY WORD_AT(0x0C000000 + 4 * UART_SOURCE)
#define PLIC_ENABLE WORD_AT(0x0C002000)
#define PLIC_CLAIM WORD_AT(0x0C200004)

#define UART_DATA BYTE_AT(0x10000000)
#define UART_INTERRUPTS BYTE_AT(0x10000001)
#define UART_STATUS BYTE_AT(0x10000005)
#define UART_RECEIVED 0x01u
#define UART_CAN_SEND 0x20u

#define PCI_SLOT (0x30000000 + (RV32_WINDOW_SLOT << 15))
#define PCI_COMMAND WORD_AT(PCI_SLOT + 0x04)
#define PCI_WINDOW WORD_AT(PCI_SLOT + 0x18)
#define PCI_MEMORY_ON 2u

#define MSTATUS_PREVIOUS_MODE 0x1800u

static volatile uint32_t rings;
static void (*volatile served)(yoke_time deadline);

int yoke_port_attach(struct yoke_port_boot *boot)
{
    PCI_WINDOW = RV32_WINDOW;
    PCI_COMMAND = PCI_MEMORY_ON;
    PLIC_UART_PRIORITY = 1;
    PLIC_ENABLE |= 1u << UART_SOURCE;
    UART_INTERRUPTS = UART_RECEIVED;
    SET_BITS(mie, MIE_SOFTWARE | MIE_EXTERNAL);
    boot->area = ADDRESS(RV32_WINDOW);
    boot->member = WORD_AT(RV32_BOOT_MEMBER);
    return 0;
}

void yoke_port_detach(void)
{
    served = NULL;
}

void *yoke_port_map(uint32_t offset, uint32_t size)
{
    uint32_t window = WORD_AT(RV32_BOOT_WINDOW_BYTES);
    return offset <= window && size <= window - offset ? ADDRESS(RV32_WINDOW + offset) : NULL;
}

yoke_port_key yoke_port_lock(void)
{
    yoke_port_key status;
    __asm__ volatile("csrrci %0, mstatus, %1" : "=r"(status) : "i"(MSTATUS_INTERRUPTS) : "memory");
    return status & MSTATUS_INTERRUPTS;
}

void yoke_port_unlock(yoke_port_key key)
{
    SET_BITS(mstatus, key);
}

/* Handlers do not nest. A trap records machine mode as the previous one, and its return resets that. */
uintptr_t yoke_port_caller(void)
{
    uintptr_t status = 0;
    __asm__ volatile("csrr %0, mstatus" : "=r"(status));
    return status & MSTATUS_PREVIOUS_MODE ? 1 : 2;
}

static uint64_t read_ticks(void)
{
    for (;;) {
        uint32_t high = CLOCK_HIGH;
        uint32_t low = CLOCK_LOW;
        if (high == CLOCK_HIGH)
            return (uint64_t)high << 32 | low;
    }
}

uint64_t yoke_port_cycles(void)
{
    uint32_t high, low, again;
    for (;;) {
        READ_CSR(mcycleh, high);
        READ_CSR(mcycle, low);
        READ_CSR(mcycleh, again);
        if (high == again)
            return (uint64_t)high << 32 | low;
    }
}

yoke_time yoke_port_now(void)
{
    return read_ticks() * TICK_NANOSECONDS + 1;
}

void yoke_port_ring(uint32_t member, uint32_t channels)
{
    (void)channels;
    yoke_port_fence(); /* the caller's stores, before the doorbell */
    if (member == WORD_AT(RV32_BOOT_MEMBER)) {
        SOFTWARE_INTERRUPT = 1;
        return;
    }
    yoke_port_key key = yoke_port_lock();
    while (!(UART_STATUS & UART_CAN_SEND))
        continue;
    UART_DATA = (uint8_t)member;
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
    uint64_t alarm = read_ticks() + bounded / TICK_NANOSECONDS + 1;
    ALARM_HIGH = (uint32_t)(alarm >> 32);
    ALARM_LOW = (uint32_t)alarm;
    SET_BITS(mie, MIE_TIMER);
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
        __asm__ volatile("wfi" : : : "memory");
        CLEAR_BITS(mie, MIE_TIMER);
    }
    yoke_port_unlock(key);
}

int yoke_port_serve(void (*handler)(yoke_time deadline))
{
    served = handler;
    return 0;
}

__attribute__((interrupt)) void yoke_port_doorbell_interrupt(void)
{
    SOFTWARE_INTERRUPT = 0;
    uint32_t source = PLIC_CLAIM;
    if (source != 0) {
        (void)UART_DATA;
        PLIC_CLAIM = source;
    }
    yoke_port_fence(); /* the doorbell is cleared, before anyone looks at what it announced */
    rings++;
    if (served)
        served(YOKE_NO_WAIT);
}
