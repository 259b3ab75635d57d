/* A core under load, for any target. It runs until it is killed, or until one of its checks fails. */
#include <xdc/std.h>

#include <stdio.h>
#include <string.h>
#include <ti/ipc/Ipc.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/SharedRegion.h>
#include <unistd.h>

#include "soak.h"

#define BURST 4
#define LOG_LINES 4096

struct ti_message {
    MessageQ_MsgHeader header;
    struct record record;
};

static struct soak *soak;
static struct worker *self, *next;
static uint32_t core;
static uint32_t seed;
static MessageQ_Handle inbox;
static yoke_stream_end stream_reader, stream_writer;
static yoke_frame_end frame_readers[2], frame_writer;

static uint32_t seal_of(const struct record *record)
{
    return record->number * 0x9E3779B1u ^ record->previous;
}

static struct record offer(enum way way, uint32_t destination)
{
    struct flow *flow = &next->flows[way];
    if (flow->destination != destination) {
        flow->accepted = 0;
        flow->destination = destination;
    }
    struct record record = {.number = ++flow->offered, .previous = flow->accepted};
    record.seal = seal_of(&record);
    return record;
}

static void note_accepted(enum way way)
{
    next->flows[way].accepted = next->flows[way].offered;
}

static void receive(enum way way, const struct record *record)
{
    static uint32_t last[WAYS]; /* in this boot */
    struct flow *flow = &self->flows[way];
    /* A stream gives its next reader what the last had seen but not released. */
    bool is_new =
        record->number > flow->seen || (way == BY_STREAM && !last[way] && record->number == flow->seen);
    /* The frames that were queued for an earlier boot went with it, and its queues had other handles. */
    bool none_is_lost = way == BY_STREAM ? record->previous <= flow->seen
                                         : record->previous <= last[way] || (way == BY_FRAMES && !last[way]);
    bool is_whole = record->seal == seal_of(record);
    if (!is_whole || !is_new || !none_is_lost)
        printf("way %d: got %lu, which follows %lu, after %lu; %lu in this boot\n", way,
               (unsigned long)record->number, (unsigned long)record->previous, (unsigned long)flow->seen,
               (unsigned long)last[way]);
    REQUIRE(is_whole && is_new && none_is_lost);
    flow->seen = last[way] = record->number;
}

/* Whether a call succeeded. It may only fail for want of room, data or a peer. */
#define WENT(call) went(__LINE__, #call, call)

static bool went(int line, const char *text, int result)
{
    if (result == YOKE_ERROR_TIMEOUT || result == YOKE_ERROR_PEER_GONE || result == YOKE_ERROR_NO_MEMORY)
        return false;
    return not_negative(__FILE__, line, text, result) >= 0;
}

static void send_message(void)
{
    void *message;
    uint32_t source = draw(&seed, 3);
    if (!WENT(source < 2
                  ? yoke_pool_alloc(soak->pools[source], sizeof(struct record), YOKE_NO_WAIT, &message)
                  : yoke_heap_alloc_message(soak->heap, sizeof(struct record) + draw(&seed, 500), &message)))
        return;
    yoke_queue queue = next->queue;
    *(struct record *)message = offer(BY_QUEUE, queue);
    int result = yoke_queue_put(queue, message);
    if (result == YOKE_OK) {
        note_accepted(BY_QUEUE);
        return;
    }
    REQUIRE(result == YOKE_ERROR_BAD_HANDLE);
    MUST(yoke_message_free(message));
}

static void receive_messages(yoke_time deadline)
{
    void *messages[2 * BURST];
    int count = yoke_queue_get_many(self->queue, deadline, messages, COUNT_OF(messages));
    for (int index = 0; WENT(count) && index < count; index++) {
        receive(BY_QUEUE, messages[index]);
        MUST(yoke_message_free(messages[index]));
    }
}

static void use_messageq(void)
{
    MessageQ_Msg message = MessageQ_alloc(0, sizeof(struct ti_message));
    if (message) {
        MessageQ_QueueId queue = next->message_queue;
        ((struct ti_message *)message)->record = offer(BY_MESSAGEQ, queue);
        if (queue && MessageQ_put(queue, message) == MessageQ_S_SUCCESS)
            note_accepted(BY_MESSAGEQ);
        else
            REQUIRE(MessageQ_free(message) == MessageQ_S_SUCCESS);
    }
    for (int count = 0; count < BURST && MessageQ_get(inbox, &message, 0) == MessageQ_S_SUCCESS; count++) {
        receive(BY_MESSAGEQ, &((struct ti_message *)message)->record);
        REQUIRE(MessageQ_free(message) == MessageQ_S_SUCCESS);
    }
}

