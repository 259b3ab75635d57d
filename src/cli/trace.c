/* yoke trace: records a running system, or runs one and records it, and writes the timeline. */
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <locale.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <yoke/wait.h>

#include "cli/cli.h"
#include "cli/remote.h"
#include "cli/serve.h"
#include "cli/trace_report.h"
#include "host/trace/export.h"

enum {
    KEY_TIMING = 0x200,
    SECONDS_MAX = 1000000,
    LAST_RECORDS_MICROSECONDS = 5000, /* for members that were just writing when the trace stopped */
};

struct tracer {
    const char *path;
    double seconds; /* or 0 */
    bool timed;
    char **arguments;

    FILE *file;
    char folder[PATH_MAX];         /* for the spools */
    char target[PATH_MAX];         /* `path`, behind any links */
    char temporary[PATH_MAX + 32]; /* takes its name in the end; empty for a pipe or a device */
    int socket;
    yoke_time asked_at;
    int signals;
    pid_t supervisor; /* if it is our child; else 0 */
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct tracer *tracer = state->input;
    char *end;
    switch (key) {
    case 'o':
        tracer->path = value;
        return 0;
    case 'd':
        tracer->seconds = strtod(value, &end);
        if (*end || !(tracer->seconds > 0 && tracer->seconds <= SECONDS_MAX))
            argp_error(state, "--duration takes seconds, above 0 and up to %d, not '%s'", SECONDS_MAX, value);
        return 0;
    case KEY_TIMING:
        tracer->timed = true;
        return 0;
    case ARGP_KEY_ARGS:
        tracer->arguments = serve_lead_arguments(state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* An earlier trace stays until this one is whole. */
static bool open_output(struct tracer *tracer)
{
    struct stat status;
    bool exists = stat(tracer->path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        snprintf(tracer->folder, sizeof tracer->folder, "%s", getenv("TMPDIR") ? getenv("TMPDIR") : P_tmpdir);
        tracer->file = fopen(tracer->path, "we");
    } else if (*tracer->path && (!exists || access(tracer->path, W_OK) == 0)) {
        if (!realpath(tracer->path, tracer->target))
            snprintf(tracer->target, sizeof tracer->target, "%s", tracer->path);
        char copy[PATH_MAX];
        snprintf(tracer->folder, sizeof tracer->folder, "%s",
                 dirname(memcpy(copy, tracer->target, sizeof copy)));
        snprintf(tracer->temporary, sizeof tracer->temporary, "%s.%d.part", tracer->target, getpid());
        tracer->file = fopen(tracer->temporary, "wxe");
        if (tracer->file && exists)
            fchmod(fileno(tracer->file), status.st_mode & ACCESSPERMS);
    }
    if (!tracer->file)
        cli_fail("cannot write %s: %s", tracer->path, strerror(errno));
    return tracer->file;
}

static void discard_output(const struct tracer *tracer)
{
    if (*tracer->temporary)
        unlink(tracer->temporary);
}

/* Before anything runs, so that no recording is made in vain. A recorder that is killed leaves no file. */
static bool try_output(struct tracer *tracer)
{
    if (!open_output(tracer))
        return false;
    if (*tracer->temporary) {
        fclose(tracer->file);
        tracer->file = NULL;
        discard_output(tracer);
    }
    return true;
}

static bool ask_for_trace(struct tracer *tracer, int socket)
{
    tracer->socket = socket;
    tracer->asked_at = yoke_now();
    struct yoke_packet request = remote_request(YOKE_REQUEST_TRACE, NULL);
    if (yoke_protocol_send(socket, &request))
        return true;
    cli_fail("cannot reach the supervisor: %s", strerror(errno));
    return false;
}

static _Noreturn void supervise(const struct tracer *tracer, struct system *system, int founder)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    close(tracer->socket);
    if (tracer->file)
        close(fileno(tracer->file));
    struct supervisor_options options = {
        .lead = serve_lead(system), .lead_arguments = tracer->arguments, .founder = founder};
    _exit(serve_with(system, options));
}

/* The request waits for the supervisor, which answers it before any core starts. */
static bool start_system(struct tracer *tracer)
{
    struct system *system = cli_read_system(NULL);
    if (!system)
        return false;
    serve_forget_outer_run();
    system->timed = tracer->timed;
    int ends[2];
    bool ready = serve_can_run(system, tracer->arguments);
    if (ready && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends) != 0)
        ready = !cli_fail("cannot make a socket: %s", strerror(errno));
    if (ready && ask_for_trace(tracer, ends[0])) {
        tracer->supervisor = fork();
        if (tracer->supervisor == 0)
            supervise(tracer, system, ends[1]);
        if (tracer->supervisor < 0)
            cli_fail("cannot start the supervisor: %s", strerror(errno));
        close(ends[1]);
    }
    system_free(system);
    return tracer->supervisor > 0;
}

static bool reach_system(struct tracer *tracer)
{
    const char *file = cli_system_path(NULL);
    struct yoke_cause cause;
    tracer->socket = remote_try_connect(file, &cause);
    if (tracer->socket == YOKE_ERROR_NOT_FOUND)
        return start_system(tracer);
    if (tracer->socket < 0)
        return !cli_fail("%s", cause.text);
    if (tracer->arguments || tracer->timed)
        return !cli_fail("%s is running already, so %s cannot apply; `yoke down` ends it", file,
                         tracer->timed ? "--timing" : "the arguments");
    return ask_for_trace(tracer, tracer->socket);
}

static int take_signals(void)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaddset(&signals, SIGHUP);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGXFSZ, SIG_IGN);
    return signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

