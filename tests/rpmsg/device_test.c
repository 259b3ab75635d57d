/* The device side against a host that is written from the wire's byte offsets, and shares no code with it.
 * Every test runs twice: on coherent memory, and through a cache that only the port's two calls update. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <yoke/rpmsg.h>

enum {
    LINE = 32,
    SLOTS = 8,
    AVAILABLE = 128,
    USED = 160,
    RING_BYTES = 256,
    VDEV = 0,
    RINGS = 128,
    BUFFERS = 1024,
    BYTES = BUFFERS + 2 * SLOTS * 512,
    PHYSICAL = 0x70000000,
    HOST = 0x400,
};

static uint8_t *memory; /* what the host sees */
static uint8_t *view;   /* what the device sees: the same, or its cache */
static uint16_t seen[2];
static unsigned kicks[2];
static int depth;

static yoke_rpmsg_window window;
static yoke_rpmsg_port port;
static yoke_rpmsg_device device;
static yoke_rpmsg_endpoint echo;
static yoke_rpmsg_buffer kept[SLOTS];
static unsigned kept_count;

static void move_lines(uint8_t *to, const uint8_t *from, const volatile void *address, size_t size)
{
    size_t offset = (size_t)((const volatile uint8_t *)address - view);
    assert_true(offset + size <= BYTES);
    size_t start = offset / LINE * LINE;
    memcpy(to + start, from + start, (offset + size + LINE - 1) / LINE * LINE - start);
}

static void write_back(const volatile void *address, size_t size)
{
    move_lines(memory, view, address, size);
}

static void invalidate(const volatile void *address, size_t size)
{
    move_lines(view, memory, address, size);
}

static void kick(uint32_t notify_id)
{
    assert_int_equal(depth, 1);
    kicks[notify_id & 1]++;
}

static uintptr_t lock(void)
{
    assert_int_equal(depth++, 0);
    return 77;
}

static void unlock(uintptr_t key)
{
    assert_int_equal(key, 77);
    depth--;
}

static uint32_t get(size_t offset, size_t size)
{
    uint32_t value = 0;
    memcpy(&value, memory + offset, size);
    return value;
}

static void put(size_t offset, size_t size, uint32_t value)
{
    memcpy(memory + offset, &value, size);
}

static size_t ring_at(unsigned ring)
{
    return RINGS + ring * RING_BYTES;
}

static size_t buffer_at(unsigned ring, unsigned descriptor)
{
    return BUFFERS + (size_t)(ring * SLOTS + descriptor) * 512;
}

static void offer(unsigned ring, unsigned descriptor, uint32_t length)
{
    size_t entry = ring_at(ring) + (size_t)descriptor * 16;
    put(entry, 4, (uint32_t)(PHYSICAL + buffer_at(ring, descriptor)));
    put(entry + 8, 4, length);
    put(entry + 12, 2, ring ? 0 : 2);
    size_t available = ring_at(ring) + AVAILABLE;
    uint32_t index = get(available + 2, 2);
    put(available + 4 + (size_t)(index % SLOTS) * 2, 2, descriptor);
    put(available + 2, 2, index + 1);
}

static void boot_host(uint32_t features)
{
    memset(memory + RINGS, 0, (size_t)2 * RING_BYTES);
    seen[0] = seen[1] = 0;
    put(VDEV + 16, 4, features);
    for (unsigned ring = 0; ring < 2; ring++)
        put(VDEV + 28 + ring * 20, 4, (uint32_t)(PHYSICAL + ring_at(ring)));
    for (unsigned descriptor = 0; descriptor < SLOTS; descriptor++)
        offer(0, descriptor, 512);
    put(VDEV + 24, 1, 4);
}

