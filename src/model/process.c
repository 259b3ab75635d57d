/* Joins a checked run, and puts the cache in front of this process's memories and regions. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "model/ordinary.h"
#include "port/linux/threads.h"
#include "port/memory_table.h"

struct model yoke_model;
_Thread_local struct model_thread yoke_model_thread;

__attribute__((used, retain, section(SHADOW_SECTION))) static const uint32_t version = SHADOW_VERSION;

static struct span slices[YOKE_MEMORIES_MAX];
static struct span regions[YOKE_REGIONS_MAX];
static uint8_t *system_memory; /* all of it, behind the cache; NULL unless attached to the checked system */

void yoke_model_number_thread(void)
{
    uint32_t count = __atomic_fetch_add(&yoke_model.shadow->threads, 1, __ATOMIC_RELAXED);
    yoke_model_thread.number = (uint16_t)(count % (SHADOW_THREADS - 1) + 1);
}

/* To go on would be to pretend. */
static _Noreturn void give_up(const char *what, const char *why)
{
    fprintf(stderr, "yoke: --check-caches: cannot %s: %s\n", what, why);
    _exit(EXIT_FAILURE);
}

void *yoke_model_map_zeros(void *address, size_t size)
{
    void *mapped = mmap(address, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0), -1, 0);
    if (mapped == MAP_FAILED)
        give_up("map memory for the cache", strerror(errno));
    return mapped;
}

static void open_span(struct span *span, const char *name, void *view, size_t size, uint32_t line,
                      bool cached)
{
    *span = (struct span){.view = view,
                          .size = (size + line - 1) / line * line,
                          .cached = cached,
                          .line_shift = (unsigned)__builtin_ctz(line)};
    snprintf(span->name, sizeof span->name, "%s", name);
    span->fetched = yoke_model_map_zeros(NULL, 3 * span->size);
    span->stored = span->fetched + span->size;
    span->states = span->stored + span->size;
}

/* `tables` is laid out as in the shadow, for a memory of `size` bytes that has the span at `offset`. */
static void find_tables(struct span *span, uint8_t *tables, size_t size, size_t offset)
{
    span->writers = (union shadow_mark *)tables + offset;
    span->senders = span->writers + size;
    tables += size * (SHADOW_WRITERS_SCALE + SHADOW_SENDERS_SCALE);
    span->lines = (struct shadow_line *)(tables + offset * SHADOW_LINES_SCALE);
}

static void route_pages(const struct span *span, struct span *to)
{
    uintptr_t end = (uintptr_t)span->view + span->size;
    for (uintptr_t page = (uintptr_t)span->view >> PAGE_SHIFT; page < LOW_PAGES && page << PAGE_SHIFT < end;
         page++)
        yoke_model.by_page[page] = to;
}

static void open_slice(struct span *span, const yoke_memory *memory)
{
    char *start = memory->start - (uintptr_t)memory->start % memory->line;
    open_span(span, memory->name, start, (size_t)(memory->end - start), memory->line, true);
    span->memory = yoke_model_map_zeros(NULL, span->size);
    find_tables(span, yoke_model_map_zeros(NULL, (size_t)shadow_size(span->size)), span->size, 0);
    /* Only the static data can differ from zero yet. */
    memcpy(span->memory, start, (size_t)(memory->free_start - start));
    memcpy(span->fetched, start, (size_t)(memory->free_start - start));
    route_pages(span, span);
}

static void take_cache_number(void)
{
    struct shadow *shadow = yoke_model.shadow;
    yoke_model.cache =
        (uint16_t)(__atomic_fetch_add(&shadow->caches, 1, __ATOMIC_RELAXED) % (SHADOW_CACHES - 1) + 1);
    shadow->alive[yoke_model.cache] = true;
}

static void become_child(void)
{
    yoke_model.lock = (yoke_lock){0};
    yoke_model_thread.number = 0;
}

static uint8_t own_core(const struct shadow *shadow)
{
    const char *name = getenv("YOKE_CORE");
    for (uint8_t core = 0; core < shadow->cores; core++) {
        if (strcmp(shadow->core_names[core], name ? name : "HOST") == 0)
            return core;
    }
    return 0;
}

void yoke_check_start(bool is_supervisor)
{
    const char *path = getenv(SHADOW_VARIABLE);
    if (!path || yoke_model.shadow)
        return;
    int file = open(path, O_RDWR | O_CLOEXEC);
    struct stat status;
    if (file < 0 || fstat(file, &status) != 0)
        give_up("reach the supervisor", strerror(errno));
    struct shadow *shadow =
        mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0);
    if (shadow == MAP_FAILED)
        give_up("map the checker's memory", strerror(errno));
    close(file);
    if ((size_t)status.st_size < sizeof *shadow || shadow->version != version)
        give_up("check this program", "it was built with another release of Yoke");
    yoke_model.shadow = shadow;
    yoke_model.core = is_supervisor ? (uint8_t)shadow->cores : own_core(shadow);
    shadow->modelled[yoke_model.core] = true;
    take_cache_number();
    pthread_atfork(NULL, NULL, become_child);
    for (uint32_t index = 0; &yoke_memory_table && index < yoke_memory_table.count; index++) {
        const yoke_memory *memory = &yoke_memory_table.memories[index];
        if (memory->cached && memory->holds_data && memory->start != memory->end)
            open_slice(&slices[index], memory);
        if (memory->cached && memory->is_default)
            yoke_ordinary_open(memory->line);
    }
}

