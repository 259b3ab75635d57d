/* The program whose size is reported: the basic calls for attaching, events, queues and pools. */
#include <yoke/yoke.h>

static void answer(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)context;
    yoke_event_send(sender, id, payload, YOKE_NO_WAIT);
}

int main(void)
{
    static yoke_listener listener;
    yoke_queue input;
    yoke_queue output;
    yoke_pool requests;
    yoke_pool replies;
    if (yoke_attach() < 0 || yoke_event_listen(&listener, 0, 0, answer, NULL) < 0 ||
        yoke_queue_create("input", &input) < 0 || yoke_queue_open("output", YOKE_FOREVER, &output) < 0 ||
        yoke_pool_create("requests", 64, 4, &requests) < 0 ||
        yoke_pool_open("replies", YOKE_FOREVER, &replies) < 0)
        return 1;
    for (void *message;;) {
        if (yoke_queue_get(input, YOKE_FOREVER, &message) < 0 || yoke_message_free(message) < 0 ||
            yoke_pool_alloc(replies, 64, YOKE_FOREVER, &message) < 0 || yoke_queue_put(output, message) < 0)
            return 1;
    }
}