static size_t host_sends(uint32_t destination, const void *data, uint32_t size)
{
    unsigned descriptor = get(ring_at(1) + AVAILABLE + 2, 2) % SLOTS;
    size_t buffer = buffer_at(1, descriptor);
    put(buffer, 4, HOST);
    put(buffer + 4, 4, destination);
    put(buffer + 8, 4, 0xDEADBEEF);
    put(buffer + 12, 4, 0x55AA0000 | size);
    memcpy(memory + buffer + 16, data, size);
    offer(1, descriptor, 16 + size);
    return buffer;
}

/* Returns the next used entry's descriptor, or -1. */
static int next_used(unsigned ring, uint32_t *length)
{
    size_t used = ring_at(ring) + USED;
    if (get(used + 2, 2) == seen[ring])
        return -1;
    size_t entry = used + 4 + (size_t)(seen[ring]++ % SLOTS) * 8;
    *length = get(entry + 4, 4);
    return (int)get(entry, 4);
}

static void host_expects(uint32_t source, uint32_t destination, const void *data, uint32_t size)
{
    uint32_t length = 0;
    int descriptor = next_used(0, &length);
    assert_in_range(descriptor, 0, SLOTS - 1);
    size_t buffer = buffer_at(0, (unsigned)descriptor);
    assert_int_equal(length, 16 + size);
    assert_int_equal(get(buffer, 4), source);
    assert_int_equal(get(buffer + 4, 4), destination);
    assert_int_equal(get(buffer + 8, 4), 0);
    assert_int_equal(get(buffer + 12, 4), size);
    assert_memory_equal(memory + buffer + 16, data, size);
    offer(0, (unsigned)descriptor, 512);
}

static void host_expects_name(const char *name, uint32_t address, uint8_t withdrawn)
{
    char announcement[40] = {0};
    strncpy(announcement, name, 31);
    memcpy(announcement + 32, &address, 4);
    announcement[36] = (char)withdrawn;
    host_expects(address, 53, announcement, sizeof announcement);
}

static void host_expects_nothing(void)
{
    uint32_t length = 0;
    assert_int_equal(next_used(0, &length), -1);
}

static yoke_rpmsg_verdict answer(yoke_rpmsg_endpoint *endpoint, const yoke_rpmsg_buffer *message)
{
    assert_int_equal(depth, 0);
    yoke_rpmsg_send(endpoint, message->source, message->data, message->size);
    return YOKE_RPMSG_DONE;
}

static yoke_rpmsg_verdict keep(yoke_rpmsg_endpoint *endpoint, const yoke_rpmsg_buffer *message)
{
    (void)endpoint;
    kept[kept_count++] = *message;
    return YOKE_RPMSG_KEEP;
}

static int set_up(void **is_cached)
{
    memory = calloc(1, BYTES);
    view = *is_cached ? malloc(BYTES) : memory;
    const yoke_resource_vdev vdev = YOKE_RPMSG_VDEV(YOKE_RPMSG_ANY, YOKE_RPMSG_ANY, SLOTS, LINE);
    memset(view, 0xFF, BYTES);
    memset(memory, 0, BYTES);
    memcpy(memory, &vdev, sizeof vdev);
    window = (yoke_rpmsg_window){PHYSICAL + RINGS, view + RINGS, BYTES - RINGS};
    port = (yoke_rpmsg_port){.vdev = (void *)view, .windows = &window, .window_count = 1, .kick = kick};
    port.lock = lock;
    port.unlock = unlock;
    if (*is_cached) {
        port.write_back = write_back;
        port.invalidate = invalidate;
        port.line = LINE;
    }
    kicks[0] = kicks[1] = kept_count = 0;
    memset(&device, 0xA5, sizeof device);
    yoke_rpmsg_init(&device, &port);
    return yoke_rpmsg_open(&device, &echo, "echo", 30, answer);
}

static int tear_down(void **is_cached)
{
    if (*is_cached)
        free(view);
    free(memory);
    return depth;
}

static void meet(void)
{
    boot_host(1);
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_TIMEOUT);
    host_expects_name("echo", 30, 0);
}

