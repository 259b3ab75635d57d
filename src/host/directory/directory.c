/* The system's memory and doorbells, and the thread that answers requests. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "host/directory/internal.h"
#include "host/remoteproc/memory.h"
#include "port/linux/threads.h"

#define MEMORY_MIN (UINT64_C(16) << 20)
#define RETRY_AFTER (5 * DIRECTORY_PATIENCE)

struct directory directory;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct yoke_link own_link;
static int serial_ports[YOKE_CORES_MAX];
static pthread_t thread;
static bool thread_runs;
static bool stopping;

static int dispatch(struct request *request)
{
    if (request->operation == YOKE_ASK_RELEASE) {
        members_release(request->member, false);
        return YOKE_OK;
    }
    if (request->size > sizeof request->data)
        return YOKE_ERROR_TOO_BIG;
    if (request->kind == YOKE_KIND_VALUE)
        return names_answer(request);
    return request->kind == YOKE_KIND_QUEUE ? queues_answer(request) : objects_answer(request);
}

static void answer(uint32_t member, uint32_t sequence)
{
    struct yoke_wire_member *wire = yoke_member(member);
    struct request request = {.member = member,
                              .operation = yoke_peek(&wire->request.operation),
                              .kind = yoke_peek(&wire->request.kind),
                              .handle = yoke_peek(&wire->request.handle),
                              .size = yoke_peek(&wire->request.size)};
    yoke_fetch(request.name, wire->request.name, YOKE_NAME_MAX);
    yoke_fetch(request.data, wire->request.data, request.size <= sizeof request.data ? request.size : 0);

    int result = dispatch(&request);
    if (result == YOKE_ERROR_NOT_FOUND)
        names_note_miss(request.name);
    wire->answer.result = (uint32_t)result;
    wire->answer.handle = request.handle;
    if (result > 0 && result <= YOKE_VALUE_MAX)
        yoke_copy(wire->answer.data, request.data, (size_t)result);
    yoke_area_write_back(&wire->answer, sizeof wire->answer);
    yoke_store(&wire->answer.sequence, directory.members[member].answered = sequence);
    yoke_member_wake(member);
}

/* A member numbers its request after the last answer. If that was overwritten, it may have asked unheard. */
static void mend_answer(uint32_t member)
{
    struct yoke_wire_answer *wire = &yoke_member(member)->answer;
    yoke_poke(&wire->result, (uint32_t)YOKE_ERROR_CORRUPT);
    yoke_store(&wire->sequence, directory.members[member].answered);
    yoke_member_wake(member);
}

/* One round through the members. It counts as a success if there was work, so that the wait adapts to the
 * load. */
