/* The device of bench/rpmsg.c: a service that copies each message into its answer. */
#include <yoke/yoke.h>

YOKE_RPMSG_TABLE_SECTION yoke_rpmsg_table table = YOKE_RPMSG_TABLE(256, 4096, NULL, 0);

static yoke_rpmsg_verdict answer(yoke_rpmsg_endpoint *endpoint, const yoke_rpmsg_buffer *message)
{
    yoke_rpmsg_send_until(endpoint, message->source, message->data, message->size, YOKE_FOREVER);
    return YOKE_RPMSG_DONE;
}

int main(void)
{
    yoke_rpmsg_port port;
    yoke_rpmsg_device device;
    yoke_rpmsg_endpoint echo;
    if (yoke_attach() || yoke_rpmsg_system_port(&port, &table.vdev))
        return 1;
    yoke_rpmsg_init(&device, &port);
    int result = yoke_rpmsg_open(&device, &echo, "echo", YOKE_RPMSG_ANY, answer);
    while (result == YOKE_OK)
        result = yoke_rpmsg_poll_until(&device, YOKE_FOREVER);
    return 1;
}
