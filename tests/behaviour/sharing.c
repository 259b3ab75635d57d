/* What gates, heaps, lists and streams have in common: callbacks, adoption and firmware's tables. */
#include "harness/harness.h"

#ifdef __linux__
#define ON_FIRMWARE false
#else
#define ON_FIRMWARE true
#endif

enum {
    HEAP_BYTES = 4096,
    EVENTS = 100,
    FIRMWARE_OBJECTS = 8
};

static yoke_gate gate;
static yoke_heap heap;
static yoke_list list;
static uint32_t callbacks;

static void create_all(void)
{
    CHECK_OK(yoke_gate_create("gate", &gate));
    CHECK_OK(yoke_heap_create("heap", HEAP_BYTES, &heap));
    CHECK_OK(yoke_list_create("list", YOKE_NO_HANDLE, &list));
}

static void close_all(void)
{
    CHECK_OK(yoke_list_close(list));
    CHECK_OK(yoke_heap_close(heap));
    CHECK_OK(yoke_gate_close(gate));
}

static void put_a_block(size_t size)
{
    void *block;
    CHECK_OK(yoke_heap_alloc(heap, size, 0, &block));
    CHECK_OK(yoke_list_put_tail(list, block));
}

static void free_a_block(void)
{
    yoke_list_element *element;
    CHECK_OK(yoke_list_take_head(list, &element));
    CHECK_OK(yoke_heap_free(heap, element));
}

static void check_empty(void)
{
    yoke_heap_stats stats;
    CHECK_OK(yoke_heap_check(heap));
    CHECK_OK(yoke_heap_describe(heap, &stats));
    CHECK_EQUAL(stats.largest_free, HEAP_BYTES);
    CHECK_OK(yoke_list_check(list));
    CHECK_EQUAL(yoke_list_count(list), 0);
}

static void on_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    CHECK_FAILS(yoke_gate_enter(gate, ON_FIRMWARE ? YOKE_FOREVER : YOKE_NO_WAIT), TIMEOUT);
    CHECK_FAILS(yoke_gate_leave(gate), NOT_OWNER);
    put_a_block(8 + payload);
    free_a_block();
    __atomic_store_n(&callbacks, payload + 1, __ATOMIC_RELEASE);
}

/* On firmware, callbacks are interrupts. */
static void callbacks_use_them_beside_the_program(void)
{
    yoke_listener listener;
    if (role == A) {
        callbacks = 0;
        create_all();
        CHECK_OK(yoke_gate_enter(gate, patiently()));
        CHECK_OK(yoke_event_listen(&listener, core_of(B), 5, on_event, NULL));
        while (__atomic_load_n(&callbacks, __ATOMIC_ACQUIRE) < EVENTS) {
            put_a_block(300);
            free_a_block();
        }
        CHECK_OK(yoke_event_unlisten(&listener));
        CHECK_OK(yoke_gate_leave(gate));
        check_empty();
        close_all();
    }
    for (uint32_t event = 0; role == B && event < EVENTS; event++)
        CHECK_OK(yoke_event_send(core_of(A), 5, event, patiently()));
}

static void a_returning_creator_adopts_them(void)
{
    yoke_handle other;
    if (role == A) {
        create_all();
        put_a_block(100);
    }
    if (role == B) {
        CHECK_OK(yoke_gate_open("gate", patiently(), &gate));
        CHECK_OK(yoke_heap_open("heap", patiently(), &heap));
        CHECK_OK(yoke_list_open("list", patiently(), &list));
        CHECK_FAILS(yoke_gate_create("gate", &other), EXISTS);
    }
    meet();
    if (role == A) {
        yoke_gate old_gate = gate;
        leave_system();
        join_system();
        CHECK_FAILS(yoke_gate_create_with("gate", &(yoke_gate_config){.label = 1}, &other), EXISTS);
        CHECK_FAILS(yoke_heap_create("heap", 2 * HEAP_BYTES, &other), EXISTS);
        CHECK_FAILS(yoke_list_create("list", old_gate, &other), EXISTS);
        create_all();
        CHECK_EQUAL(gate, old_gate);
        free_a_block();
        check_empty();
    }
    meet();
    if (role != C)
        close_all();
}

static void one_gate_too_many_is_refused(void)
{
    yoke_gate gates[FIRMWARE_OBJECTS + 1];
    if (role != A)
        return;
    for (int index = 0; index <= FIRMWARE_OBJECTS; index++) {
        bool fits = !ON_FIRMWARE || index < FIRMWARE_OBJECTS;
        CHECK_OK(yoke_gate_create(NULL, &gates[index]));
        CHECK_EQUAL(yoke_gate_enter(gates[index], YOKE_NO_WAIT), fits ? YOKE_OK : YOKE_ERROR_LIMIT);
    }
    for (int index = 0; index <= FIRMWARE_OBJECTS; index++) {
        if (ON_FIRMWARE && index == FIRMWARE_OBJECTS)
            CHECK_OK(yoke_gate_enter(gates[index], YOKE_NO_WAIT));
        CHECK_OK(yoke_gate_leave(gates[index]));
        CHECK_OK(yoke_gate_close(gates[index]));
    }
}

static void one_stream_end_too_many_is_refused(void)
{
    yoke_stream_end ends[FIRMWARE_OBJECTS + 1];
    if (role != A)
        return;
    for (int index = 0; index <= FIRMWARE_OBJECTS; index++) {
        yoke_stream stream;
        CHECK_OK(yoke_stream_create(NULL, &(yoke_stream_config){.capacity = 1}, &stream));
        if (index == FIRMWARE_OBJECTS) {
            if (ON_FIRMWARE)
                CHECK_FAILS(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &ends[index]), LIMIT);
            CHECK_OK(yoke_stream_close(ends[0]));
        }
        CHECK_OK(yoke_stream_open_handle(stream, YOKE_STREAM_READER, &ends[index]));
        CHECK_OK(yoke_stream_close(stream));
    }
    for (int index = 1; index <= FIRMWARE_OBJECTS; index++)
        CHECK_OK(yoke_stream_close(ends[index]));
}

CASES(CASE(callbacks_use_them_beside_the_program), CASE(a_returning_creator_adopts_them),
      CASE(one_gate_too_many_is_refused), CASE(one_stream_end_too_many_is_refused))
