/* The port for the chip's core under remoteproc. It keeps rv32's clock, lock and sleep. */
#define yoke_port_attach emulator_attach
#define yoke_port_detach emulator_detach
#define yoke_port_map emulator_map
#define yoke_port_ring emulator_ring
#define yoke_port_doorbell_interrupt emulator_doorbell_interrupt
#include "port/rv32/port.c" /* NOLINT(bugprone-suspicious-include) */
#undef yoke_port_attach
#undef yoke_port_detach
#undef yoke_port_map
#undef yoke_port_ring
#undef yoke_port_doorbell_interrupt

#include "CORE_remoteproc.h"
#include "driver/chip.h"
#include "port/remoteproc/doorbell.h"

static void kick(uint32_t notify_id)
{
    while (!(UART_STATUS & UART_CAN_SEND))
        continue;
    UART_DATA = (uint8_t)notify_id;
}

int yoke_port_attach(struct yoke_port_boot *boot)
{
    static const yoke_rpmsg_window window = {0, ADDRESS(CHIP_WINDOW), CHIP_RAM_BYTES};
    static const yoke_rpmsg_port port = {.vdev = &yoke_resource_table.vdev,
                                         .windows = &window,
                                         .window_count = 1,
                                         .kick = kick,
                                         .lock = yoke_port_lock,
                                         .unlock = yoke_port_unlock};
    static yoke_rpmsg_device device;
    if (!device.port) {
        yoke_rpmsg_init(&device, &port);
        yoke_doorbell_open(&device, ADDRESS(YOKE_SHARED_BASE), YOKE_SHARED_SIZE);
        emulator_attach(boot); /* maps the window and turns the interrupts on */
    }
    return yoke_doorbell_attach(boot);
}

void yoke_port_detach(void)
{
    if (yoke_doorbell_detach())
        served = NULL;
}

void *yoke_port_map(uint32_t offset, uint32_t size)
{
    return yoke_doorbell_map(offset, size);
}

void yoke_port_ring(uint32_t member, uint32_t channels)
{
    (void)channels;
    if (!yoke_doorbell_ring(member))
        SOFTWARE_INTERRUPT = 1;
}

__attribute__((interrupt)) void yoke_port_doorbell_interrupt(void)
{
    SOFTWARE_INTERRUPT = 0;
    uint32_t source = PLIC_CLAIM;
    if (source != 0) {
        (void)UART_DATA;
        PLIC_CLAIM = source;
    }
    yoke_port_fence(); /* the mailbox is cleared, before anyone looks at what it announced */
    yoke_doorbell_poll();
    rings++;
    if (served)
        served(YOKE_NO_WAIT);
}
