/* An RPMsg service that answers in capitals, straight into the host's buffer. */
#include <ctype.h>

#include <yoke/yoke.h>

YOKE_RPMSG_TABLE_SECTION yoke_rpmsg_table table = YOKE_RPMSG_TABLE(256, 4096, NULL, 0);

static yoke_rpmsg_verdict shout(yoke_rpmsg_endpoint *endpoint, const yoke_rpmsg_buffer *message)
{
    yoke_rpmsg_buffer answer;
    if (yoke_rpmsg_claim(endpoint->device, &answer) == YOKE_OK) {
        uint32_t size = message->size < answer.size ? message->size : answer.size;
        for (uint32_t i = 0; i < size; i++)
            ((char *)answer.data)[i] = (char)toupper(((const unsigned char *)message->data)[i]);
        yoke_rpmsg_submit(endpoint, message->source, &answer, size);
    }
    return YOKE_RPMSG_DONE;
}

int main(void)
{
    yoke_rpmsg_port port;
    yoke_rpmsg_device device;
    yoke_rpmsg_endpoint endpoint;
    /* On a board, fill in the port yourself, and call yoke_rpmsg_poll() on each mailbox interrupt. */
    if (yoke_attach() < 0 || yoke_rpmsg_system_port(&port, &table.vdev) < 0)
        return 1;
    yoke_rpmsg_init(&device, &port);
    int result = yoke_rpmsg_open(&device, &endpoint, "shout", YOKE_RPMSG_ANY, shout);
    while (result == YOKE_OK)
        result = yoke_rpmsg_poll_until(&device, YOKE_FOREVER);
    return 1;
}
