/* The guest's side of core.c. Each argument names a step. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/control.h>
#include <yoke/rpmsg_host.h>

#include "orders.h"
#include "port/port.h"

enum {
    ORDERS = 64,
    CYCLES = 8,
    FRAME_BYTES = 1 << 20,
    FRAMES_UNDER_WAY = 4,
    MESSAGES_UNDER_WAY = 128,
};

#define PATIENCE yoke_after_ms(60000)
#define REQUIRE(condition) ((condition) ? (void)0 : errx(EXIT_FAILURE, "line %d: %s", __LINE__, #condition))
#define CHECK(call) check(call, __LINE__)

static int check(int result, int line)
{
    if (result < 0)
        errx(EXIT_FAILURE, "line %d: %s (%s)", line, yoke_error_text(result), yoke_control_message());
    return result;
}

static int core;
static yoke_pool pool;
static yoke_queue server, replies;

static void connect_to_core(void)
{
    CHECK(yoke_queue_open("core", PATIENCE, &server));
}

static void send_order(struct order order)
{
    void *message;
    CHECK(yoke_pool_alloc(pool, sizeof order, PATIENCE, &message));
    order.reply = replies;
    *(struct order *)message = order;
    CHECK(yoke_queue_put(server, message));
}

static uint32_t take_reply(void)
{
    void *message;
    CHECK(yoke_queue_get(replies, PATIENCE, &message));
    uint32_t value = ((struct order *)message)->value;
    CHECK(yoke_message_free(message));
    return value;
}

static uint32_t call(uint32_t kind, uint32_t value)
{
    send_order((struct order){.kind = kind, .value = value});
    return take_reply();
}

static void require_all_blocks(void)
{
    for (void *message; yoke_queue_get(replies, YOKE_NO_WAIT, &message) != YOKE_ERROR_TIMEOUT;) {
        if (message)
            CHECK(yoke_message_free(message));
    }
    yoke_pool_stats stats;
    CHECK(yoke_pool_describe(pool, 0, &stats));
    REQUIRE(stats.free == ORDERS);
}

/* The pauses put both sides to sleep, so that the doorbells are needed. */
static void echo(void)
{
    connect_to_core();
    for (uint32_t value = 0; value < 300; value++) {
        if (value % 3 == 0)
            yoke_sleep_until(yoke_after_us(500));
        REQUIRE(call(ORDER_ECHO, value) == value + 1);
    }
}

static void visits(void)
{
    connect_to_core();
    printf("visits: %u\n", call(ORDER_VISITS, 0));
}

static void print(void)
{
    connect_to_core();
    call(ORDER_PRINT, 500);
}

static void memory(void)
{
    yoke_memory_range range;
    yoke_region_info region;
    uint32_t *block, copy = 0;
    CHECK(yoke_region_describe(0, &region));
    CHECK(yoke_pool_alloc(pool, sizeof *block, PATIENCE, (void **)&block));
    *block = 0xC0FFEE;
    REQUIRE(yoke_core_memory(core, &range, 1) == 1 && range.address >> 25 == 0x48000000 >> 25);
    CHECK(yoke_core_read(core, range.address + (uint64_t)((char *)block - (char *)region.base), &copy,
                         sizeof copy));
    REQUIRE(copy == *block);
    REQUIRE(yoke_core_memory(yoke_core_self(), &range, 1) >= 1 && range.address == (uintptr_t)region.base);

    /* The names are for the C library too, so they must not lie in device memory. */
    REQUIRE(yoke_port_is_in_device(block) && !yoke_port_is_in_device(&copy));
    REQUIRE(!yoke_port_is_in_device(region.name) && strcmp(region.name, "SR0") == 0);
    REQUIRE(!yoke_port_is_in_device(yoke_core_name(core)) && strcmp(yoke_core_name(core), "CORE") == 0);
    CHECK(yoke_message_free(block));
}