static int serve_members(void *context, uint32_t *channels)
{
    const yoke_time *retry = context;
    (void)channels;
    pthread_mutex_lock(&mutex);
    bool worked = stopping || (directory.unfinished && *retry == YOKE_FOREVER);
    for (uint32_t member = 0; member < directory.members_used; member++) {
        struct member *entry = &directory.members[member];
        if (!entry->present)
            continue;
        uint32_t sequence = yoke_load(&yoke_member(member)->request.sequence);
        uint32_t strays = yoke_load(&yoke_member(member)->strays);
        worked |= strays != entry->strays || sequence != entry->answered;
        if (strays != entry->strays) {
            entry->strays = strays;
            objects_sweep(NO_MEMBER);
        }
        if (sequence != entry->answered)
            answer(member, sequence);
        else if (yoke_peek(&yoke_member(member)->answer.sequence) != sequence)
            mend_answer(member);
    }
    pthread_mutex_unlock(&mutex);
    return worked ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

static void *serve(void *unused)
{
    yoke_time retry = YOKE_FOREVER;
    for (bool done = false; !done;) {
        yoke_wait_for(serve_members, &retry, &yoke_local.self->general, retry);
        pthread_mutex_lock(&mutex);
        if (yoke_expired(retry)) {
            retry = YOKE_FOREVER;
            directory.unfinished = false;
            objects_sweep(NO_MEMBER);
            objects_reclaim();
        }
        if (directory.unfinished && retry == YOKE_FOREVER)
            retry = yoke_port_now() + RETRY_AFTER;
        done = stopping;
        pthread_mutex_unlock(&mutex);
    }
    return unused;
}

static uint64_t memory_size(void)
{
    if (directory.system->shared_memory.size)
        return directory.layout.total_size; /* members take from it how much of the device to map */
    uint64_t size = MEMORY_MIN;
    while (size < directory.layout.total_size)
        size *= 2;
    return size;
}

/* The seals keep a member from cutting the file short under the others. */
static bool make_memory(void)
{
    const struct layout *layout = &directory.layout;
    struct yoke_wire_header header = {.layout = layout->wire, .timing = layout->timing};
    memcpy(header.regions, layout->regions, sizeof header.regions);
    own_link.memory = memfd_create("yoke", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    return own_link.memory >= 0 && ftruncate(own_link.memory, (off_t)memory_size()) == 0 &&
           fcntl(own_link.memory, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0 &&
           pwrite(own_link.memory, &header, sizeof header, 0) == (ssize_t)sizeof header;
}

/* A board's RAM holds whatever the last run left there. */
static bool prepare_device(void)
{
    struct yoke_wire_header header;
    size_t size = (size_t)directory.layout.total_size;
    if (pread(own_link.memory, &header, sizeof header, 0) != (ssize_t)sizeof header)
        return false;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, own_link.device, 0);
    if (memory == MAP_FAILED)
        return false;
    yoke_clear(memory, size);
    yoke_copy(memory, &header, sizeof header);
    return munmap(memory, size) == 0;
}

static bool make_doorbells(void)
{
    for (uint32_t member = 0; member < directory.layout.wire.members; member++) {
        int ends[2] = {-1, -1};
        if (member < directory.layout.wire.cores && directory.system->cores[member].target != TARGET_NATIVE)
            socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends);
        else
            ends[0] = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
        if (ends[0] < 0)
            return false;
        own_link.doorbells[own_link.members++] = ends[0];
        if (member < directory.layout.wire.cores)
            serial_ports[member] = ends[1];
    }
    return true;
}

static void publish_cores(void)
{
    struct yoke_wire_core *cores = yoke_area(yoke_local.layout.core_table);
    for (int core = 0; core < directory.system->core_count; core++) {
        const char *name = directory.system->cores[core].name;
        yoke_copy(cores[core].name, name, strlen(name));
        cores[core].console = directory.layout.consoles[core];
        yoke_area_write_back(&cores[core], sizeof cores[core]);
    }
}

static int open_parts(struct problem *problem)
{
    struct rlimit files; /* growing a memory file past this raises SIGXFSZ */
    if (getrlimit(RLIMIT_FSIZE, &files) == 0 && files.rlim_cur < memory_size())
        return problem_set(problem, YOKE_ERROR_SYSTEM,
                           "the system's memory is a file of %" PRIu64
                           " bytes, but the file size limit is %" PRIu64 "; raise `ulimit -f`",
                           memory_size(), (uint64_t)files.rlim_cur);
    if (!make_memory() || (own_link.has_device && !prepare_device()) || !make_doorbells())
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot make the system's memory and doorbells: %s",
                           strerror(errno));
    yoke_link_adopt(&own_link);
    int result = yoke_attach();
    if (result < 0)
        return problem_set(problem, result, "the supervisor cannot start: %s", yoke_error_text(result));
    publish_cores();
    members_open();
    if (!queues_open() || !objects_open() || !timing_open())
        return problem_set(problem, YOKE_ERROR_SYSTEM, "out of memory");
    result = storage_open();
    if (result < 0)
        return problem_set(problem, result,
                           "%u bytes of state are too few for the regions' heaps; raise `limits: {state: N}`",
                           directory.layout.state_size);
    result = yoke_port_start_thread(&thread, "yoke-directory", serve);
    thread_runs = result == 0;
    return result < 0 ? problem_set(problem, result, "cannot start the directory") : YOKE_OK;
}

int directory_open(const struct system *system, struct problem *problem)
{
    directory.system = system;
    layout_plan(system, &directory.layout);
    own_link = (struct yoke_link){.socket = -1, .memory = -1, .member = directory.layout.wire.cores};
    int result = system->shared_memory.size ? remoteproc_take_memory(system, &own_link.device, problem) : 0;
    own_link.has_device = system->shared_memory.size && result == 0;
    if (result == 0)
        result = open_parts(problem);
    if (result < 0)
        directory_close();
    return result;
}