static void echo_works(const void *data, uint32_t size)
{
    uint32_t length = 0;
    host_sends(30, data, size);
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_OK);
    host_expects(30, HOST, data, size);
    assert_in_range(next_used(1, &length), 0, SLOTS - 1);
    assert_int_equal(length, 16 + size);
}

static void a_late_host_gets_the_names(void **state)
{
    (void)state;
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_PEER_GONE);
    assert_int_equal(yoke_rpmsg_send(&echo, HOST, "x", 1), YOKE_ERROR_PEER_GONE);
    put(VDEV + 24, 1, 0x0B); /* all but DRIVER_OK */
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_PEER_GONE);
    meet();
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_TIMEOUT);
    host_expects_nothing();
    assert_int_equal(yoke_rpmsg_close(&echo), YOKE_OK);
    host_expects_name("echo", 30, 1);
    assert_int_equal(yoke_rpmsg_close(&echo), YOKE_ERROR_NOT_FOUND);
}

static void a_host_without_a_name_service_gets_none(void **state)
{
    (void)state;
    boot_host(0);
    echo_works("abc", 3);
    assert_int_equal(yoke_rpmsg_close(&echo), YOKE_OK);
    host_expects_nothing();
}

static void every_size_passes_and_the_indexes_wrap(void **state)
{
    (void)state;
    uint8_t bytes[496 + 251];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i * 7);
    meet();
    for (uint32_t i = 0; i < 66000; i++)
        echo_works(bytes + i % 251, i % 497);
    assert_int_equal(echo.peer, HOST);
}

static void an_oversized_message_is_refused_and_costs_no_buffer(void **state)
{
    (void)state;
    char bytes[497] = {0};
    meet();
    assert_int_equal(yoke_rpmsg_send(&echo, HOST, bytes, 497), YOKE_ERROR_TOO_BIG);
    assert_int_equal(yoke_rpmsg_send(&echo, HOST, bytes, SIZE_MAX), YOKE_ERROR_TOO_BIG);
    assert_int_equal(yoke_rpmsg_send(&echo, YOKE_RPMSG_ANY, bytes, 1), YOKE_ERROR_ARGUMENT);
    host_expects_nothing();
    for (int i = 0; i < SLOTS; i++)
        assert_int_equal(yoke_rpmsg_send(&echo, HOST, bytes, 496), YOKE_OK);
    assert_int_equal(yoke_rpmsg_send(&echo, HOST, bytes, 1), YOKE_ERROR_TIMEOUT);
    assert_int_equal(yoke_rpmsg_close(&echo), YOKE_ERROR_TIMEOUT);

    yoke_rpmsg_endpoint late;
    assert_int_equal(yoke_rpmsg_open(&device, &late, "late", YOKE_RPMSG_ANY, answer), YOKE_OK);
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_TIMEOUT);
    for (int i = 0; i < SLOTS; i++)
        host_expects(30, HOST, bytes, 496);
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_TIMEOUT);
    host_expects_name("late", 1024, 0);
}

static void buffers_go_back_in_any_order_and_only_once(void **state)
{
    (void)state;
    yoke_rpmsg_endpoint keeper;
    yoke_rpmsg_buffer first;
    yoke_rpmsg_buffer second;
    uint32_t length = 0;
    meet();
    assert_int_equal(yoke_rpmsg_claim(&device, &first), YOKE_OK);
    assert_int_equal(yoke_rpmsg_claim(&device, &second), YOKE_OK);
    assert_int_equal(first.size, 496);
    memcpy(first.data, "one", 4);
    memcpy(second.data, "two", 4);
    assert_int_equal(yoke_rpmsg_submit(&echo, HOST, &second, 497), YOKE_ERROR_TOO_BIG);
    assert_int_equal(yoke_rpmsg_submit(&echo, HOST, &second, 4), YOKE_OK);
    assert_int_equal(yoke_rpmsg_submit(&echo, HOST, &second, 4), YOKE_ERROR_NOT_OWNER);
    assert_int_equal(yoke_rpmsg_submit(&echo, HOST, &first, 4), YOKE_OK);
    host_expects(30, HOST, "two", 4);
    host_expects(30, HOST, "one", 4);

    assert_int_equal(yoke_rpmsg_open(&device, &keeper, NULL, 31, keep), YOKE_OK);
    host_sends(31, "a", 1);
    host_sends(31, "bb", 2);
    while (yoke_rpmsg_poll(&device) == YOKE_OK)
        continue;
    assert_int_equal(kept_count, 2);
    assert_memory_equal(kept[1].data, "bb", 2);
    assert_int_equal(next_used(1, &length), -1);
    assert_int_equal(yoke_rpmsg_release(&device, &kept[1]), YOKE_OK);
    assert_int_equal(yoke_rpmsg_release(&device, &kept[1]), YOKE_ERROR_NOT_OWNER);
    assert_int_equal(yoke_rpmsg_release(&device, &kept[0]), YOKE_OK);
    assert_int_equal(next_used(1, &length), 1);
    assert_int_equal(next_used(1, &length), 0);
}

