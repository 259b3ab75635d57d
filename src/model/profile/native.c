/* Each thread has caches of its own, as it has on a PC, so no access needs a lock. Tasks share their
 * thread's.
 */
#include "model/profile/native.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "model/hooks.h"
#include "model/loaded.h"
#include "model/profile/step.h"
#include "port/linux/threads.h"

#define BLOCK_BYTES_MAX 16384u
#define MODULES_MAX 32u

struct thread_caches {
    struct hierarchy hierarchy; /* first, since yoke_profile_own stands for both */
    struct recorded_module *modules[MODULES_MAX];
    uint32_t module_count;
    bool is_taken;
    struct thread_caches *next;
};

bool yoke_profile_is_on;
void (*yoke_profile_observer)(const struct yoke_step *step);
_Thread_local struct hierarchy *yoke_profile_own;

static struct {
    struct recording *recording;
    struct geometry geometry;
    uint32_t core;
    struct thread_caches *all; /* a new thread takes over those of one that has ended */
    pthread_key_t ending;
} process;

void __sanitizer_cov_trace_pc(void);

static void give_back(void *caches)
{
    yoke_profile_own = NULL;
    __atomic_store_n(&((struct thread_caches *)caches)->is_taken, false, __ATOMIC_RELEASE);
}

static struct thread_caches *take_caches(void)
{
    struct thread_caches *caches = __atomic_load_n(&process.all, __ATOMIC_ACQUIRE);
    while (caches && __atomic_exchange_n(&caches->is_taken, true, __ATOMIC_ACQUIRE))
        caches = caches->next;
    if (!caches) {
        caches = yoke_profile_map_zeros(sizeof *caches);
        yoke_hierarchy_begin(&caches->hierarchy, &process.geometry, process.recording, process.core);
        caches->is_taken = true;
        while (!__atomic_compare_exchange_n(&process.all, &caches->next, caches, true, __ATOMIC_RELEASE,
                                            __ATOMIC_RELAXED))
            continue;
    }
    pthread_setspecific(process.ending, caches);
    return caches;
}

/* The parent goes on writing to the records that it has. */
static void become_child(void)
{
    process.all = NULL;
    yoke_profile_own = NULL;
}

static void start(const char *recording_path)
{
    const char *geometry = getenv(GEOMETRY_VARIABLE), *name = getenv("YOKE_CORE");
    process.geometry = geometry_default();
    if (geometry && !geometry_read(geometry, &process.geometry))
        yoke_profile_give_up("use $" GEOMETRY_VARIABLE, "only the supervisor should set it");
    process.recording = yoke_recording_open(recording_path);
    for (uint32_t core = 0; name && core < process.recording->cores; core++) {
        if (strcmp(process.recording->core_names[core], name) == 0)
            process.core = core;
    }
    pthread_key_create(&process.ending, give_back);
    pthread_atfork(NULL, NULL, become_child);
    __atomic_store_n(&yoke_profile_is_on, true, __ATOMIC_RELEASE);
}

__attribute__((constructor(102))) static void start_program(void)
{
    const char *path = getenv(RECORDING_VARIABLE);
    if (path)
        start(path);
}

static void start_for_counters(void)
{
    if (!yoke_profile_is_on)
        start(NULL);
}

void yoke_profile_observe(void (*observer)(const struct yoke_step *step))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    __atomic_store_n(&yoke_profile_observer, observer, __ATOMIC_RELEASE);
    pthread_once(&once, start_for_counters);
}

/* Sites */

static void record_module(struct thread_caches *caches, const struct dl_phdr_info *object)
{
    uint64_t first = UINT64_MAX, end = 0;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        if (part->p_type != PT_LOAD)
            continue;
        if (first == UINT64_MAX)
            first = object->dlpi_addr + part->p_vaddr;
        end = object->dlpi_addr + part->p_vaddr + part->p_memsz;
    }
    for (uint32_t index = 0; index < caches->module_count && index < MODULES_MAX; index++) {
        if (caches->modules[index]->start == first && caches->modules[index]->end == end)
            return;
    }
    struct recorded_module *module = yoke_recorder_add(&caches->hierarchy.recorder, RECORD_MODULE);
    if (!module)
        return;
    module->start = first;
    module->end = end;
    module->bias = object->dlpi_addr;
    if (!realpath(*object->dlpi_name ? object->dlpi_name : "/proc/self/exe", module->path))
        module->path[0] = '\0';
    caches->modules[caches->module_count++ % MODULES_MAX] = module;
}

