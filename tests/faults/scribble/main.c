/* Damages every word of a busy system's memory, and requires that nothing crashes or hangs.
 *
 *     scribble SYSTEM-FILE STRIDE [KIND [OFFSET]]
 *
 * This process runs the directory, and starts a new system for each trial. A trial overwrites every STRIDEth
 * word with one kind of value. Most are padding, so few of them matter at once; a larger stride makes those
 * fewer still. KIND and OFFSET select trials. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../check.h"
#include "host/directory/internal.h"
#include "survivor.h"

#define HANG_SECONDS 60

/* Damaged gates make calls wait out a second each, so the library's clock runs fast here. */
#define HASTE 2000

yoke_time __real_yoke_port_now(void);
void __real_yoke_port_sleep(uint32_t ticket, uint32_t channels, yoke_time deadline);

static yoke_time epoch;

yoke_time __wrap_yoke_port_now(void)
{
    return (__real_yoke_port_now() - epoch) * HASTE;
}

void __wrap_yoke_port_sleep(uint32_t ticket, uint32_t channels, yoke_time deadline)
{
    __real_yoke_port_sleep(ticket, channels, deadline == YOKE_FOREVER ? deadline : epoch + deadline / HASTE);
}

/* A large quarantine makes each fork slow. */
const char *__asan_default_options(void)
{
    return "quarantine_size_mb=2";
}

enum value {
    ZERO,
    ALL_ONES,
    ONE_MORE,
    ONE_LESS,
    FAR_AHEAD,
    BIT_FLIPPED,
    NEIGHBOUR, /* often a valid link, pointer or handle, but the wrong one */
    SMALL,
    RANDOM,
    KINDS,
    UNDAMAGED = KINDS
};

struct trial {
    enum value kind;
    uint32_t offset;
    uint32_t stride;
};

static uint32_t spoil(const yoke_word *word, enum value kind, uint32_t *seed)
{
    switch (kind) {
    case ZERO:
        return 0;
    case ALL_ONES:
        return UINT32_MAX;
    case ONE_MORE:
        return *word + 1;
    case ONE_LESS:
        return *word - 1;
    case FAR_AHEAD:
        return *word + 0x7FFFFFF0u;
    case BIT_FLIPPED:
        return *word ^ 1u << draw(seed, 32);
    case NEIGHBOUR:
        return word[1];
    case SMALL:
        return draw(seed, 8);
    default:
        return draw(seed, UINT32_MAX);
    }
}

static uint32_t scribble_on(void *memory, uint32_t size, const struct trial *trial)
{
    uint32_t seed = trial->offset * 0x9E3779B1u;
    yoke_word *words = memory;
    uint32_t count = size / sizeof *words;
    for (uint32_t index = trial->offset; trial->kind != UNDAMAGED && index < count; index += trial->stride)
        words[index] = spoil(&words[index], index + 1 < count ? trial->kind : RANDOM, &seed);
    return count;
}

/* Returns the number of words that all offsets together cover. */
static uint32_t scribble(const struct trial *trial)
{
    uint32_t words = scribble_on(yoke_local.header, yoke_local.layout.size, trial);
    for (uint32_t region = 0; region < yoke_local.layout.regions; region++)
        words += scribble_on(yoke_local.regions[region].base, yoke_local.regions[region].size, trial);
    return words;
}

enum step {
    CREATE,
    OPEN,
    WORK,
    LEAVE
};

static struct {
    int process;
    int socket;
} survivors[2];

static void obey(uint32_t core, int socket, const struct yoke_link *link)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (enum step step; read(socket, &step, sizeof step) == sizeof step;) {
        if (step == CREATE)
            yoke_link_adopt(link);
        uint32_t errors = step == CREATE ? survivor_create(core)
                          : step == OPEN ? survivor_open()
                          : step == WORK ? survivor_work()
                                         : survivor_leave();
        MUST((int)write(socket, &errors, sizeof errors));
    }
    _exit(1);
}

static void join(uint32_t core)
{
    struct problem problem;
    REQUIRE(directory_join((int)core, survivors[core].process, &problem) == (int)core);
    directory_show_core((int)core, true, YOKE_CORE_RUNNING);
}