/* False if this is adopt.so, in a program that it cannot take over. */
__attribute__((weak)) bool yoke_model_takes_program(void)
{
    return true;
}

__attribute__((constructor(102))) static void start_program(void)
{
    if (yoke_model_takes_program())
        yoke_check_start(false);
}

/* Skips the file's holes, which are most of it. Every process shares its position, and none uses that. */
static void prefetch_all(struct span *span, int file, off_t offset)
{
    off_t end = offset + (off_t)span->size;
    for (off_t from = offset, to; (from = lseek(file, from, SEEK_DATA)) >= 0 && from < end; from = to) {
        to = lseek(file, from, SEEK_HOLE);
        to = to < 0 || to > end ? end : to;
        memcpy(span->fetched + (from - offset), span->memory + (from - offset), (size_t)(to - from));
        memcpy(span->view + (from - offset), span->fetched + (from - offset), (size_t)(to - from));
    }
}

static void *map_file(int file, uint64_t offset, size_t size)
{
    void *mapped = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, (off_t)offset);
    if (mapped == MAP_FAILED)
        give_up("map the system's memory", strerror(errno));
    return mapped;
}

static void attach(int file, uint32_t member)
{
    struct shadow *shadow = yoke_model.shadow;
    struct stat status;
    if (fstat(file, &status) != 0)
        give_up("examine the system's memory", strerror(errno));
    if (!shadow->memory_inode) /* the supervisor attaches first */
        shadow->memory_inode = status.st_ino;
    if (shadow->memory_inode != status.st_ino)
        return;
    system_memory = map_file(file, 0, (size_t)shadow->memory_size);
    take_cache_number();
    shadow->cache_of[member] = yoke_model.cache;
}

void yoke_check_map(void *address, size_t size, int file, uint32_t offset, uint32_t member)
{
    if (!yoke_model.shadow)
        return;
    if (offset == 0)
        attach(file, member);
    if (!system_memory)
        return;
    const struct yoke_wire_header *header = (const void *)system_memory;
    uint32_t id = 0;
    while (offset && id < YOKE_REGIONS_MAX - 1 && header->regions[id].offset != offset)
        id++;
    const struct yoke_wire_region *region = &header->regions[id];
    struct span span;
    open_span(&span, offset ? region->name : "Yoke's area", address, size, region->line,
              region->flags & YOKE_WIRE_REGION_CACHED);
    span.memory = system_memory + offset;
    find_tables(&span, (uint8_t *)(yoke_model.shadow + 1), (size_t)yoke_model.shadow->memory_size, offset);
    if (span.cached)
        yoke_model_map_zeros(address, size);
    /* A chip's cache outlasts a detach or a reset. So the area's lines start out as old as they can be: zero.
     */
    if (span.cached && offset)
        prefetch_all(&span, file, offset);
    *(offset ? &regions[id] : &yoke_model.area) = span;
    if (offset)
        route_pages(&span, &regions[id]);
}

void yoke_check_map_device(const char *name, void *address, size_t size, uint32_t line, int file,
                           uint64_t offset, uint64_t tables)
{
    _Static_assert(SHADOW_WRITERS_SCALE + SHADOW_SENDERS_SCALE + SHADOW_LINES_SCALE <=
                       YOKE_CHECK_TABLES_SCALE,
                   "the tables must fit");
    struct span *span = yoke_model_map_zeros(NULL, sizeof *span);
    open_span(span, name, address, size, line, true);
    span->memory = map_file(file, offset, size);
    find_tables(span, map_file(file, tables, size * YOKE_CHECK_TABLES_SCALE), size, 0);
    yoke_model_map_zeros(address, size);
    prefetch_all(span, file, (off_t)offset);
    route_pages(span, span);
}

void yoke_check_hands_over(void)
{
    if (yoke_model.shadow)
        yoke_model.shadow->thread[yoke_model_thread.number].hand_overs++;
}

static void close_span(struct span *span)
{
    if (span->view)
        munmap(span->fetched, 3 * span->size);
    *span = (struct span){0};
}

void yoke_check_unmap_all(void)
{
    if (!system_memory)
        return;
    yoke_cache_forget();
    for (struct span *span = regions; span < regions + YOKE_REGIONS_MAX; span++) {
        route_pages(span, NULL);
        close_span(span);
    }
    close_span(&yoke_model.area);
    munmap(system_memory, (size_t)yoke_model.shadow->memory_size);
    system_memory = NULL;
}

void yoke_check_joined(uint32_t core)
{
    if (yoke_model.shadow)
        yoke_model.shadow->joined[core] = true;
}

void yoke_check_left(uint32_t member)
{
    if (yoke_model.shadow)
        yoke_model.shadow->alive[yoke_model.shadow->cache_of[member]] = false;
}

void *yoke_check_behind(const volatile void *address)
{
    struct extent byte = extent_of(address, 1);
    return byte.span ? byte.span->memory + byte.start : (void *)address;
}
