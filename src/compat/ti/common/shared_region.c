/* The table of regions. An entry that is set at run time can be shared if it lies within a native region. */
#include "compat/ti/object.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ti/ipc/SharedRegion.h>
#include <ti/syslink/inc/_SharedRegion.h>

#define ENTRIES_MIN 4
#define HEAP_SPACE "SharedRegion"

static struct table {
    UInt16 count;
    unsigned offset_bits; /* of an SRPtr */
    struct slot {
        SharedRegion_Entry entry;
        struct yoke_ti_object heap;
        bool heap_is_open, heap_is_published;
    } slots[];
} * table;

static void forget_table(void)
{
    free(table);
    table = NULL;
}

static bool setting(UInt16 id, const char *field, bool otherwise)
{
    char name[48];
    snprintf(name, sizeof name, "SharedRegion.entry[%u].%s", (unsigned)id, field);
    return yoke_ti_setting(name, otherwise);
}

static void fill_slot(struct slot *slot, UInt16 id)
{
    yoke_region_info region;
    slot->heap.heap.functions = &yoke_ti_heap_functions;
    SharedRegion_entryInit(&slot->entry);
    if (yoke_region_describe(id, &region) < 0)
        return;
    slot->entry = (SharedRegion_Entry){.base = region.base,
                                       .len = region.size,
                                       .ownerProcId = (UInt16)region.owner,
                                       .isValid = region.base && setting(id, "isValid", region.valid),
                                       .cacheEnable = setting(id, "cacheEnable", region.cached),
                                       .cacheLineSize = region.line,
                                       .createHeap = region.heap,
                                       .name = (String)region.name};
    if (slot->entry.isValid)
        slot->heap.record.handle = yoke_heap_of_region(id);
}

static bool have_table(void)
{
    static struct yoke_ti_reset reset = {.run = forget_table};
    if (!yoke_ti_ready())
        return false;
    if (__atomic_load_n(&table, __ATOMIC_ACQUIRE))
        return true;
    UInt16 count = (UInt16)(yoke_region_count() > ENTRIES_MIN ? yoke_region_count() : ENTRIES_MIN);
    struct table *made = calloc(1, sizeof *made + count * sizeof *made->slots);
    if (!made)
        return false;
    made->count = count;
    made->offset_bits = (unsigned)__builtin_clz(count - 1u);
    for (UInt16 id = 0; id < count; id++)
        fill_slot(&made->slots[id], id);
    yoke_ti_on_reset(&reset);

    uintptr_t key = yoke_ti_lock();
    if (!table)
        __atomic_store_n(&table, made, __ATOMIC_RELEASE);
    yoke_ti_unlock(key);
    if (table != made)
        free(made);
    return true;
}

static struct slot *slot_of(UInt16 id)
{
    return have_table() && id < table->count ? &table->slots[id] : NULL;
}

static const SharedRegion_Entry *valid_entry(UInt16 id)
{
    const struct slot *slot = slot_of(id);
    return slot && slot->entry.isValid ? &slot->entry : NULL;
}

static Int refusal(void)
{
    return have_table() ? SharedRegion_E_INVALIDARG : SharedRegion_E_INVALIDSTATE;
}

static bool holds(const SharedRegion_Entry *entry, const void *address)
{
    return entry && (uintptr_t)address - (uintptr_t)entry->base < entry->len;
}

Void SharedRegion_entryInit(SharedRegion_Entry *entry)
{
    if (entry)
        *entry = (SharedRegion_Entry){.cacheEnable = TRUE, .cacheLineSize = 128, .createHeap = TRUE};
}

SharedRegion_Entry *SharedRegion_getEntryPtr(UInt16 id)
{
    struct slot *slot = slot_of(id);
    return slot ? &slot->entry : NULL;
}

Int SharedRegion_getEntry(UInt16 id, SharedRegion_Entry *entry)
{
    const struct slot *slot = slot_of(id);
    if (!slot || !entry)
        return refusal();
    *entry = slot->entry;
    return SharedRegion_S_SUCCESS;
}

struct heap_name {
    char text[8];
};

static struct heap_name heap_name(UInt16 id)
{
    struct heap_name name;
    snprintf(name.text, sizeof name.text, "%u", (unsigned)id);
    return name;
}

static void drop_heap(struct slot *slot, UInt16 id)
{
    if (slot->heap_is_published)
        yoke_ti_withdraw(HEAP_SPACE, heap_name(id).text);
    if (slot->heap_is_open)
        yoke_heap_close(slot->heap.record.handle);
    slot->heap_is_open = slot->heap_is_published = false;
    slot->heap.record.handle = YOKE_NO_HANDLE;
}

/* The owner makes the heap and publishes it, unless the entry is a whole native region that has one. */
static bool get_heap(struct slot *slot, UInt16 id, const SharedRegion_Entry *entry)
{
    yoke_heap *heap = &slot->heap.record.handle;
    yoke_heap_config config = {
        .size = (uint32_t)entry->len, .region = yoke_region_of(entry->base), .memory = entry->base};
    yoke_region_info region;
    if (yoke_region_describe(config.region, &region) < 0)
        return false;
    bool has_own = region.heap && region.base == entry->base && region.size == entry->len;
    if (has_own)
        *heap = yoke_heap_of_region(config.region);
    if (has_own && region.valid)
        return true;

    if (entry->ownerProcId == yoke_ti.self) {
        /* Another process of this processor may have come first. */
        if (yoke_ti_find_on(yoke_ti.self, HEAP_SPACE, heap_name(id).text, heap, sizeof *heap) < 0) {
            slot->heap_is_open = !has_own && yoke_heap_create_with(NULL, &config, heap) == YOKE_OK;
            slot->heap_is_published =
                (has_own || slot->heap_is_open) &&
                yoke_ti_publish(HEAP_SPACE, heap_name(id).text, heap, sizeof *heap) == TI_S_SUCCESS;
            return slot->heap_is_published;
        }
    } else if (yoke_ti_find((const UInt16[]){entry->ownerProcId, 0xFFFF}, HEAP_SPACE, heap_name(id).text,
                            heap, sizeof *heap) < 0) {
        return false;
    }
    slot->heap_is_open = !has_own && yoke_heap_open_handle(*heap) == YOKE_OK;
    return has_own || slot->heap_is_open;
}

