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
    const struct image *image; /* the core's, and its bias, for a handler that needs them */
    uint64_t bias;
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
    if (link->has_device)
        exchange->descriptors[exchange->reply.descriptor_count++] = link->device;
    exchange->reply.header.value = link->members;
    return client->member >= 0 ? client->member : clients_join(client, exchange->core, &exchange->problem);
}

static int leave(struct exchange *exchange)
{
    if (exchange->client->member >= 0)
        directory_note_detach(exchange->client->member);
    clients_leave(exchange->client);
    return 0;
}

static int stop(struct exchange *exchange)
{
    core_stop(exchange->core);
    return exchange->core->image ? LATER : 0;
}

static int halt(struct exchange *exchange)
{
    int result = core_halt(exchange->core, &exchange->problem);
    return result == 0 && exchange->core->image ? LATER : result;
}

static int claim(struct exchange *exchange)
{
    struct core *core = exchange->core;
    uint64_t mode = exchange->request->header.value;
    if (mode > YOKE_BOOT_NONE)
        return problem_set(&exchange->problem, YOKE_ERROR_ARGUMENT, "there is no such boot mode");
    if (core->status.claims == INT_MAX)
        return problem_set(&exchange->problem, YOKE_ERROR_LIMIT, "it has too many claims");
    int result = core_keep_image(core, &exchange->problem);
    if (result != 0)
        return result;
    if (core->status.claims == 0) {
        core->status.boot_mode = (yoke_boot_mode)mode;
        core->claims_power = mode <= YOKE_BOOT_POWER_AND_START && !core->image;
    }
    return (int)++core->status.claims;
}

static int release(struct exchange *exchange)
{
    struct core *core = exchange->core;
    if (core->status.claims > 1)
        return (int)--core->status.claims;
    if (core->claims_power && stop(exchange) == LATER)
        return LATER;
    core_end_claims(core);
    return 0;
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
        int result = core_check(core, program, LOAD_HELD, &exchange->problem);
        if (result == 0)
            result = stop(exchange);
        if (result != 0)
            return result;
    }
    char **arguments = calloc(exchange->request->data_size + 1, sizeof *arguments);
    if (!arguments)
        return problem_set(&exchange->problem, YOKE_ERROR_SYSTEM, "out of memory");
    size_t count = 0;
    for (char *word = text + strlen(text) + 1; word < end; word += strlen(word) + 1)
        arguments[count++] = word;
    uint64_t words = exchange->request->header.value;
    int result =
        core_load(core, program, words == YOKE_LOAD_NO_WORDS ? NULL : arguments,
                  words == YOKE_LOAD_ARGV && count ? LOAD_HELD | LOAD_ARGV : LOAD_HELD, &exchange->problem);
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
    int result = core_check(core, core->command[0], 0, &exchange->problem);
    if (result == 0)
        result = stop(exchange);
    return result == 0 ? start(exchange) : result;
}

static int give(struct exchange *exchange, const void *answer, size_t size)
{
    exchange->reply.data = memcpy(exchange->supervisor->buffer, answer, size);
    exchange->reply.data_size = size;
    return 0;
}

static int describe(struct exchange *exchange)
{
    return give(exchange, &exchange->core->status, sizeof exchange->core->status);
}

static int device_folder(struct exchange *exchange)
{
    const struct core *core = exchange->core;
    const struct driver *driver = driver_for_target(core->settings->target);
    char folder[YOKE_FOLDER_BYTES] = "";
    int result = driver->device_folder ? driver->device_folder(core->supervisor->system, core->id, folder,
                                                               sizeof folder, &exchange->problem)
                                       : 0;
    return result < 0 ? result : give(exchange, folder, sizeof folder);
}

static int describe_image(struct exchange *exchange)
{
    const struct image *image = exchange->image;
    uint64_t bias = exchange->bias;
    yoke_image_info info = {image->entry + bias, image->start + bias, image->end + bias, bias};
    return give(exchange, &info, sizeof info);
}

static int not_found(struct exchange *exchange, const char *what)
{
    return problem_set(&exchange->problem, YOKE_ERROR_NOT_FOUND, "%s has no %s '%s'", exchange->image->path,
                       what, (const char *)exchange->request->data);
}

