/* Answers the requests of port/linux/protocol.h. One that has to wait is simply tried again after each event.
 */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/supervisor/internal.h"

enum {
    LATER = INT_MIN
};

struct exchange {
    struct supervisor *supervisor;
    struct client *client;
    const struct yoke_packet *request;
    struct core *core;
    struct yoke_packet reply;
    int descriptors[YOKE_PROTOCOL_DESCRIPTORS_MAX];
    FILE *document; /* for an answer of any length */
    struct problem problem;
};

static int ping(struct exchange *exchange)
{
    (void)exchange;
    return 0;
}

static int join(struct exchange *exchange)
{
    const struct system_core *settings = exchange->core->settings;
    struct client *client = exchange->client;
    if (client->member >= 0 && !client->congested)
        return problem_set(&exchange->problem, YOKE_ERROR_STATE, "this connection has joined already");
    if (settings->target != TARGET_NATIVE)
        return problem_set(&exchange->problem, YOKE_ERROR_NOT_FOUND,
                           "a process can only join a native core, and its target is %s",
                           target_name(settings->target));
    const struct yoke_link *link = directory_link();
    exchange->descriptors[0] = link->memory;
    memcpy(exchange->descriptors + 1, link->doorbells, link->members * sizeof(int));
    exchange->reply.descriptor_count = 1 + link->members;
    exchange->reply.header.value = link->members;
    return client->member >= 0 ? client->member : clients_join(client, exchange->core, &exchange->problem);
}

static int leave(struct exchange *exchange)
{
    clients_leave(exchange->client);
    return 0;
}

static int stop(struct exchange *exchange)
{
    core_stop(exchange->core);
    return exchange->core->image ? LATER : 0;
}

static int refuse_running(struct exchange *exchange)
{
    return problem_set(&exchange->problem, YOKE_ERROR_STATE, "it is running already");
}

static int load(struct exchange *exchange)
{
    struct core *core = exchange->core;
    char *text = exchange->request->data;
    const char *end = text + exchange->request->data_size, *program = *text ? text : NULL;
    if (core->status.state == YOKE_CORE_RUNNING)
        return refuse_running(exchange);
    if (core->image) {
        int result = core_check(core, program, &exchange->problem);
        return result == 0 ? stop(exchange) : result;
    }
    char **arguments = calloc(exchange->request->data_size + 1, sizeof *arguments);
    if (!arguments)
        return problem_set(&exchange->problem, YOKE_ERROR_SYSTEM, "out of memory");
    size_t count = 0;
    for (char *word = text + strlen(text) + 1; word < end; word += strlen(word) + 1)
        arguments[count++] = word;
    int result = core_load(core, program, exchange->request->header.value ? arguments : NULL, true,
                           &exchange->problem);
    free(arguments);
    return result;
}

static int start(struct exchange *exchange)
{
    if (exchange->core->status.state == YOKE_CORE_RUNNING)
        return refuse_running(exchange);
    exchange->core->quick_failures = 0;
    return core_start(exchange->core, &exchange->problem);
}

static int restart(struct exchange *exchange)
{
    struct core *core = exchange->core;
    if (!core->image)
        return start(exchange);
    /* A core that could not come back is better left running. */
    int result = core_check(core, core->command[0], &exchange->problem);
    return result == 0 ? stop(exchange) : result;
}

static int describe(struct exchange *exchange)
{
    exchange->reply.data = &exchange->core->status;
    exchange->reply.data_size = sizeof exchange->core->status;
    return 0;
}

static int symbol(struct exchange *exchange)
{
    struct core *core = exchange->core;
    const char *name = exchange->request->data;
    uint64_t address, bias = 0;
    if (!image_symbol(core->image, name, &address))
        return problem_set(&exchange->problem, YOKE_ERROR_NOT_FOUND, "%s has no symbol '%s'",
                           core->image->path, name);
    int result = core->driver->bias ? core->driver->bias(&core->boot, &bias, &exchange->problem) : 0;
    exchange->reply.header.value = address + bias;
    return result;
}

