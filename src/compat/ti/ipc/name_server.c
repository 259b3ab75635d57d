/* A table is a name space of names.c. The private hash table of entries serves removing and matching. */
#include "compat/ti/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ti/ipc/NameServer.h>

#include "base/hash.h"

#define SPACE_BYTES 48

/* An entry is in two chains. That by address tells a stale pointer without following it. */
enum {
    BY_NAME,
    BY_ADDRESS,
    CHAINS
};

struct entry {
    struct entry *next[CHAINS];
    uint32_t hash;  /* of the name */
    bool published; /* of entries with the same name, only the oldest is */
    UInt32 size;
    char *name;
    char value[]; /* and then the name */
};

struct bucket {
    struct entry *first[CHAINS]; /* of entries with the same name, the newest comes first */
};

struct NameServer_Object {
    NameServer_Handle next;
    NameServer_Params params;
    struct bucket *buckets;
    UInt bucket_count; /* a power of two */
    UInt count;
    char space[SPACE_BYTES];
};

static NameServer_Handle tables;

static struct entry **chain_by_name(NameServer_Handle table, uint32_t hash)
{
    return &table->buckets[hash & (table->bucket_count - 1)].first[BY_NAME];
}

static struct entry **chain_by_address(NameServer_Handle table, const void *entry)
{
    return &table->buckets[(uintptr_t)entry / sizeof(struct entry) & (table->bucket_count - 1)]
                .first[BY_ADDRESS];
}

/* Where the chain holds the entry, or else its end. */
static struct entry **place_in(struct entry **place, int chain, const void *entry)
{
    while (*place && *place != entry)
        place = &(*place)->next[chain];
    return place;
}

static void link_entry(NameServer_Handle table, struct entry *entry, struct entry **by_name)
{
    struct entry **by_address = chain_by_address(table, entry);
    entry->next[BY_NAME] = *by_name;
    entry->next[BY_ADDRESS] = *by_address;
    *by_name = *by_address = entry;
}

/* Without memory the chains just get longer. */
static void grow(NameServer_Handle table, UInt bucket_count)
{
    struct bucket *spare = calloc(bucket_count, sizeof *spare);
    uintptr_t key = yoke_ti_lock();
    if (spare && bucket_count > table->bucket_count) {
        struct bucket *old = table->buckets;
        UInt left = table->bucket_count;
        table->buckets = spare;
        table->bucket_count = bucket_count;
        while (left--) {
            for (struct entry *entry = old[left].first[BY_NAME], *next; entry; entry = next) {
                next = entry->next[BY_NAME];
                link_entry(table, entry, place_in(chain_by_name(table, entry->hash), BY_NAME, NULL));
            }
        }
        spare = old;
    }
    yoke_ti_unlock(key);
    free(spare);
}

static void free_table(NameServer_Handle table)
{
    for (UInt bucket = 0; bucket < table->bucket_count; bucket++) {
        for (struct entry *entry = table->buckets[bucket].first[BY_NAME], *next; entry; entry = next) {
            next = entry->next[BY_NAME];
            if (entry->published)
                yoke_ti_withdraw(table->space, entry->name);
            free(entry);
        }
    }
    free(table->buckets);
    free(table);
}

static void forget_tables(void)
{
    for (NameServer_Handle next; tables; tables = next) {
        next = tables->next;
        free_table(tables);
    }
}

/* The length keeps one table's keys apart from those of another whose name starts alike. */
static bool name_space(const char *name, char space[SPACE_BYTES])
{
    return name && yoke_ti_name_fits(name) &&
           snprintf(space, SPACE_BYTES, "table %u %s", (unsigned)strlen(name), name) > 0;
}

static NameServer_Handle *place_of(const char *space)
{
    NameServer_Handle *place = &tables;
    while (*place && strcmp((*place)->space, space) != 0)
        place = &(*place)->next;
    return place;
}

Void NameServer_Params_init(NameServer_Params *params)
{
    if (params)
        *params = (NameServer_Params){.maxRuntimeEntries = (UInt)NameServer_ALLOWGROWTH,
                                      .checkExisting = TRUE,
                                      .maxNameLen = NameServer_Params_MAXNAMELEN};
}

