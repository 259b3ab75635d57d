/* Answers one greeting. The same source runs as a process and as firmware. */
#include <stdio.h>
#include <stdlib.h>

#include <yoke/yoke.h>

static int check(int result, const char *action)
{
    if (result < 0) {
        printf("cannot %s: %s\n", action, yoke_error_text(result));
        exit(EXIT_FAILURE);
    }
    return result;
}

int main(void)
{
    yoke_queue greetings;
    check(yoke_attach(), "attach");
    check(yoke_queue_create("greetings", &greetings), "create a queue");

    void *text;
    check(yoke_queue_get(greetings, YOKE_FOREVER, &text), "get a greeting");
    int size = check(yoke_message_size(text), "read its size");
    printf("received: %.*s\n", size, (char *)text);

    /* The answer goes back in the same block: nothing is copied or allocated. */
    snprintf(text, (size_t)size, "Hello from %s", yoke_core_name(yoke_core_self()));
    check(yoke_queue_put(yoke_message_reply(text), text), "answer");
    return EXIT_SUCCESS;
}