/* Whether the signal ends the recording. A system of our own is ended instead, and recorded to its end. */
static bool hear_signal(const struct tracer *tracer)
{
    struct signalfd_siginfo heard;
    if (read(tracer->signals, &heard, sizeof heard) != sizeof heard)
        return false;
    bool from_terminal = heard.ssi_signo == SIGINT && heard.ssi_code == SI_KERNEL;
    if (tracer->supervisor && !from_terminal)
        kill(tracer->supervisor, (int)heard.ssi_signo);
    return !tracer->supervisor;
}

/* Returns a yoke_error if it had to stop early, and sets `is_due` if the duration stopped it. */
static int record(const struct tracer *tracer, struct recorder *recorder, bool *is_due,
                  struct problem *problem)
{
    yoke_time end = tracer->seconds > 0 ? yoke_now() + (yoke_time)(tracer->seconds * 1e9) : YOKE_FOREVER;
    struct pollfd events[] = {{.fd = tracer->socket, .events = POLLIN},
                              {.fd = tracer->signals, .events = POLLIN}};
    int pause;
    while ((pause = recorder_drain(recorder, problem)) >= 0 && !(*is_due = yoke_now() >= end)) {
        ppoll(events, 2, &(struct timespec){.tv_nsec = pause * 1000L}, NULL);
        if (events[0].revents || (events[1].revents && hear_signal(tracer)))
            break;
    }
    close(tracer->socket);
    if (pause < 0)
        return pause;
    recorder_drain(recorder, problem);
    usleep(LAST_RECORDS_MICROSECONDS);
    return recorder_drain(recorder, problem);
}

/* Returns the system's exit status. */
static int await_system(const struct tracer *tracer, bool end_it)
{
    if (!tracer->supervisor)
        return 0;
    if (end_it)
        kill(tracer->supervisor, SIGTERM);
    int status = 0;
    while (waitpid(tracer->supervisor, &status, WNOHANG) == 0)
        if (poll(&(struct pollfd){.fd = tracer->signals, .events = POLLIN}, 1, 1) > 0)
            hear_signal(tracer);
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    return end_it && WTERMSIG(status) == SIGTERM ? 0 : 128 + WTERMSIG(status);
}

static const struct tracer *exporting;

