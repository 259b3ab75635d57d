#include "survivor.h"

#include "../audit.h"
#include "base/shared.h"

#define SOON yoke_after_ms(1)
#define NO_MORE 64 /* a loop that takes until nothing is left stops here, as a user's might not */

/* Counts a failure, and says whether the call succeeded. */
#define TRY(call) succeeds(call, YOKE_OK)

struct objects {
    yoke_queue queue;
    yoke_pool pool;
    yoke_gate gates[2];
    yoke_heap heap;
    yoke_list list;
    yoke_inbox inbox;
    yoke_stream stream;
    yoke_frame_pool frames;
    yoke_frame_queue frame_queue;
};

static struct survivor {
    uint32_t core;
    uint32_t rounds;
    struct objects own, other;
    yoke_stream_end writer, reader;
    yoke_frame_end frame_writer, frame_readers[2];
    yoke_listener listener;
    void *message, *block; /* held from one round to the next */
} self;

static const char *const names[] = {"0", "1"};
static uint32_t errors;

static bool succeeds(int result, int harmless)
{
    errors += result < 0 && result != harmless;
    return result >= 0;
}

static uint32_t take_errors(void)
{
    uint32_t count = errors;
    errors = 0;
    return count;
}

/* Whatever a call hands out has to lie within a region. */
static void touch(const void *bytes, size_t size)
{
    REQUIRE(size == 0 || yoke_bytes_at(yoke_pointer_to(bytes), (uint32_t)size));
    for (size_t index = 0; index < size; index += 64)
        (void)((const volatile char *)bytes)[index];
}

static void hear(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)payload, (void)context;
    REQUIRE(sender == !self.core && id == 1);
}

static void notice_life(int core, bool up, uint32_t boot, void *context)
{
    (void)up, (void)boot, (void)context;
    REQUIRE(core >= 0 && core < YOKE_CORES_MAX);
}

uint32_t survivor_create(uint32_t core)
{
    self = (struct survivor){.core = core};
    struct objects *own = &self.own;
    const char *name = names[core];
    yoke_pool_config sizes = {.blocks = {{16, 64}, {128, 4}}};
    yoke_stream_config ring = {.capacity = 100, .foot = 16, .attribute_area = 256};
    yoke_frame_pool_config frames = {.count = 6, .planes = {{.size = 32}, {.size = 16}}, .extension = 8};
    TRY(yoke_attach());
    TRY(yoke_queue_create(name, &own->queue));
    TRY(yoke_pool_create_with(name, &sizes, &own->pool));
    TRY(yoke_gate_create(name, &own->gates[0]));
    TRY(yoke_gate_create_with(NULL, &(yoke_gate_config){.method = YOKE_GATE_SOFTWARE}, &own->gates[1]));
    TRY(yoke_heap_create(name, 4096, &own->heap));
    TRY(yoke_list_create(name, YOKE_NO_HANDLE, &own->list));
    TRY(yoke_inbox_create(name, &(yoke_inbox_config){.size = 20, .depth = 8, .senders = 2}, &own->inbox));
    TRY(yoke_stream_create(name, &ring, &own->stream));
    TRY(yoke_stream_open_handle(own->stream, YOKE_STREAM_READER, &self.reader));
    TRY(yoke_frame_pool_create(name, &frames, &own->frames));
    TRY(yoke_frame_queue_create(name, &(yoke_frame_queue_config){.depth = 8}, &own->frame_queue));
    for (int reader = 0; reader < 2; reader++)
        TRY(yoke_frame_open_reader(own->frame_queue, &self.frame_readers[reader]));
    TRY(yoke_event_listen(&self.listener, !core, 1, hear, NULL));
    TRY(yoke_cores_watch(notice_life, NULL));
    return take_errors();
}

uint32_t survivor_open(void)
{
    struct objects *other = &self.other;
    const char *name = names[!self.core];
    TRY(yoke_queue_open(name, SOON, &other->queue));
    TRY(yoke_pool_open(name, SOON, &other->pool));
    TRY(yoke_gate_open(name, SOON, &other->gates[0]));
    TRY(yoke_heap_open(name, SOON, &other->heap));
    TRY(yoke_list_open(name, SOON, &other->list));
    TRY(yoke_inbox_open(name, SOON, &other->inbox));
    TRY(yoke_inbox_open_handle(self.own.inbox));
    TRY(yoke_stream_open(name, YOKE_STREAM_WRITER, SOON, &self.writer));
    TRY(yoke_frame_queue_open(name, SOON, &other->frame_queue));
    TRY(yoke_frame_open_writer(other->frame_queue, &self.frame_writer));
    return take_errors();
}

/* Bytes of BOARD that nothing else uses. NULL if attaching has failed. */
static void *own_place(uint32_t index)
{
    return yoke_bytes_at(
        1u << yoke_local.layout.region_shift | self.core * 512 | (self.rounds * 4 + index) * 16, 16);
}