static void use_streams(void)
{
    yoke_stream_span span;
    struct record record;
    if (WENT(yoke_stream_acquire(stream_writer, sizeof record, sizeof record, YOKE_NO_WAIT, &span))) {
        record = offer(BY_STREAM, 0);
        memcpy(span.bytes, &record, sizeof record);
        if (record.number % 4 == 0)
            WENT(yoke_stream_put_attribute(stream_writer, &(yoke_stream_attribute){.value = record.number},
                                           NULL, YOKE_NO_WAIT));
        MUST(yoke_stream_release(stream_writer, sizeof record));
        note_accepted(BY_STREAM);
    }
    yoke_stream_attribute attribute = {0};
    for (int count = 0; count < BURST || attribute.value; count++) {
        int result = yoke_stream_acquire(stream_reader, sizeof record, sizeof record, YOKE_NO_WAIT, &span);
        if (result == YOKE_ERROR_ATTRIBUTE) {
            MUST(yoke_stream_take_attribute(stream_reader, YOKE_NO_WAIT, &attribute, NULL, 0));
            continue;
        }
        if (!WENT(result))
            break;
        memcpy(&record, span.bytes, sizeof record);
        REQUIRE(!attribute.value || attribute.value == record.number);
        attribute.value = 0;
        receive(BY_STREAM, &record);
        MUST(yoke_stream_release(stream_reader, sizeof record));
    }
}

static struct record *record_in(const yoke_frame *frame)
{
    yoke_frame_view view;
    MUST(yoke_frame_plane(frame, 0, &view));
    return view.buffer;
}

static void use_frames(void)
{
    yoke_frame *frame;
    if (WENT(yoke_frame_alloc(soak->frames, YOKE_NO_WAIT, &frame))) {
        *record_in(frame) = offer(BY_FRAMES, 0);
        int result = yoke_frame_put(frame_writer, 0, frame);
        if (result != YOKE_ERROR_LIMIT && WENT(result))
            note_accepted(BY_FRAMES);
        else
            MUST(yoke_frame_free(frame));
    }
    for (int turn = 0; turn < BURST; turn++) {
        if (!WENT(yoke_frame_get(frame_readers[turn % 2], 0, YOKE_NO_WAIT, &frame)))
            continue;
        REQUIRE(record_in(frame)->seal == seal_of(record_in(frame)));
        if (turn % 2 == 0)
            receive(BY_FRAMES, record_in(frame));
        MUST(yoke_frame_free(frame));
    }
}

static void use_gate(uint32_t gate)
{
    int result = MUST(yoke_gate_enter(soak->gates[gate], PATIENTLY));
    REQUIRE(!soak->inside[gate] || result == YOKE_GATE_ABANDONED);
    soak->inside[gate] = core;
    if (gate == 0) {
        MUST(yoke_list_put_tail(soak->list, &self->element));
        MUST(yoke_list_remove(soak->list, &self->element));
    }
    REQUIRE(soak->inside[gate] == core);
    soak->inside[gate] = 0;
    MUST(yoke_gate_leave(soak->gates[gate]));
}

static void use_directory(void)
{
    yoke_pool pool;
    if (WENT(yoke_pool_create(yoke_core_name((int)core), 64, 4, &pool)))
        MUST(yoke_pool_close(pool));
}

/* The supervisor keeps a bounded log of each core. Once that is full, any growth is a leak. */
static void fill_log(void)
{
    static char line[64]; /* about as long as the report of a death, which will replace it */
    memset(line, '~', sizeof line - 1);
    for (int count = 0; count < LOG_LINES; count++)
        puts(line);
    fflush(stdout);
}

static void boot(void)
{
    MUST(yoke_attach());
    soak = board();
    core = (uint32_t)MUST(yoke_core_self());
    self = &soak->workers[core - 1];
    next = &soak->workers[core % WORKERS];
#ifdef __linux__
    self->process = getpid();
#endif
    if (self->rounds == 0)
        fill_log();
    seed = self->rounds + core;
    strcpy(situation, yoke_core_name((int)core));

    yoke_queue queue;
    yoke_frame_pool frames;
    MUST(yoke_name_add(situation, &core, sizeof core));
    MUST(yoke_queue_create(NULL, &queue));
    self->queue = queue;
    for (int pool = 0; pool < 2; pool++)
        MUST(yoke_pool_open_handle(soak->pools[pool]));
    MUST(yoke_stream_open_handle(self->stream, YOKE_STREAM_READER, &stream_reader));
    MUST(yoke_stream_open_handle(next->stream, YOKE_STREAM_WRITER, &stream_writer));
    MUST(yoke_frame_pool_open("frames", YOKE_NO_WAIT, &frames));
    MUST(yoke_frame_open_writer(next->frame_queue, &frame_writer));
    for (int reader = 0; reader < 2; reader++)
        MUST(yoke_frame_open_reader(self->frame_queue, &frame_readers[reader]));
    int result = yoke_list_remove(soak->list, &self->element);
    REQUIRE(result == YOKE_OK || result == YOKE_ERROR_NOT_FOUND);

    REQUIRE(Ipc_start() >= 0);
    REQUIRE(MessageQ_registerHeap(SharedRegion_getHeap(MESSAGE_HEAP_REGION), 0) == MessageQ_S_SUCCESS);
    inbox = MessageQ_create(situation, NULL);
    REQUIRE(inbox);
    self->message_queue = MessageQ_getQueueId(inbox);
}

int main(void)
{
    boot();
    for (;; self->rounds++) {
        for (uint32_t count = draw(&seed, BURST + 1); count; count--)
            send_message();
        use_messageq();
        use_streams();
        use_frames();
        use_gate(self->rounds % 2);
        if (self->rounds % 64 == 0)
            use_directory();
        receive_messages(self->rounds % 4 ? YOKE_NO_WAIT : yoke_after_us(200));
    }
}