/* The compiler says only where a block starts. It ends where the next one calls the hook. If there is none to
 * be found, its first line has to do. */
static uint32_t measure_block(uintptr_t first, uintptr_t segment_end)
{
    if (!segment_end)
        return 1;
    const uint8_t relative_call = 0xE8; /* x86 */
    int32_t distance;
    for (uint32_t size = 1 + sizeof distance; size < BLOCK_BYTES_MAX && first + size <= segment_end; size++) {
        const uint8_t *next = (const uint8_t *)first + size;
        memcpy(&distance, next - sizeof distance, sizeof distance);
        if (*(next - 1 - sizeof distance) == relative_call &&
            (uintptr_t)next + (uintptr_t)(intptr_t)distance == (uintptr_t)__sanitizer_cov_trace_pc)
            return size;
    }
    return 1;
}

static void describe_site(struct thread_caches *caches, struct recorded_site *site)
{
    int error = errno;
    struct loaded loaded = find_loaded((uintptr_t)site->address);
    if (loaded.segment_end)
        record_module(caches, &loaded.object);
    if (site->stream == STREAM_INSTRUCTION)
        site->size = measure_block(loaded.address, loaded.segment_end);
    errno = error;
}

/* Hooks */

uintptr_t yoke_profile_block_at(uintptr_t code)
{
    return site_address(code + measure_block(code, find_loaded(code).segment_end));
}

/* Gives NULL if the thread is in the model already. */
static struct recorded_site *enter(uintptr_t address, enum stream stream)
{
    if (yoke_port_mutexes >= INSIDE)
        return NULL;
    yoke_port_mutexes += INSIDE;
    yoke_port_light_fence();
    if (!yoke_profile_own)
        yoke_profile_own = &take_caches()->hierarchy;
    struct recorded_site *site = yoke_recorder_site(&yoke_profile_own->recorder, address, stream, 0);
    if (site->address && !site->counts.first.accesses)
        describe_site((struct thread_caches *)yoke_profile_own, site);
    return site;
}

/* The general form of both hooks. */
static __attribute__((noinline)) void take_step(enum yoke_step_kind kind, uintptr_t address, size_t size,
                                                uintptr_t after)
{
    struct recorded_site *site =
        enter(site_address(after), kind == YOKE_STEP_FETCH ? STREAM_INSTRUCTION : STREAM_DATA);
    if (!site)
        return;
    struct yoke_step step = hierarchy_step(yoke_profile_own, site, kind, address, size);
    yoke_port_light_fence();
    yoke_port_mutexes -= INSIDE;
    void (*observer)(const struct yoke_step *) = __atomic_load_n(&yoke_profile_observer, __ATOMIC_ACQUIRE);
    if (observer)
        observer(&step);
}

void yoke_profile_access_slowly(const volatile void *address, size_t size, enum access access,
                                uintptr_t after)
{
    take_step(access & ACCESS_WRITE ? YOKE_STEP_WRITE : YOKE_STEP_READ, (uintptr_t)address, size, after);
    check_access(address, size, access, after);
}

void yoke_profile_access_and_leave(struct hierarchy *hierarchy, struct recorded_site *site, uintptr_t address,
                                   size_t size, bool writes)
{
    yoke_hierarchy_access(hierarchy, site, address, size, writes);
    leave_quickly();
}

static __attribute__((noinline)) void fetch_and_leave(struct hierarchy *hierarchy,
                                                      struct recorded_site *block)
{
    yoke_hierarchy_fetch(hierarchy, block);
    leave_quickly();
}

/* -fsanitize-coverage=trace-pc calls this at the start of each basic block. */
void __sanitizer_cov_trace_pc(void)
{
    if (!yoke_profile_is_on)
        return;
    struct hierarchy *hierarchy = yoke_profile_own;
    struct recorded_site *block = enter_quickly(hierarchy, site_address(AFTER));
    if (__builtin_expect(!block, 0))
        take_step(YOKE_STEP_FETCH, 0, 0, AFTER);
    else if (__builtin_expect(hierarchy_repeat(hierarchy, block), 1))
        leave_quickly();
    else
        fetch_and_leave(hierarchy, block);
}
