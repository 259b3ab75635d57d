#include "cli/checked/checker.h"

#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "cli/cli.h"
#include "host/image.h"
#include "host/layout.h"
#include "port/linux/threads.h"

#define LOOK_NANOSECONDS 50000000u

static struct shadow *shadow;
static pthread_t printer;
static sem_t finished;
static bool printed[SHADOW_REPORTS];
static unsigned printed_count;
static bool is_native[YOKE_CORES_MAX];

static void print_new_reports(void)
{
    for (size_t index = 0; index < SHADOW_REPORTS; index++) {
        if (!printed[index] && __atomic_load_n(&shadow->report[index].complete, __ATOMIC_ACQUIRE)) {
            printed_count += report_print(shadow, &shadow->report[index]);
            printed[index] = true;
        }
    }
}

/* A program that reads stale data often hangs, so reports cannot wait for the end. */
static void *print_reports(void *unused)
{
    for (bool done = false; !done;) {
        yoke_time until = yoke_port_now() + LOOK_NANOSECONDS;
        struct timespec time = {(time_t)(until / 1000000000), (long)(until % 1000000000)};
        done = sem_clockwait(&finished, CLOCK_MONOTONIC, &time) == 0;
        print_new_reports();
    }
    return unused;
}

/* A script may yet start a checked program, and the supervisor reports an image that cannot be read. */
static bool is_plain(const char *program)
{
    struct problem ignored;
    struct image *image = program ? image_open(program, &ignored) : NULL;
    bool plain = image && image->segment_count && !image_section(image, SHADOW_SECTION);
    image_close(image);
    return plain;
}

static void note_cores(const struct system *system)
{
    shadow->cores = (uint32_t)system->core_count;
    for (uint32_t id = 0; id < shadow->cores; id++) {
        const struct system_core *core = &system->cores[id];
        snprintf(shadow->core_names[id], sizeof shadow->core_names[id], "%s", core->name);
        is_native[id] = core->target == TARGET_NATIVE;
        if (!is_native[id])
            cli_fail("--check-caches: core %s is NOT checked and has no cache: it is not native", core->name);
        else if (is_plain(core->program))
            cli_fail(
                "--check-caches: core %s was not built with `yoke cc --instrument`, so its loads and stores "
                "give no reports",
                core->name);
    }
}

bool checker_open(const struct system *system, uint32_t seed)
{
    if (system->shared_memory.size)
        return !cli_fail("--check-caches models a board, and this system runs on one");
    struct layout layout;
    layout_plan(system, &layout);
    uint64_t memory_size = yoke_low_span((uintptr_t)layout.total_size);
    struct rlimit files; /* growing a memory file past this raises SIGXFSZ */
    if (getrlimit(RLIMIT_FSIZE, &files) == 0 && files.rlim_cur < shadow_size(memory_size))
        return !cli_fail("--check-caches needs a sparse file of %ju bytes; raise `ulimit -f`",
                         (uintmax_t)shadow_size(memory_size));
    int file = memfd_create("yoke-shadow", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, (off_t)shadow_size(memory_size)) != 0 ||
        (shadow = mmap(NULL, sizeof *shadow, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) == MAP_FAILED)
        return !cli_fail("cannot make the checker's memory: %s", strerror(errno));
    shadow->version = SHADOW_VERSION;
    shadow->seed = seed;
    shadow->memory_size = memory_size;
    note_cores(system);

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/yoke/checked/adopt.so", cli_prefix());
    setenv(YOKE_ADOPT_VARIABLE, path, true);
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file);
    setenv(SHADOW_VARIABLE, path, true);
    yoke_check_start(true);
    sem_init(&finished, 0, 0);
    return yoke_port_start_thread(&printer, "yoke-reports", print_reports) == 0;
}

bool checker_close(void)
{
    sem_post(&finished);
    pthread_join(printer, NULL);
    bool checked_any = false;
    for (uint32_t core = 0; core < shadow->cores; core++) {
        checked_any |= shadow->modelled[core];
        if (is_native[core] && shadow->joined[core] && !shadow->modelled[core])
            cli_fail("--check-caches: core %s was NOT checked and had no cache; build it with `yoke cc "
                     "--instrument`",
                     shadow->core_names[core]);
    }
    if (!checked_any)
        cli_fail(
            "--check-caches: nothing was checked; build the native programs with `yoke cc --instrument`");
    if (printed_count)
        cli_fail("--check-caches: %u %s%s", printed_count, printed_count == 1 ? "report" : "reports",
                 shadow->reports_lost ? ", and more that were not kept" : "");
    return checked_any && !printed_count;
}
