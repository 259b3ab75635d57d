/* Runs a module's cases on one core, in step with the other two. */
#include "harness.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __linux__
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#define THIS_IS_LINUX 1
#else
#define THIS_IS_LINUX 0
#endif

#define SCRATCH_OFFSET 4096
#define EVERY UINT32_MAX

/* One core's words at the start of BOARD. */
struct seat {
    _Alignas(128) _Atomic uint32_t meetings;
    _Atomic uint32_t values[2]; /* alternating, since a core can be one meeting ahead of another */
    _Atomic uint32_t announcement;
    _Atomic uint32_t failed;
    _Atomic uint32_t is_linux;
};

int role;
static int self;
static int core_of_a;
static const char *case_name = "start-up";
static struct seat *seats;

static struct {
    void (*undo)(yoke_handle);
    yoke_handle handle;
} undoings[64];
static size_t undoing_count;

static void print_value(int64_t value)
{
    printf("%ld", (long)value);
    if (value < 0)
        printf(" (%s)", yoke_error_text((int)value));
}

void check_failed(const char *file, int line, const char *text, int64_t actual, const char *relation,
                  int64_t expected)
{
    printf("%s:%d: FAILED in %s, role %c on core %d: %s is ", file, line, case_name, 'A' + role, self, text);
    print_value(actual);
    printf(", expected %s", relation);
    print_value(expected);
    printf("\n");
    fflush(stdout);
    if (seats && yoke_core_self() >= 0)
        seats[self].failed = true;
    _exit(1);
}

void check_equal(const char *file, int line, const char *text, int64_t actual, int64_t expected)
{
    if (actual != expected)
        check_failed(file, line, text, actual, "", expected);
}

int check_succeeds(const char *file, int line, const char *text, int result)
{
    if (result < 0)
        check_failed(file, line, text, result, "at least ", 0);
    return result;
}

yoke_time patiently(void)
{
    return yoke_after_ms(30000);
}

yoke_time briefly(void)
{
    return yoke_after_ms(2);
}

void linger(void)
{
    yoke_sleep_until(yoke_after_ms(5));
}

bool keep_waiting(yoke_time deadline)
{
    for (int core = 0; core < ROLES; core++)
        if (seats[core].failed)
            _exit(1);
    /* Polling without sleep would starve the others on a machine with few processors. */
    yoke_sleep_until(yoke_after_us(100));
    return yoke_now() < deadline;
}

int core_of(int player)
{
    return (core_of_a + player) % ROLES;
}

int role_of(int core)
{
    return (core + ROLES - core_of_a) % ROLES;
}

bool is_linux(int player)
{
    return seats[core_of(player)].is_linux;
}

uint32_t share(int from, uint32_t value)
{
    uint32_t meeting = seats[self].meetings + 1;
    seats[self].values[meeting % 2] = value;
    seats[self].meetings = meeting;
    for (int core = 0; core < ROLES; core++)
        AWAIT(seats[core].meetings >= meeting);
    return seats[core_of(from)].values[meeting % 2];
}

void meet(void)
{
    share(A, 0);
}

void announce(uint32_t value)
{
    seats[self].announcement = value;
}

uint32_t announced(int player)
{
    return seats[core_of(player)].announcement;
}

void *scratch(void)
{
    return (char *)seats + SCRATCH_OFFSET;
}

void after_case(void (*undo)(yoke_handle), yoke_handle handle)
{
    CHECK(undoing_count < COUNT_OF(undoings));
    undoings[undoing_count].undo = undo;
    undoings[undoing_count++].handle = handle;
}

void leave_system(void)
{
    seats = NULL;
    CHECK_OK(yoke_detach());
}

void join_system(void)
{
    yoke_region_info board;
    seats = NULL;
    CHECK_OK(yoke_attach());
    self = CHECK_OK(yoke_core_self());
    CHECK_OK(yoke_region_describe(CHECK_OK(yoke_region_id("BOARD")), &board));
    CHECK(board.size >= SCRATCH_OFFSET + SCRATCH_BYTES);
    seats = board.base;
}

#ifdef __linux__
int fork_child(void)
{
    fflush(stdout);
    return CHECK_OK(fork());
}

static int fork_member(void (*body)(uint32_t), uint32_t argument)
{
    int process = fork_child();
    if (process > 0)
        return process;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int parent_core = self;
    join_system();
    CHECK_EQUAL(self, parent_core);
    body(argument);
    _exit(0);
}

#ifdef UNDER_QEMU_USER
/* QEMU 7.2 aborts when the child of a fork starts a thread, unless the parent's newest thread has forked. */
static struct {
    void (*body)(uint32_t);
    uint32_t argument;
    volatile int process;
} order;

static void *fork_and_stay(void *unused)
{
    order.process = fork_member(order.body, order.argument);
    while (pause() < 0) /* this thread's end would kill the child */
        continue;
    return unused;
}

int start_member(void (*body)(uint32_t), uint32_t argument)
{
    pthread_t thread;
    order.body = body;
    order.argument = argument;
    order.process = 0;
    CHECK_EQUAL(pthread_create(&thread, NULL, fork_and_stay, NULL), 0);
    AWAIT(order.process);
    return order.process;
}
#else
int start_member(void (*body)(uint32_t), uint32_t argument)
{
    return fork_member(body, argument);
}
#endif

void finish_child(int process)
{
    int status;
    CHECK_EQUAL(waitpid(process, &status, 0), process);
    CHECK_EQUAL(status, 0);
}
#endif

static void run_case(const struct test_case *test)
{
    case_name = test->name;
    role = role_of(self);
    announce(0);
    meet();
    test->body();

    const uint32_t end_of_case = 0xE0DCA5E;
    for (int player = A; player < ROLES; player++)
        CHECK_EQUAL(share(player, end_of_case), end_of_case); /* else the roles met unequally often */
    while (undoing_count > 0) {
        undoing_count--;
        undoings[undoing_count].undo(undoings[undoing_count].handle);
    }
    meet();
}

static uint32_t case_named(const char *name)
{
    for (uint32_t index = 0; test_cases[index].name; index++)
        if (strcmp(test_cases[index].name, name) == 0)
            return index;
    printf("There is no case %s. The cases are:\n", name);
    for (const struct test_case *test = test_cases; test->name; test++)
        printf("  %s\n", test->name);
    exit(2);
}

int main(int argc, char **argv)
{
    join_system();
    CHECK_EQUAL(yoke_core_count(), ROLES);
    seats[self].is_linux = THIS_IS_LINUX;
    uint32_t only_case = share(A, self == 0 && argc > 1 ? case_named(argv[1]) : EVERY);
    uint32_t only_core = share(A, self == 0 && argc > 2 ? (uint32_t)CHECK_OK(yoke_core_id(argv[2])) : EVERY);

    for (uint32_t index = 0; test_cases[index].name; index++) {
        const struct test_case *test = &test_cases[index];
        if (only_case != EVERY && only_case != index)
            continue;
        yoke_time start = yoke_now();
        for (core_of_a = 0; core_of_a < ROLES; core_of_a++)
            if ((only_core == EVERY || only_core == (uint32_t)core_of_a) &&
                (!test->needs_linux || is_linux(A)))
                run_case(test);
        if (self == 0) {
            printf("ok %s (%lu ms)\n", test->name, (unsigned long)((yoke_now() - start) / 1000000));
            fflush(stdout);
        }
    }
    /* HOST's end stops the others, so it must not come while they may still fail. */
    meet();
    return 0;
}
