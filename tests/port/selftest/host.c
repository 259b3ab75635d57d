/* The host side of the port self-test. It takes the core through each duty of port.h, and stops at the first
 * that it fails, since later checks rely on earlier ones. docs/porting.md says how to run it. */
#include <getopt.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <yoke/yoke.h>

#include "exchange.h"
#include "port/port.h"

#define CORE 1
#define PATIENCE (20000 * MILLISECOND)
#define HURRIED_PATIENCE (300 * MILLISECOND)

struct check {
    const char *name;
    void (*run)(enum step step);
    enum step step;
    const char *hang; /* what it means if the core does not answer */
};

static const char *const flaws[FLAWS] = {
    [FLAW_ATTACH] = "yoke_port_attach() fails, or gives the wrong area or member number",
    [FLAW_MAP] = "yoke_port_map() gives NULL, or other memory than the region's",
    [FLAW_MAP_OUTSIDE] = "yoke_port_map() gives an address for bytes outside the system's memory",
    [FLAW_INVALIDATE_RANGE] =
        "yoke_port_invalidate() leaves stale lines: it must drop each that the bytes touch",
    [FLAW_CLOCK_ZERO] = "yoke_port_now() gives 0, which means YOKE_NO_WAIT",
    [FLAW_CLOCK_BACK] =
        "yoke_port_now() goes backwards; mind the counter's wrap, and reading it in two halves",
    [FLAW_SERVE] = "yoke_port_serve() fails",
    [FLAW_LOCK_OPEN] = "yoke_port_lock() does not keep the handler out",
    [FLAW_LOCK_NESTING] = "the lock does not nest: an inner yoke_port_unlock() lets the handler in",
    [FLAW_SLEEP_RUNS_HANDLER] = "yoke_port_sleep() lets the handler in while the lock is held",
    [FLAW_HANDLER_NESTED] = "the handler runs inside itself",
    [FLAW_DETACH] = "the handler still runs after yoke_port_detach()",
};

static struct exchange *exchange;
static const struct check *check;
static yoke_time patience;
static uint32_t command;

__attribute__((format(printf, 1, 2))) static _Noreturn void fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    printf("FAILED %s: ", check->name);
    vprintf(format, values);
    va_end(values);
    printf("\n");
    yoke_core_stop(CORE);
    exit(EXIT_FAILURE);
}

static void fail_if_ended(void)
{
    yoke_core_status status;
    if (yoke_core_describe(CORE, &status) < 0)
        fail("%s", yoke_control_message());
    if (status.state == YOKE_CORE_RUNNING)
        return;
    if (status.exit_status > FLAW_NONE && status.exit_status <= FLAW_MAP_OUTSIDE)
        fail("%s", flaws[status.exit_status]);
    fail("the core ended with status %d", status.exit_status);
}