static bool overlaps(const SharedRegion_Entry *entry)
{
    for (UInt16 id = 0; id < table->count; id++) {
        const SharedRegion_Entry *other = valid_entry(id);
        if (other && (holds(other, entry->base) || holds(entry, other->base)))
            return true;
    }
    return false;
}

Int SharedRegion_setEntry(UInt16 id, SharedRegion_Entry *entry)
{
    struct slot *slot = slot_of(id);
    if (!slot || !entry)
        return refusal();
    if (slot->entry.isValid)
        return SharedRegion_E_ALREADYEXISTS;
    if (entry->isValid) {
        if (!entry->base || !entry->len || entry->len > 1u << table->offset_bits)
            return SharedRegion_E_INVALIDARG;
        if (overlaps(entry) || (entry->createHeap && !get_heap(slot, id, entry))) {
            drop_heap(slot, id);
            return SharedRegion_E_FAIL;
        }
    }
    slot->entry = *entry;
    return SharedRegion_S_SUCCESS;
}

Int SharedRegion_clearEntry(UInt16 id)
{
    struct slot *slot = slot_of(id);
    if (!slot || id == 0)
        return refusal();
    SharedRegion_entryInit(&slot->entry);
    drop_heap(slot, id);
    return SharedRegion_S_SUCCESS;
}

Ptr SharedRegion_getHeap(UInt16 id)
{
    struct slot *slot = slot_of(id);
    return slot && slot->heap.record.handle ? &slot->heap : NULL;
}

UInt16 SharedRegion_getNumRegions(Void)
{
    return have_table() ? table->count : 0;
}

UInt16 SharedRegion_getId(Ptr addr)
{
    for (UInt16 id = 0; slot_of(id); id++) {
        if (holds(valid_entry(id), addr))
            return id;
    }
    return SharedRegion_INVALIDREGIONID;
}

UInt16 SharedRegion_getIdByName(String name)
{
    for (UInt16 id = 0; name && slot_of(id); id++) {
        const SharedRegion_Entry *entry = valid_entry(id);
        if (entry && entry->name && strcmp(entry->name, name) == 0)
            return id;
    }
    return SharedRegion_INVALIDREGIONID;
}

SizeT SharedRegion_getCacheLineSize(UInt16 id)
{
    return slot_of(id) ? table->slots[id].entry.cacheLineSize : 0;
}

Bool SharedRegion_isCacheEnabled(UInt16 id)
{
    return slot_of(id) && table->slots[id].entry.cacheEnable;
}

Ptr SharedRegion_getPtr(SharedRegion_SRPtr srPtr)
{
    if (srPtr == SharedRegion_INVALIDSRPTR || !have_table())
        return NULL;
    const SharedRegion_Entry *entry = valid_entry((UInt16)(srPtr >> table->offset_bits));
    uint32_t offset = srPtr & ((1u << table->offset_bits) - 1);
    return entry && offset < entry->len ? (char *)entry->base + offset : NULL;
}

SharedRegion_SRPtr SharedRegion_getSRPtr(Ptr addr, UInt16 id)
{
    const SharedRegion_Entry *entry = valid_entry(id);
    if (!holds(entry, addr))
        return SharedRegion_INVALIDSRPTR;
    uint32_t offset = (uint32_t)((char *)addr - (char *)entry->base);
    return offset >> table->offset_bits ? SharedRegion_INVALIDSRPTR
                                        : (uint32_t)id << table->offset_bits | offset;
}

SharedRegion_SRPtr SharedRegion_invalidSRPtr(Void)
{
    return SharedRegion_INVALIDSRPTR;
}

Bool SharedRegion_translateEnabled(Void)
{
    return TRUE;
}

Int yoke_ti_place(UInt16 regionId, void *sharedAddr, size_t bytes, struct yoke_ti_place *place)
{
    const SharedRegion_Entry *entry = valid_entry(sharedAddr ? SharedRegion_getId(sharedAddr) : regionId);
    *place = (struct yoke_ti_place){.region = entry ? yoke_region_of(entry->base) : -1, .memory = sharedAddr};
    if (place->region < 0)
        return refusal();
    if (sharedAddr)
        return bytes <= entry->len - (size_t)((char *)sharedAddr - (char *)entry->base) ? TI_S_SUCCESS
                                                                                        : TI_E_INVALIDARG;
    yoke_heap heap = table->slots[regionId].heap.record.handle;
    if (!bytes || (heap && heap == yoke_heap_of_region(place->region)))
        return TI_S_SUCCESS;
    if (yoke_heap_alloc(heap, bytes, 0, &place->memory) < 0)
        return TI_E_MEMORY;
    place->taken = heap;
    return TI_S_SUCCESS;
}

void yoke_ti_unplace(const struct yoke_ti_place *place)
{
    if (place->taken)
        yoke_heap_free(place->taken, place->memory);
}
