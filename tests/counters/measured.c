/* The native API over perf_event_open(), in a program without the model. */
#include <pthread.h>
#include <semaphore.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixtures.h"

#define SKIPPED 77
#define STRAY_FAULTS 90 /* of stacks and code */

static volatile uint64_t watched[YOKE_WATCHES];

static void fault(size_t pages)
{
    size_t page = (size_t)getpagesize();
    volatile char *memory =
        mmap(NULL, pages * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(memory != MAP_FAILED);
    madvise((void *)memory, pages * page, MADV_NOHUGEPAGE);
    for (size_t index = 0; index < pages; index++)
        memory[index * page] = 1;
    munmap((void *)memory, pages * page);
}

/* ASan takes a fault of its own for every eighth page. */
#define CHECK_FAULTS(total, pages) CHECK_WITHIN(total, pages, (pages)*9 / 8 + STRAY_FAULTS)

static void faults_and_time_are_measured(void)
{
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_PAGE_FAULTS, YOKE_COUNT_PROCESSOR_TIME});
    fault(500);
    CHECK_OK(yoke_counter_start(counter));
    fault(300);
    CHECK_OK(yoke_counter_stop(counter));
    fault(500);
    CHECK(strcmp(yoke_counter_source_text(reading_of(counter).sources[0]), "measured (kernel)") == 0);
    CHECK(reading_of(counter).totals[1] > 0);
    CHECK_FAULTS(finish(counter), 300);
}

static void an_event_without_a_source_is_an_error(void)
{
    yoke_counter counter;
    yoke_counter_config config = {.events = {YOKE_COUNT_PAGE_FAULTS, YOKE_COUNT_DATA_CONFLICT_MISSES}};
    CHECK_FAILS(yoke_counter_open(&config, &counter), UNSUPPORTED);
    config = (yoke_counter_config){.events = {YOKE_COUNT_PAGE_FAULTS}, .source = YOKE_MODELLED_ONLY};
    CHECK_FAILS(yoke_counter_open(&config, &counter), UNSUPPORTED);
    CHECK_FAILS(yoke_flow_start(&(yoke_flow_config){&(yoke_flow_record){0}, 1, .jumps = true}), UNSUPPORTED);

    /* Virtual machines often have no hardware counters. */
    int result = yoke_counter_open(&(yoke_counter_config){.events = {YOKE_COUNT_INSTRUCTIONS}}, &counter);
    if (result == YOKE_ERROR_UNSUPPORTED)
        return;
    CHECK_OK(yoke_counter_start(counter));
    miss(1000);
    CHECK_EQUAL(reading_of(counter).sources[0], YOKE_SOURCE_HARDWARE);
    CHECK(finish(counter) > 1000);
}

static sem_t named, may_go;
static yoke_counter_task early_task;

static void *run_early(void *unused)
{
    early_task = yoke_counter_this_task();
    sem_post(&named);
    sem_wait(&may_go);
    fault(1000);
    return unused;
}

static void *run_late(void *unused)
{
    fault(2000);
    return unused;
}

static void threads_count_alone_or_together(void)
{
    pthread_t early, late;
    sem_init(&named, 0, 0);
    sem_init(&may_go, 0, 0);
    pthread_create(&early, NULL, run_early, NULL);
    sem_wait(&named);
    yoke_counter all = OPEN(.events = {YOKE_COUNT_PAGE_FAULTS}, .start_on = YOKE_ON_MARK);
    yoke_counter own =
        OPEN(.events = {YOKE_COUNT_PAGE_FAULTS}, .start_on = YOKE_ON_MARK, .task = yoke_counter_this_task());
    yoke_counter other = OPEN(.events = {YOKE_COUNT_PAGE_FAULTS}, .start_on = YOKE_ON_MARK,
                              .task = early_task, .anyone_starts = true);
    yoke_mark_begin();
    pthread_create(&late, NULL, run_late, NULL);
    sem_post(&may_go);
    fault(500);
    pthread_join(early, NULL);
    pthread_join(late, NULL);
    CHECK_FAULTS(finish(all), 3500);
    CHECK_FAULTS(finish(own), 500);
    CHECK_FAULTS(finish(other), 1000);
}

