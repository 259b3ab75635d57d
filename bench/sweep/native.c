/* The native API within one member, on every target. No payload is touched, so its size should not matter. */
#include "native.h"

static yoke_heap new_heap(uint32_t size)
{
    yoke_heap heap;
    MUST(yoke_heap_create(NULL, size, &heap));
    return heap;
}

static void pool_bytes(uint32_t size)
{
    yoke_pool pool = new_pool(size, 4);
    yoke_queue queue = new_queue();
    while (sweep_repeats(1)) {
        send_one(pool, queue, size, YOKE_PRIORITY_NORMAL);
        receive(queue, 1);
    }
}

static void through_heap(uint32_t size, uint32_t depth)
{
    yoke_heap heap = new_heap((size + 2 * SMALL) * (depth + 1));
    yoke_queue queue = new_queue();
    while (sweep_repeats(depth)) {
        void *message;
        for (uint32_t sent = 0; sent < depth; sent++) {
            MUST(yoke_heap_alloc_message(heap, size, &message));
            MUST(yoke_queue_put(queue, message));
        }
        receive(queue, depth);
    }
}

static void heap_bytes(uint32_t size)
{
    through_heap(size, 1);
}

static void heap_depth(uint32_t depth)
{
    through_heap(SMALL, depth);
}

static void fill_and_drain(uint32_t depth, uint32_t priorities)
{
    yoke_pool pool = new_pool(SMALL, depth);
    yoke_queue queue = new_queue();
    while (sweep_repeats(depth)) {
        for (uint32_t sent = 0; sent < depth; sent++)
            send_one(pool, queue, SMALL, (yoke_priority)(sent % priorities));
        receive(queue, depth);
    }
}

static void plain_depth(uint32_t depth)
{
    fill_and_drain(depth, 1);
}

static void mixed_depth(uint32_t depth)
{
    fill_and_drain(depth, YOKE_PRIORITY_URGENT + 1);
}

static void control_behind_bulk(uint32_t depth)
{
    yoke_pool pool = new_pool(SMALL, depth + 1);
    yoke_queue queue = new_queue();
    for (uint32_t sent = 0; sent < depth; sent++)
        send_small(pool, queue);
    while (sweep_repeats(1)) {
        send_one(pool, queue, SMALL, YOKE_PRIORITY_HIGH);
        MUST(yoke_queue_count(queue));
        receive(queue, 1);
    }
}

static void many_queues(uint32_t count)
{
    yoke_pool pool = new_pool(SMALL, 1024);
    const yoke_queue *queues = new_queues(count);
    while (sweep_repeats(count)) {
        for (uint32_t index = 0; index < count; index++)
            send_small(pool, queues[index]);
        for (uint32_t index = 0; index < count; index++)
            receive(queues[index], 1);
    }
}

static void wait_any(uint32_t count)
{
    yoke_pool pool = new_pool(SMALL, 1024);
    const yoke_queue *queues = new_queues(count);
    for (uint32_t turn = 0; sweep_repeats(1); turn++) {
        send_small(pool, queues[scattered(turn * turn, count)]);
        receive(queues[MUST(yoke_wait_any(queues, count, YOKE_FOREVER))], 1);
    }
}

static void queue_lives(uint32_t count)
{
    yoke_pool pool = new_pool(SMALL, 1024);
    yoke_queue *queues = ARRAY(yoke_queue, count);
    while (sweep_repeats(count)) {
        for (uint32_t index = 0; index < count; index++) {
            MUST(yoke_queue_create(sweep_name(index), &queues[index]));
            send_small(pool, queues[index]);
            receive(queues[index], 1);
        }
        for (uint32_t index = 0; index < count; index++)
            MUST(yoke_queue_delete(queues[index]));
    }
}

static void delete_unread(uint32_t blocks)
{
    yoke_pool pool = new_pool(SMALL, blocks);
    while (sweep_repeats(1)) {
        yoke_queue queue = new_queue();
        send_small(pool, queue);
        MUST(yoke_queue_delete(queue));
    }
}

static void names(uint32_t count)
{
    while (sweep_repeats(count)) {
        uint32_t value;
        for (uint32_t index = 0; index < count; index++)
            MUST(yoke_name_add(sweep_name(index), &index, sizeof index));
        for (uint32_t index = 0; index < count; index++) {
            MUST(yoke_name_find(sweep_name(scattered(index, count)), &value, sizeof value, YOKE_NO_WAIT));
            MUST(yoke_name_remove(sweep_name(scattered(index, count))));
        }
    }
}

/* A pool that is closed while a message is out has to stay. */
static void pool_lives(uint32_t count)
{
    void **messages = ARRAY(void *, count);
    while (sweep_repeats(count)) {
        for (uint32_t index = 0; index < count; index++) {
            yoke_pool pool = new_pool(SMALL, 4);
            MUST(yoke_pool_alloc(pool, SMALL, YOKE_NO_WAIT, &messages[index]));
            MUST(yoke_pool_close(pool));
        }
        for (uint32_t index = 0; index < count; index++)
            MUST(yoke_message_free(messages[index]));
    }
}

static void pool_blocks(uint32_t count)
{
    while (sweep_repeats(count))
        MUST(yoke_pool_close(new_pool(SMALL, count)));
}