NameServer_Handle NameServer_create(String name, const NameServer_Params *params)
{
    static struct yoke_ti_reset reset = {.run = forget_tables};
    NameServer_Handle table = yoke_ti_ready() ? calloc(1, sizeof *table) : NULL;
    if (!table)
        return NULL;
    grow(table, 1);
    if (!table->buckets || !name_space(name, table->space)) {
        free_table(table);
        return NULL;
    }
    NameServer_Params_init(&table->params);
    if (params)
        table->params = *params;
    if (table->params.maxValueLen < sizeof(UInt32))
        table->params.maxValueLen = sizeof(UInt32);
    yoke_ti_on_reset(&reset);

    uintptr_t key = yoke_ti_lock();
    NameServer_Handle *place = place_of(table->space);
    bool taken = *place;
    if (!taken)
        *place = table;
    yoke_ti_unlock(key);
    if (taken)
        free_table(table);
    return taken ? NULL : table;
}

NameServer_Handle NameServer_getHandle(String name)
{
    char space[SPACE_BYTES];
    if (!yoke_ti_ready() || !name_space(name, space))
        return NULL;
    uintptr_t key = yoke_ti_lock();
    NameServer_Handle table = *place_of(space);
    yoke_ti_unlock(key);
    return table;
}

static Int check(bool arguments_are_good)
{
    if (!yoke_ti_ready())
        return NameServer_E_INVALIDSTATE;
    return arguments_are_good ? NameServer_S_SUCCESS : NameServer_E_INVALIDARG;
}

Int NameServer_delete(NameServer_Handle *handle)
{
    Int status = check(handle && *handle);
    if (status < 0)
        return status;
    NameServer_Handle table = *handle;
    uintptr_t key = yoke_ti_lock();
    *place_of(table->space) = table->next;
    yoke_ti_unlock(key);
    free_table(table);
    *handle = NULL;
    return NameServer_S_SUCCESS;
}

static bool is_too_long(NameServer_Handle table, const char *name)
{
    return strlen(name) + YOKE_TI_BIOS > table->params.maxNameLen;
}

static bool reserve_entry(NameServer_Handle table)
{
    uintptr_t key = yoke_ti_lock();
    bool has_room = table->count < table->params.maxRuntimeEntries;
    table->count += has_room;
    UInt wanted_buckets = table->count > table->bucket_count ? 2 * table->bucket_count : 0;
    yoke_ti_unlock(key);
    if (wanted_buckets)
        grow(table, wanted_buckets);
    return has_room;
}

Ptr NameServer_add(NameServer_Handle handle, String name, Ptr buf, UInt32 len)
{
    if (check(handle && name && buf) < 0 || len > handle->params.maxValueLen || len > INT32_MAX ||
        is_too_long(handle, name))
        return NULL;
    size_t name_bytes = strlen(name) + 1;
    struct entry *entry = malloc(sizeof *entry + len + name_bytes);
    if (!entry || !reserve_entry(handle)) {
        free(entry);
        return NULL;
    }
    memcpy(entry->value, buf, len);
    entry->name = memcpy(entry->value + len, name, name_bytes);
    entry->hash = yoke_hash_text(name);
    entry->size = len;
    Int status = yoke_ti_publish(handle->space, name, buf, len);
    entry->published = status == TI_S_SUCCESS;
    bool added = entry->published || (status == TI_E_ALREADYEXISTS && !handle->params.checkExisting);

    uintptr_t key = yoke_ti_lock();
    if (added)
        link_entry(handle, entry, chain_by_name(handle, entry->hash));
    else
        handle->count--;
    yoke_ti_unlock(key);
    if (!added)
        free(entry);
    return added ? entry : NULL;
}

Ptr NameServer_addUInt32(NameServer_Handle handle, String name, UInt32 value)
{
    return NameServer_add(handle, name, &value, sizeof value);
}