static int symbol(struct exchange *exchange)
{
    uint64_t address;
    if (!image_symbol(exchange->image, exchange->request->data, &address))
        return not_found(exchange, "symbol");
    address += exchange->bias;
    return give(exchange, &address, sizeof address);
}

static int describe_section(struct exchange *exchange)
{
    const struct image_section *section = image_section(exchange->image, exchange->request->data);
    if (!section)
        return not_found(exchange, "section");
    uint64_t bias = section->in_memory ? exchange->bias : 0;
    yoke_section_info info = {.address = section->address + bias,
                              .physical_address = section->physical_address + bias,
                              .size = section->size,
                              .number = (uint32_t)(section - exchange->image->sections) + 1,
                              .in_memory = section->in_memory};
    return give(exchange, &info, sizeof info);
}

static int reserve_reply(struct exchange *exchange)
{
    uint32_t size = exchange->request->header.size;
    if (size > sizeof exchange->supervisor->buffer)
        return problem_set(&exchange->problem, YOKE_ERROR_TOO_BIG, "too many bytes for one request");
    exchange->reply.data = memset(exchange->supervisor->buffer, 0, size);
    exchange->reply.data_size = size;
    return 0;
}

static int read_section(struct exchange *exchange)
{
    const struct yoke_packet *request = exchange->request;
    uint32_t number = 0;
    if (request->data_size == sizeof number)
        memcpy(&number, request->data, sizeof number);
    if (number == 0 || number > exchange->image->section_count)
        return problem_set(&exchange->problem, YOKE_ERROR_NOT_FOUND, "its image has no section %u", number);
    const struct image_section *section = &exchange->image->sections[number - 1];
    uint64_t offset = request->header.value;
    if (offset > section->size || request->header.size > section->size - offset)
        return problem_set(&exchange->problem, YOKE_ERROR_TOO_BIG, "section %u has only %ju bytes", number,
                           (uintmax_t)section->size);
    int result = reserve_reply(exchange);
    if (result == 0 && section->bytes)
        give(exchange, (const char *)section->bytes + offset, request->header.size);
    return result;
}

static int read_memory(struct exchange *exchange)
{
    const struct yoke_header *header = &exchange->request->header;
    int result = reserve_reply(exchange);
    if (result != 0 || header->size == 0)
        return result;
    return memory_copy(exchange->core, header->value, exchange->reply.data, header->size, false,
                       &exchange->problem);
}

static int write_memory(struct exchange *exchange)
{
    const struct yoke_packet *request = exchange->request;
    if (request->data_size == 0)
        return 0;
    return memory_copy(exchange->core, request->header.value, request->data, request->data_size, true,
                       &exchange->problem);
}

static int list_memory(struct exchange *exchange)
{
    exchange->reply.data = exchange->supervisor->buffer;
    size_t count = memory_list(exchange->core, exchange->reply.data);
    exchange->reply.data_size = count * sizeof(yoke_memory_range);
    return (int)count;
}

static int map(struct exchange *exchange)
{
    const struct yoke_header *header = &exchange->request->header;
    return memory_map(exchange->core, header->value, header->size, &exchange->problem);
}

static int unmap(struct exchange *exchange)
{
    const struct yoke_header *header = &exchange->request->header;
    return memory_unmap(exchange->core, header->value, header->size, &exchange->problem);
}