static int read_memory(struct exchange *exchange)
{
    const struct yoke_header *header = &exchange->request->header;
    if (header->size > sizeof exchange->supervisor->buffer)
        return problem_set(&exchange->problem, YOKE_ERROR_TOO_BIG, "too many bytes for one request");
    exchange->reply.data = exchange->supervisor->buffer;
    exchange->reply.data_size = header->size;
    struct core *core = exchange->core;
    return header->size == 0 ? 0
                             : core->driver->read(&core->boot, header->value, exchange->reply.data,
                                                  header->size, &exchange->problem);
}

static int write_memory(struct exchange *exchange)
{
    const struct yoke_packet *request = exchange->request;
    struct core *core = exchange->core;
    return request->data_size == 0 ? 0
                                   : core->driver->write(&core->boot, request->header.value, request->data,
                                                         request->data_size, &exchange->problem);
}

static int cannot_write_document(struct exchange *exchange)
{
    return problem_set(&exchange->problem, YOKE_ERROR_SYSTEM, "the supervisor cannot write its answer: %s",
                       strerror(errno));
}

static bool open_document(struct exchange *exchange)
{
    int file = memfd_create("yoke-answer", MFD_CLOEXEC);
    exchange->document = file < 0 ? NULL : fdopen(file, "w");
    if (file >= 0 && !exchange->document)
        close(file);
    exchange->descriptors[0] = file;
    exchange->reply.descriptor_count = 1;
    return exchange->document;
}

static bool finish_document(struct exchange *exchange)
{
    return !ferror(exchange->document) && fseek(exchange->document, 0, SEEK_SET) == 0;
}

static int status(struct exchange *exchange)
{
    json_t *report = status_report(exchange->supervisor);
    bool written = report && open_document(exchange) && json_dumpf(report, exchange->document, 0) == 0;
    json_decref(report);
    return written && finish_document(exchange) ? 0 : cannot_write_document(exchange);
}

static int show_log(struct exchange *exchange)
{
    const struct log *log = exchange->supervisor->log;
    const struct yoke_header *header = &exchange->request->header;
    int core = exchange->core ? exchange->core->id : -1;
    exchange->reply.header.value = log_latest(log, core);
    if (header->kind == YOKE_REQUEST_FOLLOW && exchange->reply.header.value <= header->value)
        return LATER;
    if (!open_document(exchange))
        return cannot_write_document(exchange);
    bool complete = log_write(log, core, header->value, exchange->document);
    return finish_document(exchange) ? !complete : cannot_write_document(exchange);
}

static int down(struct exchange *exchange)
{
    ending_interrupt(exchange->supervisor, SIGTERM, false);
    return 0;
}

enum need {
    NEEDS_CORE = 1,
    NEEDS_SETTLED = 2, /* waits while the core is ending */
    NEEDS_BOOT = 4,
    NEEDS_FUTURE = 8, /* is refused once the system is stopping */
};

static const struct handler {
    int (*run)(struct exchange *exchange);
    unsigned needs;
} handlers[YOKE_REQUEST_KINDS] = {
    [YOKE_REQUEST_PING] = {ping, NEEDS_FUTURE},
    [YOKE_REQUEST_JOIN] = {join, NEEDS_CORE | NEEDS_FUTURE},
    [YOKE_REQUEST_LEAVE] = {leave, 0},
    [YOKE_REQUEST_LOAD] = {load, NEEDS_CORE | NEEDS_SETTLED | NEEDS_FUTURE},
    [YOKE_REQUEST_START] = {start, NEEDS_CORE | NEEDS_SETTLED | NEEDS_FUTURE},
    [YOKE_REQUEST_STOP] = {stop, NEEDS_CORE | NEEDS_SETTLED},
    [YOKE_REQUEST_RESTART] = {restart, NEEDS_CORE | NEEDS_SETTLED | NEEDS_FUTURE},
    [YOKE_REQUEST_DESCRIBE] = {describe, NEEDS_CORE},
    [YOKE_REQUEST_SYMBOL] = {symbol, NEEDS_CORE | NEEDS_SETTLED | NEEDS_BOOT},
    [YOKE_REQUEST_READ] = {read_memory, NEEDS_CORE | NEEDS_SETTLED | NEEDS_BOOT},
    [YOKE_REQUEST_WRITE] = {write_memory, NEEDS_CORE | NEEDS_SETTLED | NEEDS_BOOT},
    [YOKE_REQUEST_STATUS] = {status, 0},
    [YOKE_REQUEST_LOG] = {show_log, 0},
    [YOKE_REQUEST_FOLLOW] = {show_log, 0},
    [YOKE_REQUEST_DOWN] = {down, 0},
};

