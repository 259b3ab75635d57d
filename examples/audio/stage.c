#include "stage.h"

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

int run_stage(const char *input, void (*process)(struct block *), const char *output)
{
    yoke_queue from, to;
    check(yoke_attach(), "attach");
    check(yoke_queue_create(input, &from), "create the input queue");
    check(yoke_queue_open(output, YOKE_FOREVER, &to), "find the output queue");

    for (bool ended = false; !ended;) {
        /* A batch costs one wake-up. Half the pool at most leaves the other cores something to do. */
        void *batch[BLOCKS / 2];
        int count = check(yoke_queue_get_many(from, YOKE_FOREVER, batch, BLOCKS / 2), "get blocks");
        for (int index = 0; index < count; index++) {
            struct block *block = batch[index];
            process(block);
            ended = block->frames == 0;
        }
        for (int sent = 0; sent < count;)
            sent += check(yoke_queue_put_many(to, batch + sent, (size_t)(count - sent)), "pass blocks on");
    }
    return EXIT_SUCCESS;
}
