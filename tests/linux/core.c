/* Firmware that obeys orders.h, and outlives its supervisors. */
#include <stdio.h>
#include <stdlib.h>

#include "driver/chip.h"
#include "orders.h"
#include "port/bare/device.h"

static uint32_t visits;

static int check(int result, int line)
{
    if (result < 0) {
        printf("line %d: %s\n", line, yoke_error_text(result));
        exit(EXIT_FAILURE);
    }
    return result;
}
#define CHECK(call) check(call, __LINE__)

static void count(const struct order *order)
{
    yoke_gate gate;
    volatile uint32_t *counter = yoke_pointer_address(order->counter);
    CHECK(yoke_gate_open("gate", YOKE_FOREVER, &gate));
    for (uint32_t turn = 0; turn < order->value; turn++) {
        CHECK(yoke_gate_enter(gate, YOKE_FOREVER));
        *counter += 1;
        CHECK(yoke_gate_leave(gate));
    }
    CHECK(yoke_gate_close(gate));
}

static uint32_t sum_stream(uint32_t size)
{
    yoke_stream_end reader;
    uint32_t sum = 0;
    CHECK(yoke_stream_open("bytes", YOKE_STREAM_READER, YOKE_FOREVER, &reader));
    for (yoke_stream_span span; size > 0; size -= span.size) {
        CHECK(yoke_stream_acquire(reader, 1, size, YOKE_FOREVER, &span));
        for (uint32_t index = 0; index < span.size; index++)
            sum += ((const uint8_t *)span.bytes)[index];
        CHECK(yoke_stream_release(reader, span.size));
    }
    CHECK(yoke_stream_close(reader));
    return sum;
}

static void invert_frames(uint32_t frames)
{
    yoke_frame_queue down, up;
    yoke_frame_end reader, writer;
    CHECK(yoke_frame_queue_open("down", YOKE_FOREVER, &down));
    CHECK(yoke_frame_queue_open("up", YOKE_FOREVER, &up));
    CHECK(yoke_frame_open_reader(down, &reader));
    CHECK(yoke_frame_open_writer(up, &writer));
    while (frames--) {
        yoke_frame *frame;
        yoke_frame_view view;
        CHECK(yoke_frame_get(reader, 0, YOKE_FOREVER, &frame));
        CHECK(yoke_frame_plane(frame, 0, &view));
        uint32_t *words = view.buffer;
#pragma GCC unroll 16
        for (uint32_t index = 0; index < view.size / sizeof *words; index++)
            words[index] = ~words[index];
        CHECK(yoke_frame_put(writer, 0, frame));
    }
    CHECK(yoke_frame_close_end(reader));
    CHECK(yoke_frame_close_end(writer));
    CHECK(yoke_frame_queue_close(down));
    CHECK(yoke_frame_queue_close(up));
}

static _Noreturn void hang(void)
{
    for (;;)
        __asm__ volatile("wfi");
}

static void obey(struct order *order)
{
    switch (order->kind) {
    case ORDER_ECHO:
        order->value++;
        break;
    case ORDER_VISITS:
        order->value = visits;
        break;
    case ORDER_PRINT:
        for (uint32_t line = 0; line < order->value; line++)
            printf("line %lu of the core's output\n", (unsigned long)line);
        break;
    case ORDER_COUNT:
        count(order);
        break;
    case ORDER_STREAM:
        order->value = sum_stream(order->value);
        break;
    case ORDER_FRAMES:
        invert_frames(order->value);
        break;
    case ORDER_FAULT:
        puts("last words");
        WORD_AT(0x1000) = 1;
        break;
    case ORDER_PANIC:
        BYTE_AT(0x10000000) = CHIP_CRASHED;
        hang();
    case ORDER_HANG:
        hang();
    default:
        exit((int)order->value);
    }
}

static int serve(void)
{
    yoke_queue queue;
    int result = yoke_queue_create("core", &queue);
    for (void *message;
         result == YOKE_OK && (result = yoke_queue_get(queue, YOKE_FOREVER, &message)) == YOKE_OK;) {
        struct order *order = message;
        obey(order);
        if (yoke_queue_put(order->reply, order) < 0)
            yoke_message_free(order);
    }
    return result;
}

int main(void)
{
    for (int result = YOKE_ERROR_SUPERVISOR; result == YOKE_ERROR_SUPERVISOR; yoke_detach()) {
        CHECK(yoke_attach());
        printf("visit %lu\n", (unsigned long)++visits);
        result = serve();
    }
    return EXIT_FAILURE;
}