static void heap_blocks(uint32_t count)
{
    yoke_heap heap = new_heap(count * 1024);
    void **blocks = ARRAY(void *, count);
    for (uint32_t index = 0; index < count; index++)
        MUST(yoke_heap_alloc(heap, 1 + scattered(index, 512), 0, &blocks[index]));
    for (uint32_t turn = 0; sweep_repeats(1); turn++) {
        void **block = &blocks[scattered(turn, count)];
        MUST(yoke_heap_free(heap, *block));
        MUST(yoke_heap_alloc(heap, 1 + scattered(turn, 509), 0, block));
    }
}

static void list_elements(uint32_t count)
{
    yoke_list list;
    void *memory;
    MUST(yoke_list_create(NULL, YOKE_NO_HANDLE, &list));
    MUST(yoke_heap_alloc(yoke_heap_of_region(0), count * sizeof(yoke_list_element), 0, &memory));
    yoke_list_element *elements = memory;
    while (sweep_repeats(count)) {
        for (uint32_t index = 0; index < count; index++)
            MUST(yoke_list_put_tail(list, &elements[index]));
        for (uint32_t index = 0; index < count; index++)
            MUST(yoke_list_remove(list, &elements[scattered(index, count)]));
    }
}

static void through_stream(uint32_t size, uint32_t depth)
{
    yoke_stream stream;
    yoke_stream_end writer, reader;
    yoke_stream_config config = {.capacity = 2 * size * depth,
                                 .attribute_area = 2 * depth * YOKE_STREAM_ATTRIBUTE_BYTES};
    MUST(yoke_stream_create(NULL, &config, &stream));
    MUST(yoke_stream_open_handle(stream, YOKE_STREAM_WRITER, &writer));
    MUST(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &reader));
    while (sweep_repeats(depth)) {
        yoke_stream_span span;
        yoke_stream_attribute attribute = {0};
        for (uint32_t chunk = 0; chunk < depth; chunk++) {
            MUST(yoke_stream_acquire(writer, size, size, YOKE_NO_WAIT, &span));
            MUST(yoke_stream_put_attribute(writer, &attribute, NULL, YOKE_NO_WAIT));
            MUST(yoke_stream_release(writer, size));
        }
        for (uint32_t chunk = 0; chunk < depth; chunk++) {
            MUST(yoke_stream_take_attribute(reader, YOKE_NO_WAIT, &attribute, NULL, 0));
            MUST(yoke_stream_acquire(reader, size, size, YOKE_NO_WAIT, &span));
            MUST(yoke_stream_release(reader, size));
        }
    }
}

static void stream_bytes(uint32_t size)
{
    through_stream(size, 1);
}

static void stream_depth(uint32_t depth)
{
    through_stream(SMALL, depth);
}

static void through_frames(uint32_t size, uint32_t depth)
{
    yoke_frame_pool pool;
    yoke_frame_queue queue;
    yoke_frame_end writer, reader;
    MUST(yoke_frame_pool_create(NULL, &(yoke_frame_pool_config){.count = depth, .planes = {{size}}}, &pool));
    MUST(yoke_frame_queue_create(NULL, &(yoke_frame_queue_config){.depth = depth}, &queue));
    MUST(yoke_frame_open_writer(queue, &writer));
    MUST(yoke_frame_open_reader(queue, &reader));
    while (sweep_repeats(depth)) {
        yoke_frame *frame;
        for (uint32_t sent = 0; sent < depth; sent++) {
            MUST(yoke_frame_alloc(pool, YOKE_NO_WAIT, &frame));
            MUST(yoke_frame_put(writer, 0, frame));
        }
        for (uint32_t got = 0; got < depth; got++) {
            MUST(yoke_frame_get(reader, 0, YOKE_NO_WAIT, &frame));
            MUST(yoke_frame_free(frame));
        }
    }
}

static void frame_bytes(uint32_t size)
{
    through_frames(size, 2);
}

static void frame_depth(uint32_t depth)
{
    through_frames(SMALL, depth);
}

#define BYTES SIZED(8 * MIB, MIB)
#define DEPTH SIZED(1000000, 10000)
#define QUEUES SIZED(1000, 16)

const struct shape shapes[] = {
    {"message, by bytes", pool_bytes, 1, BYTES},
    {"heap message, by bytes", heap_bytes, 1, BYTES},
    {"message, by depth", plain_depth, 100, DEPTH},
    {"heap message, by depth", heap_depth, 100, DEPTH},
    {"mixed priorities, by depth", mixed_depth, 100, DEPTH},
    {"control message and count, by depth", control_behind_bulk, 100, DEPTH},
    {"message, by queues", many_queues, 2, QUEUES},
    {"wait_any, by queues", wait_any, 2, QUEUES},
    {"queue's life, by queues", queue_lives, 10, QUEUES},
    {"deleting an unread queue, by pool blocks", delete_unread, 100, DEPTH},
    {"name's life, by names", names, 10, SIZED(100000, 300)},
    {"pool's life, by pools", pool_lives, 2, SIZED(1000, 8)},
    {"creating a block, by blocks", pool_blocks, 1000, DEPTH},
    {"heap block, by blocks", heap_blocks, 100, SIZED(100000, 2000)},
    {"list element, by elements", list_elements, 100, SIZED(100000, 10000)},
    {"stream chunk, by bytes", stream_bytes, 1, BYTES},
    {"stream chunk, by depth", stream_depth, 10, SIZED(100000, 1000)},
    {"frame, by bytes", frame_bytes, 1, BYTES},
    {"frame, by depth", frame_depth, 4, YOKE_FRAME_COUNT_MAX},
    {0},
};

int main(int argc, char **argv)
{
    MUST(yoke_attach());
    return sweep_main(argc, argv);
}
