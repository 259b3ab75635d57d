/* The command line of `yoke bench topology`. */
#include <argp.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bench/topology/experiment.h"

enum {
    WORK_MAX = 10000,
    TIME_MAX = 1000
};

struct request {
    struct experiment experiment;
    const char *cores;
    const char *picture;
};

static double parse_number(const char *text, const char *option, double least, double most,
                           struct argp_state *state)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= least && value <= most))
        argp_error(state, "%s takes a number from %g to %g, not '%s'", option, least, most, text);
    return value;
}

static void parse_cores(const char *list, struct experiment *experiment, struct argp_state *state)
{
    bool wanted[YOKE_CORES_MAX + 1] = {false};
    for (const char *next = list; next;) {
        char *end;
        long cores = strtol(next, &end, 10);
        if (cores < 2 || cores > YOKE_CORES_MAX || (*end && *end != ',')) {
            argp_error(state, "--cores takes numbers from 2 to %d between commas, not '%s'", YOKE_CORES_MAX,
                       list);
            return;
        }
        wanted[cores] = true;
        next = *end ? end + 1 : NULL;
    }
    for (unsigned cores = 2; cores <= YOKE_CORES_MAX; cores++)
        if (wanted[cores])
            experiment->sizes[experiment->count++].cores = cores;
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    struct request *request = state->input;
    switch (key) {
    case 'c':
        request->cores = value;
        return 0;
    case 'w':
        request->experiment.work = parse_number(value, "--work", 0, WORK_MAX, state);
        return 0;
    case 't':
        request->experiment.duration = (uint64_t)(parse_number(value, "--time", 1, TIME_MAX, state) * 1e6);
        return 0;
    case 'o':
        request->picture = value;
        return 0;
    case ARGP_KEY_END:
        parse_cores(request->cores, &request->experiment, state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option options[] = {
    {"cores", 'c', "N,...", 0, "Numbers of cores, from 2 to 64 (default: 2,4,8,16,32,64)", 0},
    {"work", 'w', "US", 0, "Microseconds of work per item (default: 0)", 0},
    {"time", 't', "MS", 0, "Milliseconds of each of a row's five measurements (default: 20)", 0},
    {"output", 'o', "FILE", 0, "Where to draw the figures (default: topology.svg)", 0},
    {0},
};

static const struct argp parser = {
    .options = options,
    .parser = parse_option,
    .doc = "Compares a master and its workers with a chain of cores, through interrupts and through queues.",
};

/* Leaves an earlier picture as it is, and no empty file, in case the measurement fails. */
static bool can_write(const char *path)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file >= 0)
        return close(file) == 0 && unlink(path) == 0;
    struct stat status;
    if (errno != EEXIST)
        return false;
    if (stat(path, &status) != 0)
        return errno == ENOENT; /* a link to a file that is yet to be made */
    errno = EISDIR;
    return !S_ISDIR(status.st_mode) && access(path, W_OK) == 0;
}

static bool save_picture(const struct request *request)
{
    FILE *file = fopen(request->picture, "w");
    if (!file)
        return false;
    experiment_draw(&request->experiment, file);
    bool failed = ferror(file);
    return fclose(file) == 0 && !failed;
}

int experiment_main(int argc, char **argv)
{
    static char name[] = "yoke bench topology";
    struct request request = {
        .experiment.duration = 20000000, .cores = "2,4,8,16,32,64", .picture = "topology.svg"};
    argv[0] = name;
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    if (!can_write(request.picture))
        bench_fail("cannot write %s: %s", request.picture, strerror(errno));
    cpu_set_t allowed;
    bench_system(sched_getaffinity(0, sizeof allowed, &allowed), "list this process's CPUs");
    request.experiment.cpus = CPU_COUNT(&allowed);

    if (!experiment_measure(&request.experiment))
        return EXIT_FAILURE;
    experiment_print(&request.experiment);
    fflush(stdout);
    if (!save_picture(&request))
        bench_fail("cannot write %s: %s", request.picture, strerror(errno));
    printf("\nThe picture is in %s\n", request.picture);
    return EXIT_SUCCESS;
}