static void thresholds_interrupt(void)
{
    static struct alerts faults, time;
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_PAGE_FAULTS, YOKE_COUNT_PROCESSOR_TIME});
    CHECK_OK(THRESHOLD(counter, 0, .after = 1000, .every = 1000, .callback = note_alert, .context = &faults));
    CHECK_OK(THRESHOLD(counter, 1, .after = 3000000, .callback = note_alert, .context = &time));
    CHECK_OK(yoke_counter_start(counter));
    fault(500);
    CHECK_EQUAL(faults.times, 0);
    fault(2700);
    CHECK_EQUAL(faults.times, 3);
    /* The first look at the clock takes a kind of fault that a signal interrupts. */
    AWAIT(time.times == 1);
    CHECK(reading_of(counter).totals[1] >= 3000000);
    finish(counter);
}

NEVER_INLINED static void opening(void)
{
    watched[5] = 1;
}

static void breakpoints_count_start_and_stop(void)
{
    static struct alerts alerts;
    CHECK_EQUAL(WATCH(0, .address = (uintptr_t)opening, .kinds = YOKE_WATCH_EXECUTE), YOKE_SOURCE_HARDWARE);
    CHECK_OK(WATCH(1, .address = (uintptr_t)watched, .size = 8, .kinds = YOKE_WATCH_WRITE,
                   .callback = note_alert, .context = &alerts));
    yoke_counter counter =
        OPEN(.events = {YOKE_COUNT_PAGE_FAULTS}, .start_on = YOKE_ON_WATCH(0), .stop_on = YOKE_ON_WATCH(1));
    for (uint32_t turn = 1; turn <= 3; turn++) {
        fault(500);
        opening();
        fault(100);
        watched[0] = turn;
        CHECK_EQUAL(alerts.times, turn);
    }
    CHECK(hits_of(0) == 3 && hits_of(1) == 3);
    CHECK_FAULTS(finish(counter), 300);

    CHECK_FAILS(WATCH(2, .address = (uintptr_t)watched, .size = 3, .kinds = YOKE_WATCH_WRITE), UNSUPPORTED);
#ifdef __x86_64__
    CHECK_FAILS(WATCH(2, .address = (uintptr_t)watched, .kinds = YOKE_WATCH_READ), UNSUPPORTED);
    for (unsigned channel = 2; channel < YOKE_WATCHES; channel++)
        CHECK_EQUAL(WATCH(channel, .address = (uintptr_t)&watched[channel], .kinds = YOKE_WATCH_WRITE),
                    channel < 4 ? YOKE_SOURCE_HARDWARE : YOKE_ERROR_LIMIT);
#endif
    for (unsigned channel = 0; channel < YOKE_WATCHES; channel++)
        CHECK_OK(yoke_watch_set(channel, NULL));
}

static void a_child_starts_afresh(void)
{
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_PAGE_FAULTS});
    CHECK_OK(yoke_counter_start(counter));
    fflush(stdout);
    pid_t child = fork();
    if (!child) {
        CHECK_FAILS(yoke_counter_stop(counter), BAD_HANDLE);
        faults_and_time_are_measured();
        _exit(0);
    }
    int status = -1;
    waitpid(child, &status, 0);
    CHECK_EQUAL(status, 0);
    CHECK_FAULTS(finish(counter), 0);
}

int main(int count, char **arguments)
{
    static const struct test_case cases[] = {
        CASE(faults_and_time_are_measured),      CASE(an_event_without_a_source_is_an_error),
        CASE(threads_count_alone_or_together),   CASE(thresholds_interrupt),
        CASE(breakpoints_count_start_and_stop),  CASE(a_child_starts_afresh),
        CASE(a_short_period_leaves_time_to_run),
    };
    yoke_counter counter;
    if (yoke_counter_open(&(yoke_counter_config){.events = {YOKE_COUNT_PAGE_FAULTS}}, &counter) < 0) {
        puts("this user may not call perf_event_open()");
        return SKIPPED;
    }
    finish(counter);
    return RUN_CASES(cases, count, arguments);
}