static int find_core(struct exchange *exchange)
{
    const struct system *system = exchange->supervisor->system;
    int id = exchange->request->header.core;
    if (id == YOKE_PROTOCOL_BY_NAME) {
        const char *name = exchange->request->data;
        id = system_find_core(system, name);
        if (id < 0) {
            return problem_set(&exchange->problem, YOKE_ERROR_NOT_FOUND,
                               "the system has no core '%s'; did you mean '%s'?", name,
                               system_nearest_core(system, name));
        }
    }
    if (id < 0 || id >= system->core_count)
        return problem_set(&exchange->problem, YOKE_ERROR_ARGUMENT, "there is no core %d", id);
    exchange->core = &exchange->supervisor->cores[id];
    return 0;
}

static int run_handler(struct exchange *exchange, const struct handler *handler)
{
    const struct core *core = exchange->core;
    if (core && handler->needs & NEEDS_SETTLED && core_is_ending(core))
        return LATER;
    if (core && handler->needs & NEEDS_BOOT && !core->image)
        return problem_set(&exchange->problem, YOKE_ERROR_STATE, "nothing is loaded");
    return handler->run(exchange);
}

static int handle(struct exchange *exchange)
{
    const struct yoke_header *header = &exchange->request->header;
    if (header->version != YOKE_PROTOCOL_VERSION || header->kind >= YOKE_REQUEST_KINDS)
        return problem_set(&exchange->problem, YOKE_ERROR_VERSION, "the request is of another wire version");
    const struct handler *handler = &handlers[header->kind];
    if (handler->needs & NEEDS_FUTURE && exchange->supervisor->phase == PHASE_STOPPING)
        return problem_set(&exchange->problem, YOKE_ERROR_PEER_GONE, "the system is ending");
    int result =
        handler->needs & NEEDS_CORE || header->core == YOKE_PROTOCOL_BY_NAME ? find_core(exchange) : 0;
    if (result == 0)
        result = run_handler(exchange, handler);
    if (result < 0 && result != LATER && exchange->core) {
        struct problem cause = exchange->problem;
        problem_set(&exchange->problem, 0, "core %s: %s", exchange->core->settings->name, cause.text);
    }
    return result;
}

enum answer requests_answer(struct client *client)
{
    struct exchange exchange = {
        .supervisor = client->supervisor, .client = client, .request = &client->request};
    exchange.reply.descriptors = exchange.descriptors;
    int result = handle(&exchange);
    if (result == LATER)
        return ANSWER_LATER;
    if (result < 0)
        exchange.reply =
            (struct yoke_packet){.data = exchange.problem.text, .data_size = strlen(exchange.problem.text)};
    exchange.reply.header.result = result;
    exchange.reply.header.supervisor = getpid();
    bool sent = yoke_protocol_send(client->socket_watch.descriptor, &exchange.reply);
    /* A user may have only so many descriptors in transit, which a dozen joins at once can exceed. */
    client->congested = !sent && errno == ETOOMANYREFS;
    if (exchange.document)
        fclose(exchange.document);
    uint32_t kind = client->request.header.kind;
    if (sent && result >= 0 && client->member < 0 &&
        (kind == YOKE_REQUEST_LOG || kind == YOKE_REQUEST_FOLLOW)) {
        client->follows = true;
        client->core = exchange.core;
        client->last_line = exchange.reply.header.value;
    }
    return sent ? ANSWER_SENT : client->congested ? ANSWER_LATER : ANSWER_REFUSED;
}

/* Answers the request that a follower of the log would be too late with. */
void requests_send_last_lines(struct client *client)
{
    struct yoke_packet pending = client->request;
    client->request = (struct yoke_packet){
        .header = {.version = YOKE_PROTOCOL_VERSION,
                   .kind = YOKE_REQUEST_FOLLOW,
                   .core = client->core ? YOKE_PROTOCOL_BY_NAME : 0,
                   .value = client->last_line},
        .data = client->core ? (char *)client->core->settings->name : NULL,
    };
    requests_answer(client);
    client->request = pending;
}
