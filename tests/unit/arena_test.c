/* The allocator under seeded random use, against a model of which blocks are live and what they hold. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>
#include <yoke/error.h>

#include "memory/arena_state.h"

enum {
    SLOTS = 200,
    PAGE = 4096
};

struct fixture {
    struct yoke_arena arena;
    uint32_t *control;
    uint8_t *memory;
    uint32_t control_words;
    uint32_t size;
    uint32_t granule;
    uint32_t seed;
    uint32_t in_use;
    struct {
        uint32_t offset;
        uint32_t size; /* 0 while the slot is empty */
    } slots[SLOTS];
};

static uint32_t draw(struct fixture *fixture, uint32_t bound)
{
    fixture->seed = fixture->seed * 1664525U + 1013904223U;
    return (uint32_t)((uint64_t)fixture->seed * bound >> 32);
}

/* Control and memory have their exact sizes, so that ASan sees any access beside them. */
static void set_up(struct fixture *fixture, uint32_t size, uint32_t granule)
{
    uint32_t control_bytes = yoke_arena_control_bytes(size, granule);
    void *memory = NULL;

    assert_int_equal(posix_memalign(&memory, PAGE, size), 0);
    *fixture = (struct fixture){.control = malloc(control_bytes),
                                .memory = memory,
                                .control_words = control_bytes / 4,
                                .size = size,
                                .granule = granule,
                                .seed = size};
    memset(fixture->control, 0xA5, control_bytes);
    memset(memory, 0xA5, size);
    yoke_arena_view(&fixture->arena, fixture->control, memory, size, granule, false, false);
    yoke_arena_format(&fixture->arena);
}

static void tear_down(struct fixture *fixture)
{
    free(fixture->control);
    free(fixture->memory);
}

static struct yoke_arena_stats stats_of(const struct fixture *fixture)
{
    struct yoke_arena_stats stats;

    assert_int_equal(yoke_arena_stats(&fixture->arena, &stats), 0);
    return stats;
}