/* The supervisor only keeps the file, so that it outlives every core. */
static int share_devices(struct exchange *exchange)
{
    int *file = &exchange->supervisor->devices;
    off_t size = (off_t)exchange->request->header.value;
    if (*file < 0)
        *file = memfd_create("yoke-devices", MFD_CLOEXEC);
    if (*file < 0 || (lseek(*file, 0, SEEK_END) < size && ftruncate(*file, size) != 0))
        return problem_set(&exchange->problem, YOKE_ERROR_SYSTEM,
                           "the supervisor cannot make memory for devices: %s", strerror(errno));
    exchange->descriptors[0] = *file;
    exchange->reply.descriptor_count = 1;
    return 0;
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
    json_t *report = status_report(exchange->supervisor, exchange->request->header.value);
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

static int trace(struct exchange *exchange)
{
    int result = directory_start_trace(&exchange->descriptors[1], &exchange->problem);
    if (result < 0)
        return result;
    exchange->client->traces = true;
    size_t cores = (size_t)exchange->supervisor->system->core_count;
    exchange->descriptors[0] =
        directory_link()->has_device ? directory_link()->device : directory_link()->memory;
    memcpy(exchange->descriptors + 2, directory_link()->doorbells, cores * sizeof(int));
    exchange->reply.descriptor_count = 2 + cores;
    return result;
}

static int down(struct exchange *exchange)
{
    ending_interrupt(exchange->supervisor, SIGTERM, false);
    return 0;
}

enum need {
    NEEDS_CORE = 1,
    NEEDS_SETTLED = 2, /* waits while the core is ending */
    NEEDS_IMAGE = 4,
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
    [YOKE_REQUEST_SYMBOL] = {symbol, NEEDS_CORE | NEEDS_SETTLED | NEEDS_IMAGE},
    [YOKE_REQUEST_READ] = {read_memory, NEEDS_CORE | NEEDS_SETTLED},
    [YOKE_REQUEST_WRITE] = {write_memory, NEEDS_CORE | NEEDS_SETTLED},
    [YOKE_REQUEST_STATUS] = {status, 0},
    [YOKE_REQUEST_LOG] = {show_log, 0},
    [YOKE_REQUEST_FOLLOW] = {show_log, 0},
    [YOKE_REQUEST_DOWN] = {down, 0},
    [YOKE_REQUEST_CLAIM] = {claim, NEEDS_CORE | NEEDS_SETTLED | NEEDS_FUTURE},
    [YOKE_REQUEST_RELEASE] = {release, NEEDS_CORE | NEEDS_SETTLED},
    [YOKE_REQUEST_HALT] = {halt, NEEDS_CORE | NEEDS_SETTLED},
    [YOKE_REQUEST_IMAGE] = {describe_image, NEEDS_CORE | NEEDS_SETTLED | NEEDS_IMAGE},
    [YOKE_REQUEST_SECTION] = {describe_section, NEEDS_CORE | NEEDS_SETTLED | NEEDS_IMAGE},
    [YOKE_REQUEST_SECTION_READ] = {read_section, NEEDS_CORE | NEEDS_SETTLED | NEEDS_IMAGE},
    [YOKE_REQUEST_MEMORY] = {list_memory, NEEDS_CORE | NEEDS_SETTLED},
    [YOKE_REQUEST_MAP] = {map, NEEDS_CORE},
    [YOKE_REQUEST_UNMAP] = {unmap, NEEDS_CORE},
    [YOKE_REQUEST_DEVICES] = {share_devices, 0},
    [YOKE_REQUEST_DEVICE_FOLDER] = {device_folder, NEEDS_CORE},
    [YOKE_REQUEST_TRACE] = {trace, NEEDS_FUTURE},
};

static int find_core(struct exchange *exchange)
{
    const struct system *system = exchange->supervisor->system;
    int id = exchange->request->header.core;
    if (id == YOKE_PROTOCOL_BY_NAME) {
        const char *name = exchange->request->data;
        id = system_find_core(system, name);
        if (id < 0) {
            return problem_set(&exchange->problem, YOKE_ERROR_NOT_FOUND, "the system has no core '%s'%s",
                               name, system_hint_core(system, name).text);
        }
    }
    if (id < 0 || id >= system->core_count)
        return problem_set(&exchange->problem, YOKE_ERROR_ARGUMENT, "there is no core %d", id);
    exchange->core = &exchange->supervisor->cores[id];
    return 0;
}

static int find_image(struct exchange *exchange)
{
    struct core *core = exchange->core;
    exchange->image = core->image ? core->image : core->kept;
    if (!exchange->image)
        return problem_set(&exchange->problem, YOKE_ERROR_STATE, "nothing is loaded");
    exchange->bias = core->kept_bias;
    return core->keeps_image ? 0 : core_bias(core, &exchange->bias, &exchange->problem);
}

static int run_handler(struct exchange *exchange, const struct handler *handler)
{
    const struct core *core = exchange->core;
    if (core && handler->needs & NEEDS_SETTLED && core_is_ending(core))
        return LATER;
    int result = core && handler->needs & NEEDS_IMAGE ? find_image(exchange) : 0;
    return result == 0 ? handler->run(exchange) : result;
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
