/* A plain RPMsg service: it echoes, and obeys a few one-letter orders. With BARE it is firmware as others
 * write it: it never attaches, and drives the machine by itself. */
#include <stdlib.h>
#include <string.h>

#include <yoke/yoke.h>

static char trace_text[256];
YOKE_RPMSG_TABLE_SECTION yoke_rpmsg_table table = YOKE_RPMSG_TABLE(16, 64, trace_text, sizeof trace_text);

static yoke_rpmsg_device device;
static yoke_rpmsg_endpoint echo;
static yoke_rpmsg_endpoint second;
static yoke_rpmsg_endpoint nameless;

#ifdef BARE
#include "port/rv32/machine.h"

static void kick(uint32_t notify_id)
{
    while (!(*(volatile uint8_t *)0x10000005 & 0x20))
        continue;
    *(volatile uint8_t *)0x10000000 = (uint8_t)notify_id;
}

static int make_port(yoke_rpmsg_port *port)
{
    static const yoke_rpmsg_window window = {RV32_WINDOW, (void *)RV32_WINDOW, RV32_WINDOW_BYTES};
    volatile uint32_t *slot = (volatile uint32_t *)(0x30000000 + (RV32_WINDOW_SLOT << 15));
    slot[6] = RV32_WINDOW;
    slot[1] = 2;
    *port = (yoke_rpmsg_port){.vdev = &table.vdev, .windows = &window, .window_count = 1, .kick = kick};
    return 0;
}

static void send(yoke_rpmsg_endpoint *endpoint, const void *data, size_t size)
{
    while (yoke_rpmsg_send(endpoint, endpoint->peer, data, size) == YOKE_ERROR_TIMEOUT)
        continue;
}

#define serve() yoke_rpmsg_poll(&device)
#else
static int make_port(yoke_rpmsg_port *port)
{
    return yoke_attach() || yoke_rpmsg_system_port(port, &table.vdev);
}

static void send(yoke_rpmsg_endpoint *endpoint, const void *data, size_t size)
{
    yoke_rpmsg_send_until(endpoint, endpoint->peer, data, size, YOKE_FOREVER);
}

#define serve() yoke_rpmsg_poll_until(&device, YOKE_FOREVER)
#endif

static yoke_rpmsg_verdict answer(yoke_rpmsg_endpoint *endpoint, const yoke_rpmsg_buffer *message)
{
    char order = message->size == 2 && *(char *)message->data == '!' ? ((char *)message->data)[1] : '\0';
    if (order == 's')
        yoke_sleep_until(yoke_after_ms(50));
    if (order == 'c')
        ((volatile uint16_t *)device.rings[0].used)[1] += 1000;
    else
        send(endpoint, message->data, message->size);
    if (order == 'w')
        yoke_rpmsg_close(&second);
    if (order == 'x')
        exit(0);
    return YOKE_RPMSG_DONE;
}

int main(void)
{
    static yoke_rpmsg_port port;
    if (make_port(&port))
        yoke_sleep_until(YOKE_FOREVER);
    yoke_rpmsg_init(&device, &port);
    if (yoke_rpmsg_open(&device, &echo, "echo", YOKE_RPMSG_ANY, answer) ||
        yoke_rpmsg_open(&device, &second, "second", 77, answer) ||
        yoke_rpmsg_open(&device, &nameless, NULL, 61, answer))
        return 1;
    for (;;)
        serve();
}
