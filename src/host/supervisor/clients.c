/* Connections to the supervisor, and the processes among them that are members. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/pidfd.h>
#include <unistd.h>

#include "host/supervisor/internal.h"

enum {
    BIND_ATTEMPTS = 1000,
    BIND_PAUSE_MICROSECONDS = 1000,
    PING_SECONDS = 2,
    SILENT_CLIENTS_MAX = 256,
    ACCEPT_PAUSE_MILLISECONDS = 100,
    CONGESTION_PAUSE_MILLISECONDS = 1,
};

static void forget_request(struct client *client)
{
    free(client->request.data);
    client->request.data = NULL;
    client->parked = false;
}

void clients_leave(struct client *client)
{
    uint64_t halts = client->member >= 0 ? directory_leave(client->member) : 0;
    bool was_member = client->member >= 0;
    client->member = -1;
    if (was_member && client->core->status.state != YOKE_CORE_RUNNING &&
        clients_count_members(client->supervisor, client->core, false) == 0)
        core_announce(client->core, false);
    watch_close(client->supervisor, &client->process_watch);
    for (int id = 0; id < client->supervisor->system->core_count; id++) {
        struct core *core = &client->supervisor->cores[id];
        struct problem problem;
        if (halts >> id & 1 && core->status.state == YOKE_CORE_RUNNING && core_halt(core, &problem) < 0)
            core_stop(core);
    }
}

static void drop(void *owner)
{
    struct client *client = owner;
    struct supervisor *supervisor = client->supervisor;
    if (client->traces)
        directory_stop_trace();
    clients_leave(client);
    if (client->socket_watch.descriptor == supervisor->options.founder)
        supervisor->options.founder = -1;
    watch_close(supervisor, &client->socket_watch);
    TAILQ_REMOVE(&supervisor->clients, client, others);
    forget_request(client);
    free(client);
}

static void note_mapping(void *found, uint64_t offset, uint64_t address)
{
    (void)offset;
    (void)address;
    *(bool *)found = true;
}

/* In doubt, it does. */
static bool maps_our_memory(pid_t process)
{
    bool found = false;
    return !process_find_mappings(process, directory_link()->memory, note_mapping, &found) || found;
}

/* A member's socket closes when it ends or execs, but also if the program closes descriptors that it does not
 * know. So it stays a member as long as it can touch the memory. */
static void hang_up(struct client *client)
{
    if (client->member < 0 || !maps_our_memory(client->process)) {
        drop(client);
        return;
    }
    forget_request(client);
    watch_close(client->supervisor, &client->socket_watch);
    client->socket_watch.descriptor = -1;
}

static void answer(struct client *client)
{
    enum answer outcome = requests_answer(client);
    if (outcome == ANSWER_REFUSED)
        hang_up(client);
    else if (outcome == ANSWER_LATER)
        client->parked = true;
    else
        forget_request(client);
}

/* A process that closed its socket, and later exec'd, gave no sign of that. */
static void forget_earlier_program(const struct client *newcomer)
{
    for (struct client *client = TAILQ_FIRST(&newcomer->supervisor->clients), *next; client; client = next) {
        next = TAILQ_NEXT(client, others);
        if (client->process == newcomer->process && client->member >= 0 && !client->socket_watch.ready &&
            !maps_our_memory(client->process))
            drop(client);
    }
}

static void receive(void *owner)
{
    struct client *client = owner;
    struct yoke_packet packet = {.data = client->supervisor->buffer, .data_size = YOKE_PROTOCOL_DATA_MAX};
    bool received = yoke_protocol_receive(client->socket_watch.descriptor, &packet);
    if (!received && errno == EAGAIN)
        return;
    char *data = received && !client->parked ? calloc(packet.data_size + 1, 1) : NULL;
    if (!data) {
        hang_up(client);
        return;
    }
    if (packet.header.kind == YOKE_REQUEST_JOIN)
        forget_earlier_program(client);
    client->silent = false;
    client->request = packet;
    client->request.data = memcpy(data, packet.data, packet.data_size);
    answer(client);
}

static void limit_silent_clients(struct supervisor *supervisor)
{
    struct client *oldest = NULL;
    int count = 0;
    for (struct client *client = TAILQ_FIRST(&supervisor->clients); client;
         client = TAILQ_NEXT(client, others))
        if (client->silent && count++ == 0)
            oldest = client;
    if (count >= SILENT_CLIENTS_MAX)
        drop(oldest);
}

bool clients_add(struct supervisor *supervisor, int socket)
{
    pid_t process = yoke_protocol_peer(socket);
    struct client *client = process < 0 ? NULL : malloc(sizeof *client);
    if (!client)
        return false;
    *client = (struct client){.supervisor = supervisor, .process = process, .silent = true, .member = -1};
    if (!watch_add(supervisor, &client->socket_watch, socket, receive, client)) {
        free(client);
        return false;
    }
    limit_silent_clients(supervisor);
    TAILQ_INSERT_TAIL(&supervisor->clients, client, others);
    return true;
}

void clients_hear_founder(struct supervisor *supervisor)
{
    if (supervisor->options.founder >= 0)
        receive(TAILQ_FIRST(&supervisor->clients));
}