static void leave(uint32_t core)
{
    directory_leave((int)core);
    directory_show_core((int)core, false, YOKE_CORE_FAILED);
}

static void start_survivor(uint32_t core)
{
    int ends[2];
    struct yoke_link link = *directory_link();
    link.member = core;
    MUST(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends));
    survivors[core].socket = ends[0];
    survivors[core].process = MUST(fork());
    if (survivors[core].process == 0)
        obey(core, ends[1], &link);
    close(ends[1]);
}

static void kill_survivor(uint32_t core)
{
    int status;
    MUST(kill(survivors[core].process, SIGKILL));
    REQUIRE(waitpid(survivors[core].process, &status, 0) > 0 && WTERMSIG(status) == SIGKILL);
    close(survivors[core].socket);
    leave(core);
}

static uint32_t have(uint32_t core, enum step step)
{
    uint32_t errors;
    MUST((int)write(survivors[core].socket, &step, sizeof step));
    bool it_has_not_crashed = read(survivors[core].socket, &errors, sizeof errors) == sizeof errors;
    REQUIRE(it_has_not_crashed);
    return errors;
}

static uint32_t have_both(enum step step)
{
    uint32_t errors = have(0, step);
    return errors + have(1, step);
}

static void inspect(void)
{
    json_t *status = directory_status(true);
    REQUIRE(status);
    json_decref(status);
    for (int core = 0; core < 2; core++)
        directory_take_pulse(core);
}

static void report_hang(int signal)
{
    (void)signal;
    fail_at(__FILE__, __LINE__, "something hangs", 0);
}

static uint32_t words_covered;

/* Returns whether the survivors noticed. */
static bool run(const struct system *system, const struct trial *trial)
{
    struct problem problem;
    snprintf(situation, sizeof situation, "stride %u, kind %u, offset %u", trial->stride, trial->kind,
             trial->offset);
    alarm(HANG_SECONDS);
    MUST(directory_open(system, &problem));
    /* A thread that is starting up uses ASan's allocator, whose lock a child would inherit taken. */
    while (!yoke_local.self->general.wanted)
        usleep(20);
    for (uint32_t core = 0; core < 2; core++)
        start_survivor(core);
    for (uint32_t core = 0; core < 2; core++)
        join(core);
    REQUIRE(have_both(CREATE) == 0);
    REQUIRE(have_both(OPEN) == 0);
    REQUIRE(have_both(WORK) == 0);

    words_covered = scribble(trial);
    inspect();
    uint32_t errors = have_both(WORK);
    errors += have_both(WORK);

    /* Recovery, and a new boot, meet fresh damage. */
    scribble(trial);
    kill_survivor(0);
    have(1, WORK);
    have(1, LEAVE);
    leave(1);
    join(1);
    have(1, CREATE);
    have(1, WORK);
    inspect();
    kill_survivor(1);
    directory_close();
    return errors;
}

int main(int argc, char **argv)
{
    struct problem problem;
    REQUIRE(argc >= 3);
    struct system *system = system_read(argv[1], &problem);
    struct trial trial = {UNDAMAGED, 0, (uint32_t)strtoul(argv[2], NULL, 0)};
    REQUIRE(system && trial.stride);
    epoch = __real_yoke_port_now();
    yoke_wait_set_policy(YOKE_WAIT_SLEEP);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = report_hang}, NULL);
    REQUIRE(!run(system, &trial));

    uint32_t trials = 0;
    uint32_t noticed = 0;
    for (trial.kind = 0; trial.kind < KINDS; trial.kind++) {
        for (trial.offset = 0; trial.offset < trial.stride; trial.offset++) {
            if ((argc > 3 && trial.kind != strtoul(argv[3], NULL, 0)) ||
                (argc > 4 && trial.offset != strtoul(argv[4], NULL, 0)))
                continue;
            trials++;
            noticed += run(system, &trial);
        }
    }
    printf("scribble: %u words in %u trials, of which %u gave errors\n", words_covered, trials, noticed);
    REQUIRE(noticed > 0 || argc > 4);
    system_free(system);
    return 0;
}