static void gate(void)
{
    const uint32_t turns = 500;
    yoke_gate gate;
    yoke_gate_info info;
    void *block;
    connect_to_core();
    REQUIRE(yoke_gate_create_with(NULL, &(yoke_gate_config){.method = YOKE_GATE_ATOMIC}, &gate) ==
            YOKE_ERROR_UNSUPPORTED);
    CHECK(yoke_gate_create("gate", &gate));
    REQUIRE(yoke_gate_describe(gate, &info) == YOKE_OK && info.method == YOKE_GATE_SOFTWARE);
    CHECK(yoke_pool_alloc(pool, sizeof(uint32_t), PATIENCE, &block));
    volatile uint32_t *counter = block;
    *counter = 0;
    send_order((struct order){.kind = ORDER_COUNT, .value = turns, .counter = yoke_pointer_from(block)});
    for (uint32_t turn = 0; turn < turns; turn++) {
        CHECK(yoke_gate_enter(gate, PATIENCE));
        uint32_t before = *counter;
        yoke_sleep_until(yoke_after_us(50));
        *counter = before + 1;
        CHECK(yoke_gate_leave(gate));
    }
    take_reply();
    REQUIRE(*counter == 2 * turns);
    CHECK(yoke_message_free(block));
}

static void stream(void)
{
    const uint32_t size = 500000;
    yoke_stream stream;
    yoke_stream_end writer;
    uint32_t sum = 0;
    connect_to_core();
    CHECK(yoke_stream_create("bytes", &(yoke_stream_config){.capacity = 5001}, &stream));
    CHECK(yoke_stream_open_handle(stream, YOKE_STREAM_WRITER, &writer));
    send_order((struct order){.kind = ORDER_STREAM, .value = size});
    yoke_stream_span span;
    for (uint32_t done = 0; done < size; done += span.size) {
        CHECK(yoke_stream_acquire(writer, 1, size - done, PATIENCE, &span));
        for (uint32_t index = 0; index < span.size; index++)
            sum += ((uint8_t *)span.bytes)[index] = (uint8_t)((done + index) % 251);
        CHECK(yoke_stream_release(writer, span.size));
    }
    REQUIRE(take_reply() == sum);
}

static void fill(void *bytes, size_t size, uint64_t pattern)
{
    volatile uint64_t *words = bytes;
#pragma GCC unroll 16
    for (size_t index = 0; index < size / sizeof *words; index++)
        words[index] = pattern + index;
}

static bool holds(const void *bytes, size_t size, uint64_t pattern, uint64_t flipped)
{
    const volatile uint64_t *words = bytes;
    uint64_t wrong = 0;
#pragma GCC unroll 16
    for (size_t index = 0; index < size / sizeof *words; index++)
        wrong |= words[index] ^ (pattern + index) ^ flipped;
    return !wrong;
}

static void *plane_of(const yoke_frame *frame)
{
    yoke_frame_view view;
    CHECK(yoke_frame_plane(frame, 0, &view));
    return view.buffer;
}

static double bytes_per_second(uint64_t bytes, yoke_time since)
{
    return (double)bytes * 1e9 / (double)(yoke_now() - since);
}

/* Both sides write and read every byte. The first lap through the pool is not timed. */
static double move_frames(uint32_t count)
{
    yoke_frame_pool frames;
    yoke_frame_queue down, up;
    yoke_frame_end reader, writer;
    yoke_frame *frame;
    connect_to_core();
    CHECK(yoke_frame_pool_create(
        NULL, &(yoke_frame_pool_config){.count = FRAMES_UNDER_WAY, .planes = {{FRAME_BYTES}}}, &frames));
    CHECK(yoke_frame_queue_create("down", NULL, &down));
    CHECK(yoke_frame_queue_create("up", NULL, &up));
    CHECK(yoke_frame_open_writer(down, &writer));
    CHECK(yoke_frame_open_reader(up, &reader));
    const uint32_t total = count + FRAMES_UNDER_WAY;
    send_order((struct order){.kind = ORDER_FRAMES, .value = total});
    yoke_time start = 0;
    for (uint32_t sent = 0, received = 0; received < total; received++) {
        if (received == FRAMES_UNDER_WAY)
            start = yoke_now();
        for (; sent < (start ? total : FRAMES_UNDER_WAY) && sent - received < FRAMES_UNDER_WAY; sent++) {
            CHECK(yoke_frame_alloc(frames, PATIENCE, &frame));
            fill(plane_of(frame), FRAME_BYTES, sent);
            CHECK(yoke_frame_put(writer, 0, frame));
        }
        CHECK(yoke_frame_get(reader, 0, PATIENCE, &frame));
        REQUIRE(holds(plane_of(frame), FRAME_BYTES, received, UINT64_MAX));
        CHECK(yoke_frame_free(frame));
    }
    double rate = bytes_per_second((uint64_t)count * FRAME_BYTES, start);
    take_reply();
    return rate;
}

static void frames(void)
{
    move_frames(8);
}

