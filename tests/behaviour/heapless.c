/* Firmware that calls no function of the heap, and so does not link it. */
#include "harness/harness.h"
#include "memory/heap_message.h"

static void the_supervisor_frees_its_heap_messages(void)
{
    yoke_queue queue = shared_queue(B);
#ifdef __linux__
    if (role == A) {
        yoke_heap heap;
        yoke_heap_stats stats;
        void *message;
        CHECK_OK(yoke_heap_create(NULL, 4096, &heap));
        CHECK_OK(yoke_heap_alloc_message(heap, 100, &message));
        CHECK_OK(yoke_queue_put(queue, message));
        AWAIT(yoke_heap_describe(heap, &stats) == YOKE_OK && stats.in_use == 0);
        CHECK_OK(yoke_heap_check(heap));
        CHECK_OK(yoke_heap_close(heap));
    }
#else
    CHECK(!yoke_heap_take_back);
#endif
    if (role == B) {
        void *message = get_message(queue);
        CHECK_OK(yoke_message_free(message));
        CHECK_FAILS(yoke_message_free(message), NOT_OWNER);
    }
}

CASES(LINUX_CASE(the_supervisor_frees_its_heap_messages))