static void it_kicks_for_each_buffer_unless_asked_not_to(void **state)
{
    (void)state;
    meet();
    host_sends(999, "x", 1);
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_OK);
    assert_int_equal(device.dropped, 1);
    assert_int_equal(kicks[0], 1);
    assert_int_equal(kicks[1], 1);
    put(ring_at(1) + AVAILABLE, 2, 1);
    host_sends(30, "x", 1);
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_OK);
    assert_int_equal(kicks[0], 2);
    assert_int_equal(kicks[1], 1);
    assert_int_equal(yoke_rpmsg_want_kicks(&device, false), YOKE_OK);
    assert_int_equal(get(ring_at(0) + USED, 2) + get(ring_at(1) + USED, 2), 2);
}

static void a_reset_is_noticed_even_between_two_polls(void **state)
{
    (void)state;
    yoke_rpmsg_buffer old;
    meet();
    for (int seen_at_zero = 0; seen_at_zero < 2; seen_at_zero++) {
        echo_works("abc", 3);
        assert_int_equal(yoke_rpmsg_claim(&device, &old), YOKE_OK);
        if (seen_at_zero) {
            put(VDEV + 24, 1, 0);
            assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_PEER_GONE);
        }
        meet();
        assert_int_equal(echo.peer, YOKE_RPMSG_ANY);
        assert_int_equal(yoke_rpmsg_submit(&echo, HOST, &old, 1), YOKE_ERROR_PEER_GONE);
        host_expects_nothing();
    }
}

static void endpoints_are_checked(void **state)
{
    (void)state;
    yoke_rpmsg_endpoint one;
    yoke_rpmsg_endpoint two;
    const char *name = "a name of thirty-two characters.";
    assert_int_equal(yoke_rpmsg_open(&device, &one, NULL, 30, answer), YOKE_ERROR_EXISTS);
    assert_int_equal(yoke_rpmsg_open(&device, &echo, NULL, 31, answer), YOKE_ERROR_EXISTS);
    assert_int_equal(yoke_rpmsg_open(&device, &one, NULL, 31, NULL), YOKE_ERROR_ARGUMENT);
    assert_int_equal(yoke_rpmsg_open(&device, &one, name, 31, answer), YOKE_ERROR_TOO_BIG);
    assert_int_equal(yoke_rpmsg_open(&device, &one, name + 1, YOKE_RPMSG_ANY, answer), YOKE_OK);
    assert_int_equal(yoke_rpmsg_open(&device, &two, NULL, YOKE_RPMSG_ANY, answer), YOKE_OK);
    assert_int_equal(two.address, 1025);
    meet();
    host_expects_name(name + 1, 1024, 0);
}