static void receive_messages(void)
{
    void *messages[NO_MORE];
    succeeds(
        yoke_wait_any((yoke_handle[]){self.own.queue, self.reader, self.frame_readers[0], self.own.frames}, 4,
                      SOON),
        YOKE_ERROR_TIMEOUT);
    if (self.rounds % 2)
        TRY(yoke_queue_count(self.own.queue));
    for (size_t most = 1; most <= NO_MORE; most *= 4) {
        int count = yoke_queue_get_many(self.own.queue, SOON, messages, most);
        succeeds(count, YOKE_ERROR_TIMEOUT);
        for (int index = 0; index < count; index++) {
            touch(messages[index], 1);
            int size = yoke_message_size(messages[index]);
            if (succeeds(size, YOKE_ERROR_FOREIGN)) {
                touch(messages[index], (size_t)size);
                TRY(yoke_message_free(messages[index]));
            }
        }
    }
}

static void send_messages(void)
{
    yoke_pool_stats stats;
    if (self.message && TRY(yoke_message_resize(self.message, 8)))
        TRY(yoke_queue_put(self.other.queue, self.message));
    TRY(yoke_pool_alloc(self.own.pool, 100, SOON, &self.message));
    for (int index = 0; index < 6; index++) {
        void *message;
        if (!TRY(index == 1
                     ? yoke_heap_alloc_message(self.own.heap, 40, &message)
                     : yoke_pool_alloc(index % 2 ? self.own.pool : self.other.pool, 16, SOON, &message)))
            continue;
        touch(message, 16);
        TRY(yoke_message_set_priority(message, (yoke_priority)(index < 3 ? 0 : index % 3)));
        TRY(yoke_message_set_reply(message, self.own.queue));
        TRY(yoke_queue_put(self.other.queue, message));
    }
    TRY(yoke_queue_put_static(self.other.queue, own_place(0), 16, YOKE_PRIORITY_NORMAL));
    TRY(yoke_pool_describe(self.other.pool, 1, &stats));
    TRY(yoke_event_post(!self.core, 1, 1));
    succeeds(yoke_event_send(!self.core, 1, 2, SOON), YOKE_ERROR_TIMEOUT);
}

static void use_gate(yoke_gate gate)
{
    yoke_gate_info info;
    if (TRY(yoke_gate_enter(gate, SOON)))
        TRY(yoke_gate_leave(gate));
    if (TRY(yoke_gate_describe(gate, &info)))
        REQUIRE(info.holder < yoke_core_count());
}

static void use_heap(void)
{
    yoke_heap heap = self.other.heap;
    yoke_heap_stats stats;
    void *hole, *block;
    bool has_hole = TRY(yoke_heap_alloc(heap, 200, 0, &hole));
    if (TRY(yoke_heap_alloc(heap, 70, 128, &block)))
        touch(block, 70);
    if (has_hole)
        TRY(yoke_heap_free(heap, hole));
    if (self.block)
        TRY(yoke_heap_free(heap, self.block));
    self.block = block;
    TRY(yoke_heap_describe(heap, &stats));
    TRY(yoke_heap_check(self.own.heap));
    if (TRY(yoke_heap_alloc(yoke_heap_of_region(0), 64, 0, &block)))
        TRY(yoke_heap_free(yoke_heap_of_region(0), block));
}

static void use_list(void)
{
    yoke_list list = self.other.list;
    yoke_list_element *element;
    TRY(yoke_list_put_head(list, own_place(1)));
    TRY(yoke_list_put_tail(list, own_place(2)));
    TRY(yoke_list_insert(list, own_place(3), own_place(2)));
    TRY(yoke_list_remove(list, own_place(1)));
    if (TRY(yoke_list_next(list, NULL, &element)))
        touch(element, sizeof *element);
    if (succeeds(yoke_list_take_tail(self.own.list, &element), YOKE_ERROR_NOT_FOUND))
        touch(element, sizeof *element);
    TRY(yoke_list_check(self.own.list));
}

static void use_inboxes(void)
{
    char bytes[20] = "";
    succeeds(yoke_wait_any(&self.own.inbox, 1, SOON), YOKE_ERROR_TIMEOUT);
    for (int turn = 0; turn < 5; turn++) {
        int size = yoke_inbox_receive(self.own.inbox, bytes, sizeof bytes, SOON);
        succeeds(size, YOKE_ERROR_TIMEOUT);
        REQUIRE(size <= (int)sizeof bytes);
    }
    for (size_t size = 0; size <= sizeof bytes; size += 10) {
        succeeds(yoke_inbox_send(self.other.inbox, bytes, size, SOON), YOKE_ERROR_TIMEOUT);
        succeeds(yoke_inbox_send(self.own.inbox, bytes, size, SOON), YOKE_ERROR_TIMEOUT);
    }
    /* Any close makes this member read the shared state anew. */
    if (self.rounds % 2 && TRY(yoke_inbox_open_handle(self.own.inbox)))
        TRY(yoke_inbox_close(self.own.inbox));
}

