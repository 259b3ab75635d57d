/* Counters among the scheduler's tasks, over the model. */
#include "tasks/tasks.h"
#include "fixtures.h"

#define TURNS 5

static struct yoke_task *awaiting_alert;
static volatile bool has_woken;

static void take_turns(void *lines)
{
    yoke_counter_label_task((uint32_t)(uintptr_t)lines);
    for (int turn = 0; turn < TURNS; turn++) {
        miss((unsigned)(uintptr_t)lines);
        yoke_task_yield();
    }
}

static void wake_sleeper(const yoke_counter_alert *alert, void *context)
{
    (void)alert;
    (void)context;
    CHECK(yoke_tasks_in_interrupt() && awaiting_alert);
    yoke_task_wake(awaiting_alert);
}

static void sleep_until_alert(void *unused)
{
    (void)unused;
    bool was_held = yoke_tasks_hold();
    yoke_task_block(&awaiting_alert, YOKE_TASKS_BY_ARRIVAL, YOKE_FOREVER);
    yoke_tasks_release(was_held);
    has_woken = true;
}

static void compute_until_displaced(void *unused)
{
    (void)unused;
    yoke_counter counter = OPEN(.events = {YOKE_COUNT_DATA_MISSES}, .task = yoke_counter_this_task());
    CHECK_OK(THRESHOLD(counter, 0, .after = 100, .callback = wake_sleeper));
    CHECK_OK(yoke_counter_start(counter));
    miss(200);
    AWAIT(has_woken);
    finish(counter);
}

static void be_interrupted_often(void *unused)
{
    (void)unused;
    a_short_period_leaves_time_to_run();
}

static yoke_counter_task spawn(void (*body)(void *), uintptr_t argument, int priority)
{
    struct yoke_task *task = NULL;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    CHECK_OK(
        yoke_task_create(&(struct yoke_task_settings){body, (void *)argument, 8192, priority, false}, &task));
    return (yoke_counter_task)task;
}

int main(int count, char **arguments)
{
    if (count > 1 && strcmp(arguments[1], "often") == 0) {
        spawn(be_interrupted_often, 0, 1);
        yoke_tasks_run();
        return 0;
    }
    yoke_counter one =
        OPEN(.events = {YOKE_COUNT_DATA_MISSES, YOKE_COUNT_TASK_SWITCHES}, .task = spawn(take_turns, 200, 3));
    spawn(take_turns, 1000, 3);
    yoke_counter labelled = OPEN(.events = {YOKE_COUNT_DATA_MISSES}, .label = 1000, .label_mask = UINT32_MAX);
    yoke_counter all = OPEN(.events = {YOKE_COUNT_DATA_MISSES});
    spawn(sleep_until_alert, 0, 2);
    spawn(compute_until_displaced, 0, 1);
    CHECK(yoke_counter_start(one) == 0 && yoke_counter_start(labelled) == 0 && yoke_counter_start(all) == 0);
    yoke_tasks_run();
    CHECK(has_woken);
    CHECK_EQUAL(reading_of(one).totals[1], TURNS + 1);
    CHECK_EQUAL(reading_of(one).sources[1], YOKE_SOURCE_SCHEDULER);
    CHECK_WITHIN(finish(one), TURNS * 200, TURNS * 200 + 200);
    CHECK_WITHIN(finish(labelled), TURNS * 1000, TURNS * 1000 + 200);
    CHECK_WITHIN(finish(all), TURNS * 1200 + 200, TURNS * 1200 + 1000);
    return 0;
}
