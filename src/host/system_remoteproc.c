#include "host/system_remoteproc.h"

#include <string.h>

#include "host/allocated.h"
#include "host/system_fit.h"

#define PAGE_BYTES 4096u

static bool read_pages(const struct value *value)
{
    if (!value_size(value))
        return false;
    uint32_t number = *(uint32_t *)value->field;
    return number % PAGE_BYTES == 0 ||
           VALUE_FAIL(value, "'%s' cannot be 0x%X; give a multiple of 4K", value->key->name, number);
}

static bool read_device(const struct value *value)
{
    const char *text = value_text(value);
    if (text)
        *(char **)value->field = allocated(strdup(text));
    return text;
}

#define ADDRESS .least = PAGE_BYTES, .most = UINT32_MAX
#define REMOTEPROC(field) .offset = offsetof(struct system_remoteproc, field)
static const struct key remoteproc_keys[KEYS_MAX] = {
    {"device", read_device, REMOTEPROC(device)},
    {"attach", value_boolean, REMOTEPROC(attach)},
    {"rings", read_pages, REMOTEPROC(rings), ADDRESS},
    {"rings_at", read_pages, REMOTEPROC(rings_at), ADDRESS},
    {"shared_at", read_pages, REMOTEPROC(shared_at), ADDRESS},
};

bool system_remoteproc_read(const struct value *value)
{
    struct system_core *core = value->field;
    if (core->target != TARGET_REMOTEPROC)
        return VALUE_FAIL(value, "the key 'remoteproc' needs 'target: remoteproc'");
    struct value settings = *value;
    settings.field = &core->remoteproc;
    return value_mapping(&settings, remoteproc_keys, "'remoteproc'");
}

#define SHARED(field) .offset = offsetof(struct system_shared_memory, field)
static const struct key shared_memory_keys[KEYS_MAX] = {
    {"address", read_pages, SHARED(address), ADDRESS, .required = "address: 0xB9000000"},
    {"size", read_pages, SHARED(size), .least = PAGE_BYTES, .most = SYSTEM_REGION_BYTES_MAX,
     .required = "size: 16M"},
};

bool system_shared_memory_read(const struct value *value)
{
    struct system_shared_memory *shared = value->field;
    shared->file_line = node_line(value->node);
    return value_mapping(value, shared_memory_keys, "'shared_memory'");
}

static bool overlap(uint64_t one, uint64_t one_size, uint64_t other, uint64_t other_size)
{
    return one && other && one < other + other_size && other < one + one_size;
}

static bool ends_below_4g(uint64_t address, uint64_t size)
{
    return address + size <= UINT64_C(1) << 32;
}

static bool check_core(const struct system *system, struct system_core *core, struct document *document)
{
    const struct system_shared_memory *shared = &system->shared_memory;
    struct system_remoteproc *own = &core->remoteproc;
    int line = core->file_line;
    if ((own->rings_at && !own->rings) || (own->shared_at && !shared->size))
        return document_fail(
            document, line, "core %s: 'rings_at' needs 'rings', and 'shared_at' 'shared_memory'", core->name);
    own->rings_at = own->rings_at ? own->rings_at : own->rings;
    own->shared_at = own->shared_at ? own->shared_at : shared->address;
    if (!ends_below_4g(own->rings, REMOTEPROC_RPMSG_BYTES) ||
        !ends_below_4g(own->rings_at, REMOTEPROC_RPMSG_BYTES) ||
        !ends_below_4g(shared->address, shared->size) || !ends_below_4g(own->shared_at, shared->size))
        return document_fail(document, line, "core %s: its rings and the shared memory must end below 4G",
                             core->name);
    if (overlap(own->rings, REMOTEPROC_RPMSG_BYTES, shared->address, shared->size) ||
        overlap(own->rings_at, REMOTEPROC_RPMSG_BYTES, own->shared_at, shared->size))
        return document_fail(document, line,
                             "the rings of %s take %uK and meet 'shared_memory'; move one of them",
                             core->name, REMOTEPROC_RPMSG_BYTES / 1024);
    for (const struct system_core *other = system->cores; other < core; other++) {
        const struct system_remoteproc *theirs = &other->remoteproc;
        if (other->target != TARGET_REMOTEPROC)
            continue;
        if (!own->device || !theirs->device || strcmp(own->device, theirs->device) == 0)
            return document_fail(document, line,
                                 "cores %s and %s would be the same processor; give each its own "
                                 "'remoteproc: {device: NAME}'",
                                 other->name, core->name);
        if (overlap(own->rings, REMOTEPROC_RPMSG_BYTES, theirs->rings, REMOTEPROC_RPMSG_BYTES))
            return document_fail(document, line,
                                 "the rings of %s take %uK and meet those of %s; move one of them",
                                 core->name, REMOTEPROC_RPMSG_BYTES / 1024, other->name);
    }
    return true;
}

/* A wrong guess about a board's caches gives stale data now and then, so there is no default. */
static bool check_region(const struct system *system, const struct system_region *region,
                         struct document *document)
{
    if (region->rpmsg >= 0 && system->cores[region->rpmsg].target == TARGET_REMOTEPROC)
        return document_fail(
            document, region->file_line,
            "the kernel keeps the RPMsg rings of %s; remove 'rpmsg', and see 'remoteproc: {rings: ADDRESS}'",
            system->cores[region->rpmsg].name);
    if (!system->shared_memory.size && !region->file_line)
        return true; /* no remoteproc core can reach it */
    if (system->shared_memory.size && region->memory)
        return document_fail(document, region->file_line,
                             "region %s lies in 'shared_memory'; remove its 'memory'", region->name);
    return region->states_cached || region->memory ||
           document_fail(document, region->file_line ? region->file_line : system->shared_memory.file_line,
                         "with a remoteproc core, region %s must say whether that core caches it; write, in "
                         "'regions', {name: %s, size: %u, cached: false} or 'cached: true'",
                         region->name, region->name, region->size);
}

bool system_remoteproc_check(struct system *system, struct document *document)
{
    const struct system_shared_memory *shared = &system->shared_memory;
    bool on_board = false;
    for (struct system_core *core = system->cores; core < system->cores + system->core_count; core++) {
        on_board |= core->target == TARGET_REMOTEPROC;
        if (core->target == TARGET_REMOTEPROC && !check_core(system, core, document))
            return false;
        if (shared->size && core->target != TARGET_REMOTEPROC && core->target != TARGET_NATIVE)
            return document_fail(
                document, core->file_line,
                "core %s is emulated, and cannot reach a board's 'shared_memory'; make it native",
                core->name);
    }
    if (shared->size && !on_board)
        return document_fail(document, shared->file_line,
                             "'shared_memory' is for a system with a remoteproc core; remove it");
    for (int id = 0; on_board && id < system->region_count; id++) {
        if (!check_region(system, &system->regions[id], document))
            return false;
    }
    return true;
}
