/* Firmware with the RPMsg device side alone: two echo services, and a line in the trace buffer. */
#include <yoke/rpmsg.h>

#include "driver/chip.h"
#include "port/rv32/machine.h"

#define UART ((volatile uint8_t *)0x10000000)
#define PCI_SLOT ((volatile uint32_t *)(0x30000000 + (RV32_WINDOW_SLOT << 15)))

static char trace_text[256];
YOKE_RPMSG_TABLE_SECTION yoke_rpmsg_table table = YOKE_RPMSG_TABLE(256, 4096, trace_text, sizeof trace_text);

static void kick(uint32_t notify_id)
{
    while (!(UART[5] & 0x20))
        continue;
    UART[0] = (uint8_t)notify_id;
}

static yoke_rpmsg_verdict echo(yoke_rpmsg_endpoint *endpoint, const yoke_rpmsg_buffer *message)
{
    while (yoke_rpmsg_send(endpoint, message->source, message->data, message->size) == YOKE_ERROR_TIMEOUT)
        continue;
    return YOKE_RPMSG_DONE;
}

/* It stands in for the part of the start-up code that would look for a system. */
void plain_main(void)
{
    static const yoke_rpmsg_window window = {0, (void *)CHIP_WINDOW, CHIP_RAM_BYTES};
    static const yoke_rpmsg_port port = {
        .vdev = &table.vdev, .windows = &window, .window_count = 1, .kick = kick};
    static yoke_rpmsg_trace trace = {trace_text, sizeof trace_text, 0};
    static yoke_rpmsg_device device;
    static yoke_rpmsg_endpoint raw;
    static yoke_rpmsg_endpoint named;
    PCI_SLOT[6] = CHIP_WINDOW;
    PCI_SLOT[1] = 2;
    yoke_rpmsg_init(&device, &port);
    yoke_rpmsg_open(&device, &raw, "rpmsg-raw", YOKE_RPMSG_ANY, echo);
    yoke_rpmsg_open(&device, &named, "echo", YOKE_RPMSG_ANY, echo);
    yoke_rpmsg_trace_write(&port, &trace, "the core is up\n", 15);
    for (;;) {
        if (yoke_rpmsg_poll(&device) == YOKE_ERROR_TIMEOUT)
            yoke_rpmsg_want_kicks(&device, false);
    }
}