static void each_impossible_value_breaks_the_link_until_a_reset(void **state)
{
    (void)state;
    const uint32_t ring = (uint32_t)ring_at(1);
    const uint32_t damage[][3] = {
        {ring + AVAILABLE + 2, 2, SLOTS + 1},
        {ring + AVAILABLE + 2, 2, 0xFFFF},
        {ring + AVAILABLE + 4, 2, SLOTS},
        {ring, 4, PHYSICAL},
        {ring, 4, PHYSICAL + BYTES - 16},
        {ring, 4, PHYSICAL + BUFFERS + 2},
        {ring + 4, 4, 1},
        {ring + 8, 4, 15},
        {ring + 8, 4, UINT32_MAX},
        {ring + 12, 2, 1},
        {ring + 12, 2, 4},
        {(uint32_t)buffer_at(1, 0) + 12, 2, 4},
    };
    for (size_t i = 0; i < sizeof damage / sizeof *damage; i++) {
        meet();
        host_sends(30, "abc", 3);
        put(damage[i][0], damage[i][1], damage[i][2]);
        assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_CORRUPT);
        assert_int_equal(yoke_rpmsg_send(&echo, HOST, "x", 1), YOKE_ERROR_CORRUPT);
        host_expects_nothing();
    }
    const uint32_t records[][2] = {{28, 0},   {28, PHYSICAL + RINGS + 2}, {32, 0}, {32, 48}, {36, 0}, {56, 6},
                                   {56, 1024}};
    for (size_t i = 0; i < sizeof records / sizeof *records; i++) {
        boot_host(1);
        uint32_t right = get(VDEV + records[i][0], 4);
        put(VDEV + records[i][0], 4, records[i][1]);
        assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_CORRUPT);
        put(VDEV + records[i][0], 4, right);
    }
    port.line = 2 * LINE;
    assert_int_equal(yoke_rpmsg_poll(&device), YOKE_ERROR_UNSUPPORTED);
    port.line = LINE;
    meet();
}

/* The sanitizers watch the window's ends. */
static void random_damage_never_reaches_outside(void **state)
{
    (void)state;
    uint32_t random = 1;
    uint8_t vdev[RINGS];
    memcpy(vdev, memory, sizeof vdev);
    for (int round = 0; round < 20000; round++) {
        memcpy(memory, vdev, sizeof vdev);
        boot_host(1);
        for (int step = 0; step < 6; step++) {
            host_sends(30, "abcdef", 6);
            random = random * 1664525 + 1013904223;
            put((random >> 8) % (RINGS + 2 * RING_BYTES), 1, random >> 24);
            yoke_rpmsg_poll(&device);
        }
    }
    memcpy(memory, vdev, sizeof vdev);
    put(VDEV + 24, 1, 0);
    yoke_rpmsg_poll(&device);
    meet();
    echo_works("abc", 3);
}

static void the_trace_keeps_the_newest_text(void **state)
{
    (void)state;
    yoke_rpmsg_trace trace = {(char *)view + BUFFERS, 11, 0};
    yoke_rpmsg_trace_write(&port, &trace, "0123456789", 10);
    assert_string_equal((char *)memory + BUFFERS, "0123456789");
    yoke_rpmsg_trace_write(&port, &trace, "abcdefghijk", 11);
    assert_string_equal((char *)memory + BUFFERS, "fghijk");
}

#define BOTH(test)                                                           \
    cmocka_unit_test_prestate_setup_teardown(test, set_up, tear_down, NULL), \
        cmocka_unit_test_prestate_setup_teardown(test, set_up, tear_down, &device)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOTH(a_late_host_gets_the_names),
        BOTH(a_host_without_a_name_service_gets_none),
        BOTH(every_size_passes_and_the_indexes_wrap),
        BOTH(an_oversized_message_is_refused_and_costs_no_buffer),
        BOTH(buffers_go_back_in_any_order_and_only_once),
        BOTH(it_kicks_for_each_buffer_unless_asked_not_to),
        BOTH(a_reset_is_noticed_even_between_two_polls),
        BOTH(endpoints_are_checked),
        BOTH(each_impossible_value_breaks_the_link_until_a_reset),
        BOTH(random_damage_never_reaches_outside),
        BOTH(the_trace_keeps_the_newest_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