/* Spins at first, so that the two sides of the race start together. */
static void await(const yoke_word *word, uint32_t value)
{
    yoke_time start = yoke_now();
    while (*word != value) {
        yoke_time waited = yoke_now() - start;
        if (waited > 50 * MILLISECOND)
            fail_if_ended();
        if (waited > patience)
            fail("%s", check->hang);
        if (waited > MILLISECOND)
            yoke_sleep_until(yoke_after_ms(1));
    }
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static void begin(enum step step)
{
    command = (command / STEPS + 1) * STEPS + step;
    __atomic_store_n(&exchange->command, command, __ATOMIC_SEQ_CST);
}

static void say_go(void)
{
    __atomic_store_n(&exchange->go, command, __ATOMIC_SEQ_CST);
}

static void finish(void)
{
    await(&exchange->done, command);
    uint32_t flaw = exchange->flaw;
    if (flaw != FLAW_NONE)
        fail("%s", flaw < FLAWS ? flaws[flaw] : "the core reports nonsense");
}

static void check_alive(enum step step)
{
    (void)step;
    await(&exchange->alive, 1);
}

static void run(enum step step)
{
    begin(step);
    finish();
}

/* Rings once the core has had the time to fall asleep. Only some repeats need to find it so. */
static void run_and_ring(enum step step)
{
    for (int repeat = 0; repeat < (step == STEP_SLEEP ? 8 : 1); repeat++) {
        begin(step);
        await(&exchange->ready, command);
        yoke_sleep_until(yoke_after_ms(5));
        yoke_port_ring(CORE, ALL_CHANNELS);
        say_go();
        finish();
    }
}

static void check_pattern(enum step step)
{
    begin(step);
    await(&exchange->ready, command);
    for (uint32_t i = PATTERN_FIRST; i < PATTERN_END; i++)
        exchange->pattern[i] = i;
    say_go();
    finish();
    for (uint32_t i = PATTERN_FIRST; i < PATTERN_END; i++)
        if (exchange->pattern[i] != ~i)
            fail("yoke_port_write_back() leaves dirty lines: it must write each that the bytes touch");
}

/* The core's clock, read at some moment between two readings of ours. */
struct reading {
    yoke_time before, core, after;
};

static struct reading read_clock(enum step step)
{
    struct reading reading = {.before = yoke_now()};
    run(step);
    reading.core = (yoke_time)exchange->time_high << 32 | exchange->time_low;
    reading.after = yoke_now();
    return reading;
}

/* The bounds hold however slow either side is. Measuring goes on until they are close. */
static void check_clock_rate(enum step step)
{
    const double tolerance = 0.03;
    struct reading first = read_clock(step);
    for (double least = 0, most = INFINITY; most > least * (1 + tolerance);) {
        yoke_sleep_until(yoke_after_ms(50));
        struct reading last = read_clock(step);
        double counted = (double)(last.core - first.core);
        least = counted / (double)(last.after - first.before);
        most = counted / (double)(last.before - first.after);
        if (most < 1 - tolerance || least > 1 + tolerance)
            fail("yoke_port_now() runs at the wrong rate: it counts %.3g nanoseconds for each that passes",
                 most);
    }
}

static void check_ring_host(enum step step)
{
    uint32_t ticket = yoke_port_ticket();
    begin(step);
    for (yoke_time deadline = yoke_now() + patience; yoke_port_ticket() == ticket;) {
        if (yoke_now() > deadline)
            fail("%s", check->hang);
        yoke_port_sleep(ticket, ALL_CHANNELS, deadline);
    }
    finish();
}

/* Each side stores its round's number, fences, and loads the other's. With working fences, of any two rounds
 * at least one sees the other. Returns how often the core moved on during our rounds, as only then can it
 * fail. */
static uint32_t race(enum step step)
{
    static uint32_t host_saw[RACE_ROUNDS];
    exchange->host_round = 0;
    begin(step);
    await(&exchange->ready, command);
    say_go();
    for (uint32_t round = 1; round <= RACE_ROUNDS; round++) {
        exchange->host_round = round;
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
        host_saw[round - 1] = exchange->core_round;
    }
    finish();

    uint32_t overlaps = 0;
    for (uint32_t round = 1; round <= RACE_ROUNDS; round++) {
        uint32_t saw = host_saw[round - 1];
        if (saw < RACE_ROUNDS && exchange->core_saw[saw] < round)
            fail("yoke_port_fence() lets a load overtake an earlier store");
        overlaps += round > 1 && saw != host_saw[round - 2];
    }
    return overlaps;
}

static void check_fence(enum step step)
{
    const uint32_t enough = 100000;
    uint32_t overlaps = 0;
    for (yoke_time end = yoke_after_ms(4000); overlaps < enough && yoke_now() < end;)
        overlaps += race(step);
    if (overlaps < enough)
        printf("note: the fence was hardly tested, as the two sides seldom ran at the same time\n");
}

static const struct check checks[] = {
    {"boot", check_alive, STEP_ECHO,
     "the core's first store does not arrive: yoke_port_write_back() does nothing, or the core does not "
     "boot"},
    {"invalidate", run, STEP_ECHO,
     "the core does not see the host's stores: yoke_port_invalidate() does nothing"},
    {"cache-ranges", check_pattern, STEP_PATTERN, "cache upkeep of several lines does not return"},
    {"clock", run, STEP_CLOCK_ORDER, "yoke_port_now() stands still, perhaps only while the lock is held"},
    {"clock-rate", check_clock_rate, STEP_CLOCK_READ, "yoke_port_now() does not return"},
    {"deadline", run, STEP_DEADLINE, "yoke_port_sleep() ignores its deadline"},
    {"ticket", run_and_ring, STEP_TICKET, "yoke_port_ticket() does not change when the doorbell rings"},
    {"early-ring", run_and_ring, STEP_EARLY_RING,
     "yoke_port_sleep() sleeps through a ring that came between reading the ticket and the call"},
    {"sleep", run_and_ring, STEP_SLEEP, "yoke_port_sleep() does not wake when the doorbell rings"},
    {"ring", check_ring_host, STEP_RING_HOST, "yoke_port_ring() does not reach another member"},
    {"handler", run_and_ring, STEP_HANDLER, "the handler of yoke_port_serve() does not run after a ring"},
    {"ring-self", run, STEP_RING_SELF, "yoke_port_ring() of the core's own member does not run the handler"},
    {"lock", run_and_ring, STEP_LOCK,
     "a ring during the lock is lost: the handler must run after the unlock"},
    {"sleep-in-lock", run, STEP_SLEEP_IN_LOCK, "yoke_port_sleep() misses a ring while the lock is held"},
    {"sleep-in-handler", run, STEP_SLEEP_IN_HANDLER,
     "a ring during the handler does not end yoke_port_sleep() there, or does not run the handler again"},
    {"detach", run_and_ring, STEP_DETACH, "the doorbell does not work after a detach and a second attach"},
    {"fence", check_fence, STEP_RACE, "yoke_port_fence() does not return"},
};

static int start_core(const char *image, const char *const *arguments)
{
    yoke_region_info region;
    if (yoke_attach() < 0 || yoke_region_describe(EXCHANGE_REGION, &region) < 0 || region.heap ||
        region.size < sizeof *exchange + sizeof(uint32_t)) {
        fprintf(stderr, "the self-test needs cores and regions like those in its yoke.yaml\n");
        return -1;
    }
    exchange = memset(region.base, 0, region.size);
    exchange->mark = ((yoke_word *)region.base)[region.size / 4 - 1] = EXCHANGE_MARK;
    if (yoke_core_load(CORE, image, arguments) < 0 || yoke_core_start(CORE) < 0) {
        fprintf(stderr, "%s\n", yoke_control_message());
        return -1;
    }
    return 0;
}

int main(int count, char **arguments)
{
    static const struct option options[] = {{"hurry", required_argument, NULL, 'h'}, {0}};
    const char *hurried = "";
    int option;
    while ((option = getopt_long(count, arguments, "+", options, NULL)) == 'h')
        hurried = optarg;
    if (option != -1 || optind == count) {
        fprintf(stderr, "usage: yoke run -- [--hurry CHECK] IMAGE [ARGUMENT...]\n"
                        "  --hurry CHECK  give up soon on a check that is known to hang\n");
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (start_core(arguments[optind], (const char *const *)&arguments[optind + 1]) < 0)
        return 2;

    for (check = checks; check < checks + sizeof checks / sizeof *checks; check++) {
        patience = strcmp(check->name, hurried) == 0 ? HURRIED_PATIENCE : PATIENCE;
        check->run(check->step);
        printf("ok %s\n", check->name);
    }
    printf("the port passes\n");
    return yoke_core_stop(CORE) < 0;
}
