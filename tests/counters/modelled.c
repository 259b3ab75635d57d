/* The native API over the cache model, with the default geometry: under --instrument, or as firmware. */
#include "fixtures.h"

static volatile uint32_t watched[YOKE_WATCHES], calls;

NEVER_INLINED static void opening(void)
{
    calls++;
}

NEVER_INLINED static void closing(void)
{
    calls--;
}

static bool lies_in(uint64_t address, uintptr_t function)
{
    return address - (function & ~(uintptr_t)1) < 200;
}

static void a_group_counts_a_marked_region(void)
{
    yoke_counter counter =
        OPEN(.events = {YOKE_COUNT_DATA_MISSES, YOKE_COUNT_DATA_HITS, YOKE_COUNT_DATA_ACCESSES},
             .start_on = YOKE_ON_MARK, .stop_on = YOKE_ON_MARK);
    const volatile char *lines = fresh_lines(300);
    miss(500);
    yoke_mark_begin();
    read_lines(lines, 300);
    read_lines(lines, 300);
    yoke_mark_end();
    miss(500);
    yoke_counter_reading reading = reading_of(counter);
    CHECK_WITHIN(reading.totals[0], 300, 308);
    CHECK_WITHIN(reading.totals[1], 300, 300 + OVERHEAD);
    CHECK_EQUAL(reading.totals[2], reading.totals[0] + reading.totals[1]);
    CHECK(strcmp(yoke_counter_source_text(reading.sources[2]), "modelled") == 0);
    CHECK(!reading.is_counting);

    yoke_mark_begin();
    miss(100);
    yoke_mark_end();
    CHECK_EQUAL(reading_of(counter).regions, 2);
    CHECK_WITHIN(reading_of(counter).totals[0], 400, 420);
    CHECK_OK(yoke_counter_reset(counter));
    CHECK_EQUAL(finish(counter), 0);
    CHECK_FAILS(yoke_counter_start(counter), BAD_HANDLE);
}

static void misses_load_the_buses(void)
{
    yoke_counter data =
        OPEN(.events = {YOKE_COUNT_DATA_L2_MISSES, YOKE_COUNT_DATA_BUS1_CYCLES, YOKE_COUNT_DATA_BUS2_CYCLES},
             .start_on = YOKE_ON_MARK, .stop_on = YOKE_ON_MARK);
    yoke_counter clock =
        OPEN(.events = {YOKE_COUNT_CYCLES, YOKE_COUNT_STALL_CYCLES, YOKE_COUNT_FETCH_HITS},
             .source = YOKE_MODELLED_ONLY, .start_on = YOKE_ON_MARK, .stop_on = YOKE_ON_MARK);
    yoke_mark_begin();
    miss(1000);
    yoke_mark_end();
    CHECK_WITHIN(reading_of(data).totals[1], 8000, 8200);
    CHECK_WITHIN(reading_of(data).totals[2], 8000, 8200);
    CHECK_WITHIN(reading_of(clock).totals[1], 16000, 17000);
    CHECK_WITHIN(reading_of(clock).totals[2], 990, 5000);
    CHECK_WITHIN(finish(data), 1000, 1008);
    CHECK_WITHIN(finish(clock), 18000, 30000);
}

static void conflicts_are_told_apart(void)
{
    const size_t way = 8192;
    const volatile char *lines = fresh_lines(5 * way / LINE);
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_DATA_CONFLICT_MISSES});
    CHECK_OK(yoke_counter_start(counter));
    for (size_t turn = 0; turn < 505; turn++)
        (void)lines[turn % 5 * way];
    CHECK_WITHIN(finish(counter), 500, 508);
}

static void thresholds_call_back(void)
{
    static struct alerts once, often;
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_DATA_MISSES, YOKE_COUNT_DATA_L2_MISSES});
    CHECK_OK(THRESHOLD(counter, 0, .after = 100, .callback = note_alert, .context = &once));
    CHECK_OK(THRESHOLD(counter, 1, .after = 500, .every = 1000, .callback = note_alert, .context = &often));
    CHECK_OK(yoke_counter_start(counter));
    miss(3000);
    AWAIT(once.times && often.times >= 3); /* with no call of the library's counters */
    CHECK_OK(yoke_counter_stop(counter));
    CHECK(once.times == 1 && once.index == 0 && often.times == 3 && often.index == 1);
    CHECK(lies_in(once.pc, (uintptr_t)read_lines));
    CHECK_EQUAL(reading_of(counter).thresholds_reached[1], 3);

    CHECK_OK(yoke_counter_reset(counter));
    CHECK_OK(THRESHOLD(counter, 0, .after = 70, .freezes = true));
    CHECK_OK(yoke_counter_start(counter));
    miss(200);
    CHECK(!reading_of(counter).is_counting);
    CHECK_EQUAL(finish(counter), 70);
}