static void accept_client(void *owner)
{
    struct supervisor *supervisor = owner;
    int socket = accept4(supervisor->listener_watch.descriptor, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (socket >= 0 && !clients_add(supervisor, socket))
        close(socket);
    if (socket < 0 && errno != EAGAIN && errno != ECONNABORTED) {
        watch_pause(supervisor, &supervisor->listener_watch, true);
        supervisor->listen_again_at = yoke_after_ms(ACCEPT_PAUSE_MILLISECONDS);
    }
}

/* Returns 0 if the address's holder is just starting or ending. */
static int challenge_holder(const struct supervisor *supervisor, const struct yoke_address *address,
                            struct problem *problem)
{
    struct yoke_cause cause;
    struct yoke_packet request = {.header.kind = YOKE_REQUEST_PING}, reply = {0};
    int socket = yoke_protocol_connect(address, &cause);
    int result = socket < 0 ? socket : yoke_protocol_ask(socket, &request, &reply, PING_SECONDS, &cause);
    if (socket >= 0)
        close(socket);
    if (result == YOKE_ERROR_NOT_FOUND || result == YOKE_ERROR_PEER_GONE)
        return 0;
    if (result < 0)
        return problem_set(problem, YOKE_ERROR_EXISTS, "%s is already running, and %s",
                           supervisor->system_name, cause.text);
    return problem_set(problem, YOKE_ERROR_EXISTS, "%s is already running (process %d); `yoke down` ends it",
                       supervisor->system_name, reply.header.supervisor);
}

static int bind_address(const struct supervisor *supervisor, int listener, struct problem *problem)
{
    struct yoke_address address;
    yoke_protocol_address(supervisor->system_name, &address);
    for (int attempt = 0; bind(listener, (const struct sockaddr *)&address.name, address.size) != 0;
         attempt++) {
        if (errno != EADDRINUSE || attempt == BIND_ATTEMPTS)
            return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot bind the socket @%s: %s",
                               address.name.sun_path + 1, strerror(errno));
        int result = challenge_holder(supervisor, &address, problem);
        if (result != 0)
            return result;
        usleep(BIND_PAUSE_MICROSECONDS);
    }
    return 0;
}

int clients_listen(struct supervisor *supervisor, struct problem *problem)
{
    int listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (listener < 0)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot make a socket: %s", strerror(errno));
    int result = bind_address(supervisor, listener, problem);
    if (result == 0 &&
        (listen(listener, SOMAXCONN) != 0 ||
         !watch_add(supervisor, &supervisor->listener_watch, listener, accept_client, supervisor)))
        result = problem_set(problem, YOKE_ERROR_SYSTEM, "cannot listen: %s", strerror(errno));
    if (result != 0)
        close(listener);
    return result;
}

int clients_join(struct client *client, struct core *core, struct problem *problem)
{
    int process = pidfd_open(client->process, 0);
    if (process < 0 || !watch_add(client->supervisor, &client->process_watch, process, drop, client)) {
        problem_set(problem, 0, "the supervisor cannot watch this process: %s", strerror(errno));
        if (process >= 0)
            close(process);
        return YOKE_ERROR_SYSTEM;
    }
    int member = directory_join(core->id, client->process, problem);
    if (member < 0) {
        clients_leave(client);
        return member;
    }
    pid_t leader = core->boot.child.process;
    client->member = member;
    client->core = core;
    core_announce(core, true);
    client->part_of_boot = leader && (client->process == leader || getpgid(client->process) == leader);
    return member;
}

static bool is_member_of(const struct client *client, const struct core *core, bool of_boot_only)
{
    return client->member >= 0 && client->core == core && (client->part_of_boot || !of_boot_only);
}

int clients_count_members(const struct supervisor *supervisor, const struct core *core, bool of_boot_only)
{
    int count = 0;
    for (struct client *client = TAILQ_FIRST(&supervisor->clients); client;
         client = TAILQ_NEXT(client, others))
        count += is_member_of(client, core, of_boot_only);
    return count;
}

void clients_kill_members_of_boot(const struct core *core)
{
    for (struct client *client = TAILQ_FIRST(&core->supervisor->clients); client;
         client = TAILQ_NEXT(client, others))
        if (is_member_of(client, core, true))
            pidfd_send_signal(client->process_watch.descriptor, SIGKILL, NULL, 0);
}

yoke_time clients_step(struct supervisor *supervisor)
{
    for (struct client *client = TAILQ_FIRST(&supervisor->clients), *next; client; client = next) {
        next = TAILQ_NEXT(client, others);
        if (client->parked)
            answer(client);
    }
    if (supervisor->listen_again_at <= yoke_now()) {
        watch_pause(supervisor, &supervisor->listener_watch, false);
        supervisor->listen_again_at = YOKE_FOREVER;
    }
    for (struct client *client = TAILQ_FIRST(&supervisor->clients); client;
         client = TAILQ_NEXT(client, others))
        /* The analyzer cannot follow TAILQ_REMOVE back to the list's head. */
        if (client->parked && client->congested) /* NOLINT(clang-analyzer-unix.Malloc) */
            return yoke_after_ms(CONGESTION_PAUSE_MILLISECONDS);
    return supervisor->listen_again_at;
}

void clients_close(struct supervisor *supervisor)
{
    for (struct client *client = TAILQ_FIRST(&supervisor->clients), *next; client; client = next) {
        next = TAILQ_NEXT(client, others);
        if (client->follows)
            requests_send_last_lines(client);
        /* A member that outlives us keeps what it holds: it may still be using it. */
        client->member = -1;
        drop(client);
    }
}