static bool holds_only(const uint8_t *bytes, uint32_t size, uint32_t value)
{
    return bytes[0] == value && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static void empty_slot(struct fixture *fixture, uint32_t slot)
{
    uint32_t offset = fixture->slots[slot].offset;

    assert_true(holds_only(fixture->memory + offset, fixture->slots[slot].size, slot));
    assert_int_equal(yoke_arena_free(&fixture->arena, offset), 0);
    assert_int_equal(yoke_arena_free(&fixture->arena, offset), YOKE_ERROR_NOT_OWNER);
    fixture->in_use -= fixture->slots[slot].size;
    fixture->slots[slot].size = 0;
}

static void fill_slot(struct fixture *fixture, uint32_t slot)
{
    uint32_t size = 1 + draw(fixture, 8U << draw(fixture, 12));
    uint32_t alignment = draw(fixture, 4) ? 1 : 1U << draw(fixture, 14);
    uint32_t largest = stats_of(fixture).largest_free;
    uint32_t offset = 0;
    struct yoke_arena_block block;

    int result = yoke_arena_alloc(&fixture->arena, size, alignment, &offset);
    if (result) {
        assert_int_equal(result, YOKE_ERROR_NO_MEMORY);
        assert_true(size + alignment - 1 > largest);
        return;
    }
    assert_int_equal((uintptr_t)(fixture->memory + offset) % alignment, 0);
    assert_int_equal(yoke_arena_block(&fixture->arena, offset, &block), 0);
    assert_int_equal(block.size, (size + fixture->granule - 1) / fixture->granule * fixture->granule);
    memset(fixture->memory + offset, (int)slot, block.size);
    fixture->slots[slot].offset = offset;
    fixture->slots[slot].size = block.size;
    fixture->in_use += block.size;
}

static void step(struct fixture *fixture)
{
    uint32_t slot = draw(fixture, SLOTS);

    if (fixture->slots[slot].size)
        empty_slot(fixture, slot);
    else
        fill_slot(fixture, slot);
}

static void expect_all_back(struct fixture *fixture)
{
    for (uint32_t slot = 0; slot < SLOTS; slot++)
        if (fixture->slots[slot].size)
            empty_slot(fixture, slot);
    assert_int_equal(yoke_arena_check(&fixture->arena), 0);
    assert_int_equal(stats_of(fixture).largest_free, fixture->size / fixture->granule * fixture->granule);
}

static void gives_every_byte(void **state)
{
    struct fixture fixture;
    uint32_t size = 1U << 20;
    uint32_t offset = 1;

    (void)state;
    set_up(&fixture, size, 64);
    assert_true(yoke_arena_control_bytes(size, 64) < size / 100 + 2048);
    assert_int_equal(yoke_arena_alloc(&fixture.arena, size + 1, 0, &offset), YOKE_ERROR_NO_MEMORY);
    assert_int_equal(yoke_arena_alloc(&fixture.arena, UINT32_MAX, 1U << 31, &offset), YOKE_ERROR_NO_MEMORY);
    assert_int_equal(yoke_arena_alloc(&fixture.arena, size, PAGE, &offset), 0);
    assert_int_equal(offset, 0);
    assert_true(holds_only(fixture.memory, size, 0xA5));
    struct yoke_arena_stats expected = {size, size, size, 0, UINT32_MAX, 2};
    struct yoke_arena_stats stats = stats_of(&fixture);
    assert_memory_equal(&stats, &expected, sizeof stats);
    tear_down(&fixture);
}

static void refuses_bad_arguments(void **state)
{
    struct fixture fixture;
    uint32_t offset = 0;

    (void)state;
    set_up(&fixture, 65536, 64);
    assert_int_equal(yoke_arena_alloc(&fixture.arena, 0, 0, &offset), YOKE_ERROR_ARGUMENT);
    assert_int_equal(yoke_arena_alloc(&fixture.arena, 1, 48, &offset), YOKE_ERROR_ARGUMENT);
    assert_int_equal(yoke_arena_alloc(&fixture.arena, 10000, 0, &offset), 0);
    for (uint32_t inside = 1; inside < 10000; inside++)
        assert_int_equal(yoke_arena_free(&fixture.arena, offset + inside), YOKE_ERROR_FOREIGN);
    assert_int_equal(yoke_arena_free(&fixture.arena, 65536), YOKE_ERROR_FOREIGN);
    assert_int_equal(yoke_arena_free(&fixture.arena, offset), 0);
    expect_all_back(&fixture);
    tear_down(&fixture);
}

static void follows_the_model(void **state)
{
    static const uint32_t shapes[][2] = {{40, 64},   {64, 64},     {2048, 64},
                                         {50001, 8}, {131072, 16}, {300000, 128}};

    (void)state;
    for (size_t shape = 0; shape < sizeof shapes / sizeof *shapes; shape++) {
        struct fixture fixture;
        set_up(&fixture, shapes[shape][0], shapes[shape][1]);
        for (int count = 0; count < 10000; count++) {
            step(&fixture);
            assert_int_equal(yoke_arena_check(&fixture.arena), 0);
            assert_int_equal(stats_of(&fixture).in_use, fixture.in_use);
        }
        expect_all_back(&fixture);
        tear_down(&fixture);
    }
}

static void repair_undoes_a_reservation_and_writes_to_free_memory(void **state)
{
    struct fixture fixture;
    struct yoke_arena_block block;

    (void)state;
    set_up(&fixture, 1U << 19, 64);
    for (int count = 0; count < 3000; count++) {
        uint32_t offset = 0;
        step(&fixture);
        for (; yoke_arena_block(&fixture.arena, offset, &block) == 0; offset += block.size)
            if (!block.used)
                memset(fixture.memory + offset, count, 8);
        yoke_arena_repair(&fixture.arena);
        assert_int_equal(yoke_arena_reserve(&fixture.arena, 100, 256, &offset), 0);
        yoke_arena_repair(&fixture.arena);
        assert_int_equal(yoke_arena_check(&fixture.arena), 0);
        assert_int_equal(stats_of(&fixture).in_use, fixture.in_use);
    }
    expect_all_back(&fixture);
    tear_down(&fixture);
}

static void scribble(struct fixture *fixture)
{
    uint32_t granules = fixture->size / fixture->granule;
    uint32_t *word = draw(fixture, 2)
                         ? &fixture->control[draw(fixture, fixture->control_words)]
                         : (uint32_t *)(void *)fixture->memory + draw(fixture, fixture->size / 4);
    uint32_t values[] = {0, UINT32_MAX, draw(fixture, granules + 2), *word ^ 1U << draw(fixture, 32),
                         draw(fixture, UINT32_MAX)};

    *word = values[draw(fixture, 5)];
}

static void stays_inside_when_scribbled_on(void **state)
{
    struct fixture fixture;
    struct yoke_arena_stats stats;
    int noticed = 0;

    (void)state;
    set_up(&fixture, 4000, 8);
    for (int round = 0; round < 5000; round++) {
        for (int count = 0; count < 60; count++) {
            uint32_t size = 1 + draw(&fixture, 300);
            uint32_t *offset = &fixture.slots[draw(&fixture, 20)].offset;
            if (count % 4 == 0)
                scribble(&fixture);
            yoke_arena_free(&fixture.arena, *offset);
            if (yoke_arena_alloc(&fixture.arena, size, 1U << draw(&fixture, 7), offset) == 0)
                assert_true(*offset < fixture.size && size <= fixture.size - *offset);
            if (yoke_arena_stats(&fixture.arena, &stats) == 0)
                assert_true(stats.largest_free <= fixture.size);
        }
        noticed += yoke_arena_check(&fixture.arena) == YOKE_ERROR_CORRUPT;
        yoke_arena_repair(&fixture.arena);
        assert_int_equal(yoke_arena_check(&fixture.arena), 0);
        if (round % 4 == 0)
            yoke_arena_format(&fixture.arena);
    }
    assert_true(noticed > 2500);
    tear_down(&fixture);
}

static void the_search_for_tags_ends_at_the_top(void **state)
{
    struct fixture fixture;
    uint32_t blocks[3], found = 0;

    (void)state;
    set_up(&fixture, 64000, 64);
    for (int index = 0; index < 3; index++) {
        assert_int_equal(yoke_arena_reserve(&fixture.arena, 6400, 0, &blocks[index]), 0);
        yoke_arena_commit(&fixture.arena, blocks[index], true);
    }
    assert_int_equal(yoke_arena_free(&fixture.arena, blocks[1]), 0);
    fixture.arena.groups[20].tagged = 1; /* only a search that goes too far sees this */
    found = blocks[2] + 1;
    assert_false(yoke_arena_next_tagged(&fixture.arena, &found));

    /* No other value of the word hides a block. */
    for (uint32_t top = 0; top <= fixture.arena.granules + 1; top++) {
        fixture.arena.header->top = top;
        found = blocks[0] + 1;
        assert_true(yoke_arena_next_tagged(&fixture.arena, &found));
        assert_int_equal(found, blocks[2]);
    }
    tear_down(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gives_every_byte),
        cmocka_unit_test(refuses_bad_arguments),
        cmocka_unit_test(follows_the_model),
        cmocka_unit_test(repair_undoes_a_reservation_and_writes_to_free_memory),
        cmocka_unit_test(stays_inside_when_scribbled_on),
        cmocka_unit_test(the_search_for_tags_ends_at_the_top),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