/* The same through plain.c, which polls. */
static double move_messages(uint32_t count)
{
    yoke_handle service;
    uint64_t message[YOKE_SERVICE_MESSAGE_MAX / sizeof(uint64_t)];
    CHECK(yoke_core_stop(core));
    CHECK(yoke_core_load(core, "plain.elf", NULL));
    CHECK(yoke_core_start(core));
    CHECK(yoke_service_open(core, "echo", PATIENCE, &service));
    const uint32_t warm_up = 2 * MESSAGES_UNDER_WAY, total = count + warm_up;
    yoke_time start = 0;
    for (uint32_t sent = 0, received = 0; received < total; received++) {
        if (received == warm_up)
            start = yoke_now();
        for (; sent < (start ? total : warm_up) && sent - received < MESSAGES_UNDER_WAY; sent++) {
            fill(message, sizeof message, sent);
            CHECK(yoke_service_send(service, message, sizeof message, PATIENCE));
        }
        REQUIRE(yoke_service_receive(service, message, sizeof message, PATIENCE) == sizeof message);
        REQUIRE(holds(message, sizeof message, received, 0));
    }
    return bytes_per_second(count * sizeof message, start);
}

static void messages(void)
{
    move_messages(100);
}

static void measure(void)
{
    double by_frames = move_frames(600), by_messages = move_messages(20000);
    printf("1 MiB frames: %.1f MB/s; 496 B RPMsg messages: %.2f MB/s; %.1fx (target: 20x, %s)\n",
           by_frames / 1e6, by_messages / 1e6, by_frames / by_messages,
           by_frames >= 20 * by_messages ? "met" : "MISSED");
}

/* The hang keeps half of the orders queued at the core, and every other stop comes during the boot. */
static void cycles(void)
{
    for (uint32_t cycle = 0; cycle < CYCLES; cycle++) {
        connect_to_core();
        REQUIRE(call(ORDER_VISITS, 0) == 1);
        for (uint32_t index = 0; index < ORDERS; index++)
            send_order((struct order){.kind = cycle % 2 && index == ORDERS / 2 ? ORDER_HANG : ORDER_ECHO,
                                      .value = index});
        for (uint32_t index = 0; index < cycle; index++)
            REQUIRE(take_reply() == index + 1);
        CHECK(yoke_core_stop(core));
        require_all_blocks();
        if (cycle % 2) {
            CHECK(yoke_core_start(core));
            yoke_sleep_until(yoke_after_ms(cycle * 20));
            CHECK(yoke_core_stop(core));
        }
        CHECK(yoke_core_start(core));
    }
}

/* With `restart: on-failure`. */
static void lose_core(uint32_t kind)
{
    void *message;
    connect_to_core();
    CHECK(yoke_queue_tie(replies, core));
    send_order((struct order){.kind = kind, .value = 3});
    REQUIRE(yoke_queue_get(replies, PATIENCE, &message) == YOKE_ERROR_PEER_GONE);
    CHECK(yoke_queue_untie(replies, core));
    connect_to_core();
    require_all_blocks();
    REQUIRE(call(ORDER_VISITS, 0) == 1);
}

static const struct step {
    const char *name;
    void (*run)(void);
    uint32_t fatal_order; /* if there is no `run` */
} steps[] = {
    {"echo", echo, 0},
    {"visits", visits, 0},
    {"print", print, 0},
    {"memory", memory, 0},
    {"gate", gate, 0},
    {"stream", stream, 0},
    {"frames", frames, 0},
    {"messages", messages, 0},
    {"measure", measure, 0},
    {"cycles", cycles, 0},
    {"fault", NULL, ORDER_FAULT},
    {"panic", NULL, ORDER_PANIC},
    {"hang", NULL, ORDER_HANG},
    {"exit", NULL, ORDER_EXIT},
    {NULL, NULL, 0},
};

int main(int count, char **arguments)
{
    CHECK(yoke_attach());
    core = CHECK(yoke_core_id("CORE"));
    CHECK(yoke_pool_create(NULL, sizeof(struct order), ORDERS, &pool));
    CHECK(yoke_queue_create(NULL, &replies));
    for (int index = 1; index < count; index++) {
        const struct step *step = steps;
        while (step->name && strcmp(step->name, arguments[index]) != 0)
            step++;
        REQUIRE(step->name);
        if (step->run)
            step->run();
        else
            lose_core(step->fatal_order);
    }
    return 0;
}
