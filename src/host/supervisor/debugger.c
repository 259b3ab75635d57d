/* `yoke run --gdb`: holds one core at each start, and joins a debugger on a private socket to the core's
 * stub. That is the driver's own if it has one, and for a process a gdbserver of ours. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/supervisor/internal.h"

enum {
    LAST_WORDS_MILLISECONDS = 1000, /* for gdbserver to tell how the program ended */
    SETTLE_MILLISECONDS = 100,
    SEND_SECONDS = 5,
};

struct debugger {
    struct core *core;
    char folder[sizeof(struct sockaddr_un)];
    struct sockaddr_un address;
    struct watch listener, client, stub;
    int server;     /* gdbserver's process, as a descriptor; or -1 */
    bool has_start; /* the boot has been started, and so may be debugged */
    bool is_held;   /* no debugger has come for this boot */
};

static bool is_process(const struct debugger *debugger)
{
    return debugger->core->driver == &driver_native;
}

static void end_server(struct debugger *debugger)
{
    if (debugger->server < 0)
        return;
    pidfd_send_signal(debugger->server, SIGKILL, NULL, 0);
    waitid(P_PIDFD, (id_t)debugger->server, &(siginfo_t){0}, WEXITED);
    close(debugger->server);
    debugger->server = -1;
}

/* A gdbserver whose debugger has gone takes out its breakpoints, lets the process go, and ends. */
static void hang_up(struct debugger *debugger)
{
    struct supervisor *supervisor = debugger->core->supervisor;
    watch_close(supervisor, &debugger->client);
    watch_close(supervisor, &debugger->stub);
    if (debugger->server >= 0)
        poll(&(struct pollfd){.fd = debugger->server, .events = POLLIN}, 1, LAST_WORDS_MILLISECONDS);
    end_server(debugger);
}

static bool pass(const struct watch *from, const struct watch *to)
{
    char bytes[16384];
    ssize_t size = recv(from->descriptor, bytes, sizeof bytes, MSG_DONTWAIT);
    return size > 0 ? send(to->descriptor, bytes, (size_t)size, MSG_NOSIGNAL) == size
                    : size < 0 && errno == EAGAIN;
}

static void hear_client(void *owner)
{
    struct debugger *debugger = owner;
    if (!debugger->stub.ready || !pass(&debugger->client, &debugger->stub))
        hang_up(debugger);
}

static void hear_stub(void *owner)
{
    struct debugger *debugger = owner;
    if (!pass(&debugger->stub, &debugger->client)) {
        /* An emulator has ended, and the debugger is told how once that is known. */
        if (is_process(debugger))
            hang_up(debugger);
        else
            watch_close(debugger->core->supervisor, &debugger->stub);
    } else if (debugger->is_held) {
        /* Once gdbserver speaks it has the process, and Linux must forget the stop that held it until then.
         */
        if (is_process(debugger))
            kill(debugger->core->boot.child.process, SIGCONT);
        debugger->is_held = false;
    }
}

/* Returns a socket to it, or -1. */
static int start_server(struct debugger *debugger)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &debugger->core->supervisor->signals_before);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    char process[16];
    snprintf(process, sizeof process, "%d", debugger->core->boot.child.process);
    pid_t server;
    errno = posix_spawnp(&server, "gdbserver", &actions, &attributes,
                         (char *[]){"gdbserver", "--once", "--attach", "-", process, NULL}, environ);
    debugger->server = errno ? -1 : pidfd_open(server, 0);
    int error = errno;
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    close(ends[1]);
    if (debugger->server >= 0)
        return ends[0];
    close(ends[0]);
    errno = error;
    return -1;
}

/* A debugger expects a core that is halted, and a stub that has nothing left to say to an earlier one. */
static int borrow_stub(struct debugger *debugger)
{
    struct core *core = debugger->core;
    int stub = fcntl(core->driver->lend_stub(&core->boot), F_DUPFD_CLOEXEC, 0);
    if (stub < 0 || debugger->is_held)
        return stub;
    char stale[4096];
    static const char halt_and_attach[] =
        "\003$vAttach;1#37"; /* after a detach QEMU would crash without it */
    send(stub, halt_and_attach, sizeof halt_and_attach - 1, MSG_NOSIGNAL);
    poll(&(struct pollfd){.fd = stub, .events = POLLIN}, 1, SEND_SECONDS * 1000);
    while (poll(&(struct pollfd){.fd = stub, .events = POLLIN}, 1, SETTLE_MILLISECONDS) > 0 &&
           recv(stub, stale, sizeof stale, MSG_DONTWAIT) > 0)
        continue;
    return stub;
}

static bool watch_end(struct debugger *debugger, struct watch *watch, int socket, void (*ready)(void *))
{
    struct timeval patience = {.tv_sec = SEND_SECONDS};
    if (socket >= 0 && setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
        watch_add(debugger->core->supervisor, watch, socket, ready, debugger))
        return true;
    output_remark(debugger->core, "cannot connect the debugger to core %s: %s",
                  debugger->core->settings->name, strerror(errno));
    if (socket >= 0)
        close(socket);
    return false;
}

static void accept_debugger(void *owner)
{
    struct debugger *debugger = owner;
    struct core *core = debugger->core;
    int client = accept4(debugger->listener.descriptor, NULL, NULL, SOCK_CLOEXEC);
    if (client < 0)
        return;
    if (yoke_protocol_peer(client) < 0 || debugger->client.ready || !debugger->has_start) {
        output_remark(core, "a debugger was turned away: core %s %s", core->settings->name,
                      debugger->client.ready ? "has one already"
                      : debugger->has_start  ? "is another user's"
                                             : "is not running");
        close(client);
    } else if (!watch_end(debugger, &debugger->client, client, hear_client) ||
               !watch_end(debugger, &debugger->stub,
                          is_process(debugger) ? start_server(debugger) : borrow_stub(debugger), hear_stub)) {
        hang_up(debugger);
    }
}