static struct entry *oldest_named(NameServer_Handle table, const char *name)
{
    struct entry *found = NULL;
    uintptr_t key = yoke_ti_lock();
    for (struct entry *entry = *chain_by_name(table, yoke_hash_text(name)); entry;
         entry = entry->next[BY_NAME])
        found = strcmp(entry->name, name) == 0 ? entry : found;
    yoke_ti_unlock(key);
    return found;
}

Int NameServer_removeEntry(NameServer_Handle handle, Ptr entry)
{
    Int status = check(handle && entry);
    if (status < 0)
        return status;
    uintptr_t key = yoke_ti_lock();
    struct entry **place = place_in(chain_by_address(handle, entry), BY_ADDRESS, entry);
    struct entry *found = *place;
    if (found) {
        *place = found->next[BY_ADDRESS];
        *place_in(chain_by_name(handle, found->hash), BY_NAME, found) = found->next[BY_NAME];
        handle->count--;
    }
    yoke_ti_unlock(key);
    if (!found)
        return NameServer_E_INVALIDARG;

    if (found->published) {
        yoke_ti_withdraw(handle->space, found->name);
        struct entry *heir = handle->params.checkExisting ? NULL : oldest_named(handle, found->name);
        if (heir)
            heir->published =
                yoke_ti_publish(handle->space, heir->name, heir->value, heir->size) == TI_S_SUCCESS;
    }
    free(found);
    return NameServer_S_SUCCESS;
}

Int NameServer_remove(NameServer_Handle handle, String name)
{
    Int status = check(handle && name);
    if (status < 0)
        return status;
    struct entry *entry = oldest_named(handle, name);
    if (!entry)
        return YOKE_TI_BIOS ? NameServer_E_INVALIDARG : NameServer_E_NOTFOUND;
    return NameServer_removeEntry(handle, entry);
}

Int NameServer_get(NameServer_Handle handle, String name, Ptr buf, UInt32 *len, UInt16 procId[])
{
    Int status = check(handle && name && buf && len);
    if (status < 0)
        return status;
    status = yoke_ti_find(procId, handle->space, name, buf, *len);
    if (status == TI_E_NOTFOUND && YOKE_TI_IPC3 && is_too_long(handle, name))
        return NameServer_E_NAMETOOLONG;
    if (status < 0)
        return status;
    bool fits = (UInt32)status <= *len;
    *len = (UInt32)status;
    return fits ? NameServer_S_SUCCESS : NameServer_E_INVALIDARG;
}

Int NameServer_getUInt32(NameServer_Handle handle, String name, Ptr buf, UInt16 procId[])
{
    return NameServer_get(handle, name, buf, &(UInt32){sizeof(UInt32)}, procId);
}

Int NameServer_getLocal(NameServer_Handle handle, String name, Ptr buf, UInt32 *len)
{
    Int status = NameServer_get(handle, name, buf, len, (UInt16[]){yoke_ti.self, 0xFFFF});
    return status == NameServer_E_NAMETOOLONG ? NameServer_E_NOTFOUND : status;
}

Int NameServer_getLocalUInt32(NameServer_Handle handle, String name, Ptr buf)
{
    return NameServer_getLocal(handle, name, buf, &(UInt32){sizeof(UInt32)});
}

Int NameServer_match(NameServer_Handle handle, String name, UInt32 *value)
{
    size_t longest = 0;
    if (check(handle && name && value) < 0)
        return 0;
    uintptr_t key = yoke_ti_lock();
    uint32_t hash = YOKE_HASH_START;
    for (size_t length = 1; name[length - 1] && length <= handle->params.maxNameLen; length++) {
        hash = yoke_hash_byte(hash, (uint8_t)name[length - 1]);
        for (const struct entry *entry = *chain_by_name(handle, hash); entry && longest < length;
             entry = entry->next[BY_NAME]) {
            if (entry->hash == hash && entry->size == sizeof *value &&
                strncmp(entry->name, name, length) == 0 && !entry->name[length]) {
                longest = length;
                memcpy(value, entry->value, sizeof *value);
            }
        }
    }
    yoke_ti_unlock(key);
    return (Int)longest;
}