static void six_watches_count_and_interrupt(void)
{
    static struct alerts alerts;
    for (unsigned channel = 0; channel < YOKE_WATCHES; channel++)
        CHECK_EQUAL(WATCH(channel, .address = (uintptr_t)&watched[channel], .size = 4,
                          .kinds = channel % 3 + 1, .callback = channel == 4 ? note_alert : NULL,
                          .context = &alerts),
                    YOKE_SOURCE_MODEL);
    for (uint32_t turn = 0; turn < 10 * YOKE_WATCHES; turn++) {
        (void)watched[turn % YOKE_WATCHES];
        watched[turn % YOKE_WATCHES] = turn;
        watched[turn % YOKE_WATCHES] = 0;
    }
    AWAIT(alerts.times == 20);
    CHECK_EQUAL(alerts.index, 4);
    for (unsigned channel = 0; channel < YOKE_WATCHES; channel++) {
        CHECK_EQUAL(hits_of(channel), 10 * (channel % 3 + 1));
        CHECK_OK(yoke_watch_set(channel, NULL));
    }
    CHECK_FAILS(yoke_watch_hits(0, &(uint64_t){0}), STATE);
}

static void watches_start_and_stop(void)
{
    CHECK_OK(WATCH(0, .address = (uintptr_t)opening, .kinds = YOKE_WATCH_EXECUTE));
    CHECK_OK(WATCH(5, .address = (uintptr_t)closing, .kinds = YOKE_WATCH_EXECUTE));
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_DATA_MISSES, YOKE_COUNT_CYCLES},
                                .start_on = YOKE_ON_WATCH(0), .stop_on = YOKE_ON_WATCH(5));
    for (int turn = 0; turn < 3; turn++) {
        miss(100);
        opening();
        miss(50);
        closing();
    }
    CHECK(hits_of(0) == 3 && hits_of(5) == 3);
    CHECK_EQUAL(reading_of(counter).sources[1], YOKE_SOURCE_MODEL);
    CHECK_WITHIN(finish(counter), 150, 158);
    CHECK_OK(yoke_watch_set(0, NULL));
    CHECK_OK(yoke_watch_set(5, NULL));
}

static void snapshots_fill_the_buffer(void)
{
    static yoke_flow_record records[4];
    static struct alerts alerts;
    CHECK_FAILS(yoke_flow_snapshot(), STATE);
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_DATA_MISSES}, .name = "12345678");
    CHECK_OK(WATCH(2, .address = (uintptr_t)opening, .kinds = YOKE_WATCH_EXECUTE, .takes_snapshot = true));
    yoke_flow_config config = {records, 4, .alert_at = 3, .callback = note_alert, .context = &alerts};
    CHECK_OK(yoke_flow_start(&config));
    CHECK_OK(yoke_counter_start(counter));
    for (int turn = 0; turn < 6; turn++) {
        miss(100);
        opening();
    }
    AWAIT(alerts.times == 1);
    CHECK(yoke_flow_get_progress().written == 4 && yoke_flow_get_progress().lost == 2);
    for (unsigned index = 0; index < 4; index++) {
        const yoke_flow_record *record = &records[index];
        CHECK(record->kind == YOKE_FLOW_SNAPSHOT && record->channel == 2 &&
              lies_in(record->pc, (uintptr_t)opening));
        CHECK(memcmp(record->name, "12345678", 8) == 0 && record->sources[0] == YOKE_SOURCE_MODEL);
        CHECK_WITHIN(record->values[0], 100 * (index + 1), 100 * (index + 1) + 30);
    }
    config.wraps = true;
    CHECK_OK(yoke_flow_start(&config));
    for (uint64_t note = 0; note < 6; note++)
        CHECK_OK(yoke_flow_note(note));
    yoke_flow_stop();
    CHECK(records[1].values[0] == 5 && records[2].values[0] == 2 && !yoke_flow_get_progress().lost);
    CHECK_OK(yoke_watch_set(2, NULL));
    finish(counter);
}

static void flow_is_recorded(void)
{
    static yoke_flow_record records[200];
    CHECK_OK(yoke_flow_start(&(yoke_flow_config){records, 200, .jumps = true}));
    closing();
    opening();
    closing();
    yoke_flow_stop();
    char order[4] = "";
    size_t length = 0;
    for (uint64_t index = 0; index < yoke_flow_get_progress().written && length < 3; index++) {
        uint64_t into_opening = records[index].values[0] - ((uintptr_t)opening & ~(uintptr_t)1);
        uint64_t into_closing = records[index].values[0] - ((uintptr_t)closing & ~(uintptr_t)1);
        if (into_opening < 32 || into_closing < 32)
            order[length++] = into_opening < into_closing ? 'o' : 'c';
    }
    CHECK(strcmp(order, "coc") == 0);
}