/* The folder is the user's alone. Its name is fit to paste into a command. */
static bool listen_privately(struct debugger *debugger)
{
    snprintf(debugger->folder, sizeof debugger->folder, "%s/yoke-gdb-XXXXXX", P_tmpdir);
    if (!mkdtemp(debugger->folder)) {
        debugger->folder[0] = '\0';
        return false;
    }
    debugger->address.sun_family = AF_UNIX;
    snprintf(debugger->address.sun_path, sizeof debugger->address.sun_path, "%.90s/socket", debugger->folder);
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener >= 0 &&
        bind(listener, (struct sockaddr *)&debugger->address, sizeof debugger->address) == 0 &&
        listen(listener, 1) == 0 &&
        watch_add(debugger->core->supervisor, &debugger->listener, listener, accept_debugger, debugger))
        return true;
    int error = errno;
    if (listener >= 0)
        close(listener);
    errno = error;
    return false;
}

int debugger_open(struct core *core, struct problem *problem)
{
    if (core->driver != &driver_native && !core->driver->lend_stub)
        return problem_set(problem, YOKE_ERROR_UNSUPPORTED,
                           "core %s is on a board; debug it with that board's probe", core->settings->name);
    if (core->driver == &driver_native && !child_is_on_path("gdbserver"))
        return problem_set(problem, YOKE_ERROR_SYSTEM,
                           "--gdb needs gdbserver for a native core; install the package gdbserver");
    core->debugger = malloc(sizeof *core->debugger);
    if (core->debugger)
        *core->debugger = (struct debugger){.core = core, .server = -1};
    if (core->debugger && listen_privately(core->debugger))
        return 0;
    return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot make a socket for the debugger in %s: %s",
                       P_tmpdir, strerror(errno));
}

/* For a shell. */
static void write_quoted(FILE *file, const char *text)
{
    putc('\'', file);
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\'", file);
        putc(*text, file);
    }
    putc('\'', file);
}

/* Linux tells a debugger of a process's fault or abort. Firmware would report it and end, unless stopped
 * first. */
static void write_breakpoints(FILE *file, const struct image *image)
{
    static const char *const endings[] = {"yoke_fault", "abort"};
    uint64_t address;
    for (size_t index = 0; index < sizeof endings / sizeof *endings; index++) {
        if (image_symbol(image, endings[index], &address))
            fprintf(file, "-ex 'break *0x%" PRIx64 "' ",
                    address & ~UINT64_C(1)); /* without Arm's Thumb bit */
    }
}

int debugger_hold(struct core *core, struct problem *problem)
{
    struct debugger *debugger = core->debugger;
    int result = is_process(debugger) ? child_leave_stopped(&core->boot.child, problem) : 0;
    if (result != 0)
        return result;
    debugger->has_start = debugger->is_held = true;
    char program[sizeof(struct problem)] = "";
    FILE *text = fmemopen(program, sizeof program - 1, "w");
    if (text) {
        if (!is_process(debugger))
            write_breakpoints(text, core->image);
        write_quoted(text, core->image->path);
        fclose(text);
    }
    output_remark(core, "core %s waits for a debugger: %s -ex 'target remote %s' %s", core->settings->name,
                  is_process(debugger) ? "gdb" : "gdb-multiarch", debugger->address.sun_path, program);
    return 0;
}

void debugger_drop_process(struct core *core)
{
    if (core->debugger)
        end_server(core->debugger);
}

void debugger_hear_last_words(struct core *core)
{
    struct debugger *debugger = core->debugger;
    yoke_time deadline = yoke_after_ms(LAST_WORDS_MILLISECONDS);
    while (debugger && debugger->server >= 0 && yoke_now() < deadline) {
        struct pollfd ends[] = {{.fd = debugger->stub.descriptor, .events = POLLIN},
                                {.fd = debugger->client.descriptor, .events = POLLIN}};
        if (poll(ends, 2, SETTLE_MILLISECONDS) > 0)
            (ends[0].revents ? hear_stub : hear_client)(debugger);
    }
    debugger_drop_process(core);
}

void debugger_end_boot(struct core *core)
{
    struct debugger *debugger = core->debugger;
    if (!debugger)
        return;
    if (debugger->client.ready && !is_process(debugger)) {
        /* The emulator knows nothing of the program's end. This packet of GDB's protocol tells it. */
        char text[4], packet[8];
        snprintf(text, sizeof text, "W%02x", (uint8_t)core->boot.exit_status);
        snprintf(packet, sizeof packet, "$%s#%02x", text, (uint8_t)(text[0] + text[1] + text[2]));
        if (send(debugger->client.descriptor, packet, strlen(packet), MSG_NOSIGNAL) > 0)
            poll(&(struct pollfd){.fd = debugger->client.descriptor, .events = POLLRDHUP}, 1,
                 LAST_WORDS_MILLISECONDS);
    }
    hang_up(debugger);
    debugger->has_start = false;
}

void debugger_close(struct core *core)
{
    struct debugger *debugger = core->debugger;
    if (!debugger)
        return;
    watch_close(core->supervisor, &debugger->listener);
    if (*debugger->folder) {
        unlink(debugger->address.sun_path);
        rmdir(debugger->folder);
    }
    free(debugger);
    core->debugger = NULL;
}
