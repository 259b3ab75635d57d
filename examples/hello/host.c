/* Sends a greeting to the core, and prints the answer. */
#include <stdio.h>
#include <stdlib.h>

#include <yoke/yoke.h>

#define TEXT_BYTES 64

static void check(int result, const char *action)
{
    if (result < 0) {
        fprintf(stderr, "cannot %s: %s\n", action, yoke_error_text(result));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    yoke_pool pool;
    yoke_queue greetings, answers;
    check(yoke_attach(), "attach");
    check(yoke_pool_create(NULL, TEXT_BYTES, 1, &pool), "create a pool");
    check(yoke_queue_create(NULL, &answers), "create a queue");
    check(yoke_queue_open("greetings", yoke_after_ms(10000), &greetings), "find the core's queue");

    void *text;
    check(yoke_pool_alloc(pool, TEXT_BYTES, YOKE_NO_WAIT, &text), "allocate a message");
    snprintf(text, TEXT_BYTES, "Hello from %s", yoke_core_name(yoke_core_self()));
    check(yoke_message_set_reply(text, answers), "set the reply address");
    check(yoke_queue_put(greetings, text), "send"); /* the message now belongs to the core */

    check(yoke_queue_get(answers, yoke_after_ms(10000), &text), "get an answer");
    printf("received: %s\n", (char *)text);
    check(yoke_message_free(text), "free the message");
    return EXIT_SUCCESS;
}