void directory_close(void)
{
    if (thread_runs) {
        pthread_mutex_lock(&mutex);
        stopping = true;
        pthread_mutex_unlock(&mutex);
        yoke_port_ring(own_link.member, UINT32_MAX);
        pthread_join(thread, NULL);
        thread_runs = stopping = false;
    }
    timing_close();
    objects_close();
    queues_close();
    names_close();
    storage_close();
    yoke_detach();
    for (uint32_t member = 0; member < own_link.members; member++) {
        close(own_link.doorbells[member]);
        if (member < own_link.member && serial_ports[member] >= 0)
            close(serial_ports[member]);
    }
    if (own_link.memory >= 0)
        close(own_link.memory);
    if (own_link.has_device)
        close(own_link.device);
    own_link = (struct yoke_link){.socket = -1, .memory = -1};
    directory = (struct directory){0};
}

const struct yoke_link *directory_link(void)
{
    return &own_link;
}

int directory_serial_port(int core)
{
    return serial_ports[core];
}

void *directory_console(int core)
{
    return YOKE_UNCACHED(yoke_area(directory.layout.consoles[core]));
}

int directory_join(int core, int process, struct problem *problem)
{
    pthread_mutex_lock(&mutex);
    int member = members_join(core, process, problem);
    pthread_mutex_unlock(&mutex);
    return member;
}

uint64_t directory_leave(int member)
{
    pthread_mutex_lock(&mutex);
    uint64_t halts = members_leave((uint32_t)member);
    pthread_mutex_unlock(&mutex);
    return halts;
}

void directory_note_detach(int member)
{
    pthread_mutex_lock(&mutex);
    directory.members[member].detaches = true;
    pthread_mutex_unlock(&mutex);
}

void directory_show_core(int core, bool up, yoke_core_state state)
{
    pthread_mutex_lock(&mutex);
    members_show_core((uint32_t)core, up, state);
    pthread_mutex_unlock(&mutex);
}

bool directory_is_attached(int core)
{
    pthread_mutex_lock(&mutex);
    bool attached = false;
    for (uint32_t member = 0; member < directory.members_used; member++)
        attached |= member_is_of(member, (uint32_t)core) && yoke_peek(&yoke_member(member)->attached);
    pthread_mutex_unlock(&mutex);
    return attached;
}

struct pulse directory_take_pulse(int core)
{
    pthread_mutex_lock(&mutex);
    struct pulse pulse = activity_take_pulse((uint32_t)core);
    pthread_mutex_unlock(&mutex);
    return pulse;
}

void directory_ask_for_pulse(int core)
{
    pthread_mutex_lock(&mutex);
    for (uint32_t member = 0; member < directory.members_used; member++) {
        if (member_is_of(member, (uint32_t)core) &&
            (member_is_firmware(member) ||
             __atomic_load_n(&yoke_port_bell(member)->polled, __ATOMIC_RELAXED)))
            directory_ring(member);
    }
    pthread_mutex_unlock(&mutex);
}

void directory_ring(uint32_t member)
{
    yoke_port_ring(member, UINT32_MAX);
}

int directory_start_trace(int *catalogue, struct problem *problem)
{
    pthread_mutex_lock(&mutex);
    int result = tracing_start(catalogue, problem);
    pthread_mutex_unlock(&mutex);
    return result;
}

void directory_stop_trace(void)
{
    pthread_mutex_lock(&mutex);
    tracing_stop();
    pthread_mutex_unlock(&mutex);
}

json_t *directory_status(bool with_flows)
{
    pthread_mutex_lock(&mutex);
    json_t *status = json_pack("{so}", "members", members_describe());
    objects_reclaim();
    json_object_set_new(status, "regions", storage_describe());
    json_object_set_new(status, "queues", queues_describe());
    if (with_flows)
        json_object_set_new(status, "flows", activity_describe_flows());
    objects_describe(status);
    json_object_set_new(status, "blocks", holdings_describe());
    json_object_set_new(status, "waits", activity_describe_waits());
    json_object_set_new(status, "handshakes", activity_describe_handshakes());
    json_object_set_new(status, "counters", counters_describe());
    json_object_set_new(status, "names", json_integer(names_count()));
    json_object_set_new(status, "undelivered", json_integer((json_int_t)directory.undelivered));
    pthread_mutex_unlock(&mutex);
    return status;
}
