#include "audit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/wire.h"
#include "port/linux/protocol.h"

static json_t *baseline;
static yoke_handle made[16];
static size_t made_count;

static json_t *fetch_status(void)
{
    struct yoke_cause cause;
    int file = -1;
    int socket = MUST(yoke_link_connect(&cause));
    struct yoke_packet request = {.header.kind = YOKE_REQUEST_STATUS};
    struct yoke_packet reply = {.descriptors = &file, .descriptor_count = 1};
    MUST(yoke_protocol_ask(socket, &request, &reply, 30, &cause));
    close(socket);
    FILE *document = fdopen(file, "r");
    REQUIRE(document);
    json_t *status = json_loadf(document, 0, NULL);
    REQUIRE(status);
    fclose(document);
    return status;
}

json_int_t status_number(const char *key)
{
    json_t *status = fetch_status();
    REQUIRE(json_is_integer(json_object_get(status, key)));
    json_int_t number = json_integer_value(json_object_get(status, key));
    json_decref(status);
    return number;
}

static json_t *take_inventory(void)
{
    json_t *status = fetch_status();
    json_t *inventory = json_pack("{sO}", "names", json_object_get(status, "names"));
    const char *key;
    json_t *value;
    size_t index;
    json_object_foreach(status, key, value)
    {
        if (json_is_array(value) && strcmp(key, "failures") != 0)
            json_object_set_new(inventory, key, json_integer((json_int_t)json_array_size(value)));
    }
    json_array_foreach(json_object_get(status, "regions"), index, value)
    {
        MUST(json_object_set(inventory, json_string_value(json_object_get(value, "name")),
                             json_object_get(value, "used")));
    }
    json_decref(status);
    return inventory;
}

void audit_begin(void)
{
    baseline = take_inventory();
}

void audit_closes(yoke_handle handle)
{
    REQUIRE(made_count < COUNT_OF(made));
    made[made_count++] = handle;
}

static bool is_as_before(yoke_time complain_from)
{
    json_t *inventory = take_inventory();
    bool same = json_equal(inventory, baseline);
    if (!same && yoke_now() > complain_from) {
        printf("before: %s\nnow:    %s\n", json_dumps(baseline, 0), json_dumps(inventory, 0));
        REQUIRE(same);
    }
    json_decref(inventory);
    return same;
}

void audit_end(void)
{
    while (made_count)
        MUST(close_any(made[--made_count]));
    for (yoke_time deadline = PATIENTLY; !is_as_before(deadline);)
        yoke_sleep_until(yoke_after_ms(1));
}

int close_any(yoke_handle handle)
{
    static int (*const closers[YOKE_KINDS])(yoke_handle) = {
        [YOKE_KIND_QUEUE] = yoke_queue_delete,
        [YOKE_KIND_POOL] = yoke_pool_close,
        [YOKE_KIND_GATE] = yoke_gate_close,
        [YOKE_KIND_HEAP] = yoke_heap_close,
        [YOKE_KIND_LIST] = yoke_list_close,
        [YOKE_KIND_INBOX] = yoke_inbox_close,
        [YOKE_KIND_STREAM] = yoke_stream_close,
        [YOKE_KIND_STREAM_READER] = yoke_stream_close,
        [YOKE_KIND_STREAM_WRITER] = yoke_stream_close,
        [YOKE_KIND_FRAME_POOL] = yoke_frame_pool_close,
        [YOKE_KIND_FRAME_QUEUE] = yoke_frame_queue_close,
        [YOKE_KIND_FRAME_END] = yoke_frame_close_end,
    };
    int (*closer)(yoke_handle) = closers[yoke_handle_kind(handle)];
    return closer ? closer(handle) : YOKE_ERROR_BAD_HANDLE;
}

/* A block that was handed out twice fails its second free. */
void audit_pool(yoke_pool pool)
{
    yoke_pool_stats stats;
    EVENTUALLY(MUST(yoke_pool_describe(pool, 0, &stats)) == 0 && stats.free == stats.count);
    void **blocks = calloc(stats.count + 1, sizeof *blocks);
    REQUIRE(blocks);
    for (uint32_t block = 0; block < stats.count; block++)
        MUST(yoke_pool_alloc(pool, 1, YOKE_NO_WAIT, &blocks[block]));
    REQUIRE(yoke_pool_alloc(pool, 1, YOKE_NO_WAIT, &blocks[stats.count]) == YOKE_ERROR_TIMEOUT);
    for (uint32_t block = 0; block < stats.count; block++)
        MUST(yoke_message_free(blocks[block]));
    free(blocks);
}

void audit_frame_pool(yoke_frame_pool pool)
{
    yoke_frame_pool_stats stats;
    yoke_frame *frames[YOKE_FRAME_VECTOR_MAX];
    EVENTUALLY(MUST(yoke_frame_pool_describe(pool, &stats)) == 0 && stats.free == stats.count &&
               stats.free_duplicates == stats.duplicates);
    uint32_t all = stats.count + stats.duplicates;
    REQUIRE(stats.count > 0 && all < COUNT_OF(frames));
    for (uint32_t frame = 0; frame < all; frame++)
        MUST(frame < stats.count ? yoke_frame_alloc(pool, YOKE_NO_WAIT, &frames[frame])
                                 : yoke_frame_duplicate(frames[0], &frames[frame]));
    REQUIRE(yoke_frame_alloc(pool, YOKE_NO_WAIT, &frames[all]) < 0);
    REQUIRE(yoke_frame_duplicate(frames[0], &frames[all]) == YOKE_ERROR_NO_MEMORY);
    MUST(yoke_frame_free_many(frames, all));
}

void audit_heap(yoke_heap heap)
{
    yoke_heap_stats stats;
    void *everything;
    EVENTUALLY(MUST(yoke_heap_describe(heap, &stats)) == 0 && stats.in_use == 0);
    MUST(yoke_heap_check(heap));
    MUST(yoke_heap_alloc(heap, stats.capacity, 0, &everything));
    MUST(yoke_heap_free(heap, everything));
}