static void use_streams(void)
{
    yoke_stream_span span;
    yoke_stream_status status;
    yoke_stream_attribute attribute = {.size = 8};
    char payload[8] = "";
    for (int turn = 0; turn < 3; turn++) {
        int result = yoke_stream_acquire(self.reader, 1, 24, SOON, &span);
        if (result == YOKE_ERROR_ATTRIBUTE) {
            TRY(yoke_stream_take_attribute(self.reader, SOON, &attribute, payload, sizeof payload));
        } else if (succeeds(result, YOKE_ERROR_TIMEOUT)) {
            touch(span.bytes, span.size);
            TRY(yoke_stream_release(self.reader, span.size));
        }
    }
    if (self.rounds % 2) {
        TRY(yoke_stream_flush(self.reader, YOKE_STREAM_FLUSH_AT_ATTRIBUTE, SOON, NULL));
        TRY(yoke_stream_flush(self.writer, self.core ? YOKE_STREAM_FLUSH_ALL : YOKE_STREAM_FLUSH_AT_ATTRIBUTE,
                              SOON, NULL));
    }
    for (int turn = 0; turn < 2; turn++) {
        if (succeeds(yoke_stream_acquire(self.writer, 20, 20, SOON, &span), YOKE_ERROR_TIMEOUT)) {
            touch(span.bytes, span.size);
            TRY(yoke_stream_release(self.writer, span.size));
        }
        TRY(yoke_stream_put_attribute(self.writer, &(yoke_stream_attribute){.size = 8}, payload, SOON));
    }
    TRY(yoke_stream_describe(self.reader, &status));
}

static void touch_frame(yoke_frame *frame)
{
    yoke_frame_view view;
    touch(frame, sizeof *frame);
    for (unsigned plane = 0; plane < 2; plane++) {
        if (TRY(yoke_frame_plane(frame, plane, &view))) {
            touch(view.buffer, view.size);
            touch(view.data, view.length);
        }
    }
}

static void use_frames(void)
{
    yoke_frame *frame, *duplicate;
    yoke_frame_pool_stats stats;
    yoke_frame_peer peer;
    for (int turn = 0; turn < 6; turn++) {
        yoke_frame_end reader = self.frame_readers[turn % 2];
        if (!succeeds(yoke_frame_get(reader, 0, SOON, &frame), YOKE_ERROR_TIMEOUT))
            continue;
        touch_frame(frame);
        TRY(turn ? yoke_frame_free(frame) : yoke_frame_put_back(reader, 0, frame));
    }
    for (int turn = 0; turn < 2 && TRY(yoke_frame_alloc(self.own.frames, SOON, &frame)); turn++) {
        touch_frame(frame);
        if (TRY(yoke_frame_duplicate(frame, &duplicate)))
            TRY(yoke_frame_free(duplicate));
        TRY(yoke_frame_put(self.frame_writer, 0, frame));
    }
    TRY(yoke_frame_count(self.frame_writer, 0));
    TRY(yoke_frame_describe_peer(self.frame_writer, 0, 0, &peer));
    TRY(yoke_frame_pool_describe(self.own.frames, &stats));
}

static void use_directory(void)
{
    uint32_t value = 0;
    yoke_life life;
    yoke_pool pool;
    TRY(yoke_name_add("name", &value, sizeof value));
    TRY(yoke_name_find("name", &value, sizeof value, SOON));
    TRY(yoke_name_remove("name"));
    if (TRY(yoke_pool_create(NULL, 8, 2, &pool)))
        TRY(yoke_pool_close(pool));
    TRY(yoke_core_id("TWO"));
    TRY(yoke_region_id("BOARD"));
    TRY(yoke_core_life(!self.core, &life));
}

uint32_t survivor_work(void)
{
    receive_messages();
    send_messages();
    use_gate(self.other.gates[0]);
    use_gate(self.own.gates[1]);
    use_heap();
    use_list();
    use_inboxes();
    use_streams();
    use_frames();
    use_directory();
    self.rounds++;
    return take_errors();
}

uint32_t survivor_leave(void)
{
    const struct objects *own = &self.own;
    const yoke_handle handles[] = {self.writer, self.reader,     self.frame_writer, self.frame_readers[0],
                                   own->queue,  own->pool,       own->gates[0],     own->heap,
                                   own->list,   own->stream,     own->frames,       own->frame_queue,
                                   own->inbox,  self.other.inbox};
    for (size_t index = 0; index < COUNT_OF(handles); index++)
        TRY(close_any(handles[index]));
    TRY(yoke_detach());
    return take_errors();
}