static void abandon_export(int number)
{
    discard_output(exporting);
    _exit(128 + number);
}

static bool export(struct tracer *tracer, struct recording *recording)
{
    while (read(tracer->signals, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo)) > 0)
        continue;
    exporting = tracer;
    sigset_t signals;
    sigemptyset(&signals);
    for (const int *number = (const int[]){SIGINT, SIGTERM, 0}; *number; number++) {
        signal(*number, abandon_export);
        sigaddset(&signals, *number);
    }
    sigprocmask(SIG_UNBLOCK, &signals, NULL);

    if (!tracer->file && !open_output(tracer))
        return false;
    trace_report_begin(recording->written);
    json_t *summary = export_trace(recording, tracer->file, trace_report_progress);
    if (!summary || fclose(tracer->file) != 0 ||
        (*tracer->temporary && rename(tracer->temporary, tracer->target) != 0)) {
        cli_fail("cannot write %s: %s", tracer->path, strerror(errno));
        json_decref(summary);
        return false;
    }
    setlocale(LC_CTYPE, "");
    trace_report(summary, tracer->path, *tracer->temporary ? stdout : stderr);
    json_decref(summary);
    return true;
}

static int trace(struct tracer *tracer)
{
    tracer->signals = take_signals();
    int descriptors[2 + YOKE_CORES_MAX];
    struct yoke_packet reply = {.descriptors = descriptors, .descriptor_count = 2 + YOKE_CORES_MAX};
    struct yoke_cause cause;
    int tracing = yoke_protocol_await(tracer->socket, &reply, REMOTE_PATIENCE_SECONDS, &cause);
    /* A supervisor of our own has said why it did not start. */
    if (tracing < 0 && !(tracer->supervisor && tracing == YOKE_ERROR_PEER_GONE))
        cli_fail("%s", cause.text);
    struct problem problem;
    struct recorder *recorder = NULL;
    if (tracing >= 0) {
        struct trace_link link = {descriptors[0],    descriptors[1],
                                  descriptors + 2,   (uint32_t)reply.descriptor_count - 2,
                                  (uint32_t)tracing, tracer->asked_at};
        recorder = recorder_open(&link, tracer->supervisor != 0, tracer->folder, &problem);
        if (!recorder)
            cli_fail("%s", problem.text);
    }
    if (!recorder) {
        await_system(tracer, true);
        return CLI_FAILURE;
    }
    if (!tracer->supervisor)
        fprintf(stderr, "yoke: recording%s\n", tracer->seconds > 0 ? "" : "; Ctrl-C ends it");
    bool is_due = false;
    bool is_whole = record(tracer, recorder, &is_due, &problem) >= 0;
    if (!is_whole)
        cli_fail("%s; the trace ends here", problem.text);
    struct recording *recording = recorder_finish(recorder);
    int status = await_system(tracer, is_due);
    /* A system that never ran is no reason to replace an earlier trace. */
    if (status == 0 || recording_has_cores(recording))
        is_whole &= export(tracer, recording);
    recorder_close(recorder);
    return status || is_whole ? status : CLI_FAILURE;
}

int command_trace(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"output", 'o', "FILE", 0, "Where the timeline goes (default: trace.json)", 0},
        {"duration", 'd', "SECONDS", 0, "Stop after this long, and end a system that was started here", 0},
        {"timing", KEY_TIMING, NULL, 0, "As for `yoke run`", 0},
        {0},
    };
    struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "[-- ARGS]",
        .doc = "Records what all cores do on one timeline, for Perfetto, and prints the queues' latencies.\v"
               "A running system is recorded until Ctrl-C, and runs on. Any other is run as by `yoke run`.",
        .children = cli_file_option};
    static struct tracer tracer = {.path = "trace.json"};
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &tracer);
    serve_fill_standard_streams();
    if (!try_output(&tracer))
        return CLI_FAILURE;
    int status = reach_system(&tracer) ? trace(&tracer) : CLI_FAILURE;
    discard_output(&tracer);
    return status;
}