static void labels_pick_what_counts(void)
{
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_DATA_MISSES}, .label = 0x5A, .label_mask = 0xFF);
    CHECK_OK(yoke_counter_start(counter));
    miss(100);
    yoke_counter_label_task(0x15A);
    miss(200);
    yoke_counter_label_task(0);
    miss(400);
    CHECK_WITHIN(finish(counter), 200, 208);
}

static void mistakes_are_refused(void)
{
    yoke_counter counters[YOKE_COUNTERS + 1];
    yoke_counter_config config = {.events = {YOKE_COUNT_DATA_MISSES, YOKE_COUNT_TASK_SWITCHES}};
    CHECK_FAILS(yoke_counter_open(&config, counters), UNSUPPORTED);
    config.events[1] = YOKE_COUNT_KINDS;
    CHECK_FAILS(yoke_counter_open(&config, counters), ARGUMENT);
    config = (yoke_counter_config){.events = {YOKE_COUNT_DATA_HITS}, .source = YOKE_MEASURED_ONLY};
    CHECK_FAILS(yoke_counter_open(&config, counters), UNSUPPORTED);
    config = (yoke_counter_config){.events = {YOKE_COUNT_DATA_HITS}, .name = "123456789"};
    CHECK_FAILS(yoke_counter_open(&config, counters), TOO_BIG);
    config.name = NULL;
    for (int index = 0; index <= YOKE_COUNTERS; index++)
        CHECK_EQUAL(yoke_counter_open(&config, &counters[index]),
                    index < YOKE_COUNTERS ? 0 : YOKE_ERROR_LIMIT);
    CHECK_FAILS(THRESHOLD(counters[0], 1, .after = 1), ARGUMENT);
    CHECK_FAILS(THRESHOLD(counters[0], 0, .after = 0), ARGUMENT);
    CHECK_FAILS(WATCH(YOKE_WATCHES, .address = 4, .kinds = YOKE_WATCH_READ), ARGUMENT);
    CHECK_FAILS(WATCH(0, .address = 4, .kinds = YOKE_WATCH_READ | YOKE_WATCH_EXECUTE), ARGUMENT);
    for (int index = 0; index < YOKE_COUNTERS; index++)
        finish(counters[index]);
    CHECK_FAILS(yoke_counter_close(0), BAD_HANDLE);
}

#ifndef __linux__
static void the_clock_is_measured(void)
{
    static struct alerts alerts;
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_CYCLES, YOKE_COUNT_INSTRUCTIONS});
    CHECK_OK(THRESHOLD(counter, 0, .after = 100000, .callback = note_alert, .context = &alerts));
    CHECK_OK(yoke_counter_start(counter));
    AWAIT(alerts.times == 1);
    CHECK_OK(yoke_counter_stop(counter));
    yoke_counter_reading reading = reading_of(counter);
    CHECK(reading.sources[0] == YOKE_SOURCE_CLOCK && reading.totals[0] >= 100000);
    CHECK(reading.sources[1] == YOKE_SOURCE_MODEL && reading.totals[1] > 0);
    CHECK_EQUAL(finish(counter), reading.totals[0]);
}

static void on_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender;
    (void)id;
    *(volatile uint32_t *)context = payload;
}

static void events_share_the_doorbell(void)
{
    static yoke_listener listener;
    static volatile uint32_t heard;
    static struct alerts alerts;
    CHECK_OK(yoke_attach());
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_DATA_MISSES});
    CHECK_OK(THRESHOLD(counter, 0, .after = 900, .callback = note_alert, .context = &alerts));
    CHECK_OK(yoke_counter_start(counter));
    CHECK_OK(yoke_event_listen(&listener, yoke_core_self(), 7, on_event, (void *)&heard));
    miss(1000);
    AWAIT(alerts.times == 1);
    finish(counter);
    CHECK_OK(yoke_event_send(yoke_core_self(), 7, 42, YOKE_FOREVER));
    AWAIT(heard == 42);
}
#endif

int main(int count, char **arguments)
{
    static const struct test_case cases[] = {
        CASE(a_group_counts_a_marked_region),
        CASE(misses_load_the_buses),
        CASE(conflicts_are_told_apart),
        CASE(thresholds_call_back),
        CASE(six_watches_count_and_interrupt),
        CASE(watches_start_and_stop),
        CASE(snapshots_fill_the_buffer),
        CASE(flow_is_recorded),
        CASE(labels_pick_what_counts),
        CASE(mistakes_are_refused),
        CASE(a_short_period_leaves_time_to_run),
#ifndef __linux__
        CASE(the_clock_is_measured),
        CASE(events_share_the_doorbell),
#endif
    };
    return RUN_CASES(cases, count, arguments);
}
