/* ProcMgr: a core's addresses, memory, symbols and sections. */
#include <stdlib.h>

#include "compat/syslink/procmgr.h"

#define NO_ADDRESS 0xFFFFFFFFu
#define ALL_MAPS (ProcMgr_MASTERKNLVIRT | ProcMgr_MASTERUSRVIRT | ProcMgr_SLAVEVIRT)
#define ENTRIES_MAX 128u

/* Linux puts a position-independent program beyond 32 bits. We show it here, where a fixed one would be. */
#define MOVED_IMAGE_BASE 0x400000u

/* A core and its image, which is all zeros if it has none. */
struct slave {
    int core;
    yoke_image_info image;
};

static Int find_slave(ProcMgr_Handle handle, bool arguments_are_good, struct slave *slave)
{
    *slave = (struct slave){.core = yoke_procmgr_core(handle)};
    if (slave->core < 0)
        return slave->core;
    if (!arguments_are_good)
        return ProcMgr_E_INVALIDARG;
    int result = yoke_core_image(slave->core, &slave->image);
    return result == YOKE_ERROR_STATE ? 0 : yoke_ti_status(result);
}

static Int find_file(ProcMgr_Handle handle, UInt32 file, bool arguments_are_good, struct slave *slave)
{
    Int status = find_slave(handle, arguments_are_good, slave);
    if (status < 0)
        return status;
    UInt32 loaded = ProcMgr_getLoadedFileId(handle);
    return !loaded ? ProcMgr_E_INVALIDSTATE : file == loaded ? 0 : ProcMgr_E_INVALIDARG;
}

static bool is_moved(const yoke_image_info *image, uint64_t address)
{
    return image->bias && address >= image->start && address <= image->end;
}

static uint64_t widen(const struct slave *slave, UInt32 address)
{
    uint64_t moved = (uint64_t)address - MOVED_IMAGE_BASE + slave->image.bias;
    return is_moved(&slave->image, moved) ? moved : address;
}

static bool narrow(const struct slave *slave, uint64_t address, UInt32 *narrowed)
{
    if (is_moved(&slave->image, address))
        address += MOVED_IMAGE_BASE - slave->image.bias;
    *narrowed = (UInt32)address;
    return address <= UINT32_MAX;
}

static Int copy(ProcMgr_Handle handle, UInt32 address, UInt32 *size, Ptr buffer, bool writes)
{
    struct slave slave;
    Int status = find_slave(handle, size && buffer, &slave);
    if (status == 0) {
        uint64_t wide = widen(&slave, address);
        int result = writes ? yoke_core_write(slave.core, wide, buffer, *size)
                            : yoke_core_read(slave.core, wide, buffer, *size);
        /* Without a program the core has no memory of its own. */
        status = result == YOKE_ERROR_FOREIGN || result == YOKE_ERROR_STATE ? ProcMgr_E_TRANSLATE
                                                                            : yoke_ti_status(result);
    }
    if (status < 0 && size)
        *size = 0;
    return status;
}

Int ProcMgr_read(ProcMgr_Handle handle, UInt32 procAddr, UInt32 *numBytes, Ptr buffer)
{
    return copy(handle, procAddr, numBytes, buffer, false);
}

Int ProcMgr_write(ProcMgr_Handle handle, UInt32 procAddr, UInt32 *numBytes, Ptr buffer)
{
    return copy(handle, procAddr, numBytes, buffer, true);
}

static bool is_type(ProcMgr_AddrType type)
{
    return (unsigned)type < ProcMgr_AddrType_EndValue;
}

static bool is_slaves(ProcMgr_AddrType type)
{
    return type == ProcMgr_AddrType_SlaveVirt || type == ProcMgr_AddrType_SlavePhys;
}

/* No target has an MMU that a program could see, so each side has one address for a byte. */
static void set_addresses(ProcMgr_AddrInfo *info, UInt32 masters, UInt32 slaves)
{
    for (ProcMgr_AddrType type = 0; type < ProcMgr_AddrType_EndValue; type++)
        info->addr[type] = is_slaves(type) ? slaves : masters;
}

/* `map` starts with the regions, one of which holds any range that is a mapping. */
static bool describe_range(const struct slave *slave, const yoke_memory_range *map,
                           const yoke_memory_range *range, ProcMgr_AddrInfo *info)
{
    UInt32 address;
    if (!narrow(slave, range->address, &address) || range->size > UINT32_MAX)
        return false;
    yoke_region_info region = {0};
    UInt32 masters = NO_ADDRESS;
    if (range->region >= 0 && yoke_region_describe(range->region, &region) == 0 && region.base) {
        while (map->region != range->region)
            map++;
        masters = (UInt32)((uintptr_t)region.base + (range->address - map->address));
    }
    *info = (ProcMgr_AddrInfo){.size = (UInt32)range->size,
                               .isCached = region.cached,
                               .isMapped = TRUE,
                               .mapMask = region.base ? ALL_MAPS : ProcMgr_SLAVEVIRT,
                               .refCount = range->mappings ? (UInt16)range->mappings : 1};
    set_addresses(info, masters, address);
    return true;
}

/* The core's memory map in SysLink's terms. */
struct table {
    size_t count;
    ProcMgr_AddrInfo entries[YOKE_MEMORY_RANGES_MAX];
    yoke_memory_range ranges[YOKE_MEMORY_RANGES_MAX];
};

/* The caller frees the table, also after a failure. */
static Int read_table(const struct slave *slave, struct table **made)
{
    struct table *table = *made = malloc(sizeof *table);
    if (!table)
        return ProcMgr_E_MEMORY;
    int count = yoke_core_memory(slave->core, table->ranges, YOKE_MEMORY_RANGES_MAX);
    table->count = 0;
    for (int index = 0; index < count; index++)
        table->count +=
            describe_range(slave, table->ranges, &table->ranges[index], &table->entries[table->count]);
    return yoke_ti_status(count);
}

/* Describes the bytes at an address of this type, or fails with E_TRANSLATE. */
static Int locate(const struct slave *slave, uintptr_t address, UInt32 size, ProcMgr_AddrType type,
                  ProcMgr_AddrInfo *found)
{
    struct table *table;
    Int status = read_table(slave, &table);
    if (status == 0)
        status = ProcMgr_E_TRANSLATE;
    for (size_t index = 0; status == ProcMgr_E_TRANSLATE && index < table->count; index++) {
        const ProcMgr_AddrInfo *entry = &table->entries[index];
        yoke_memory_range range = {.address = entry->addr[type], .size = entry->size};
        if (range.address == NO_ADDRESS || !yoke_memory_range_holds(&range, address, size))
            continue;
        UInt32 offset = (UInt32)(address - range.address),
               masters = entry->addr[ProcMgr_AddrType_MasterUsrVirt];
        *found = *entry;
        found->size = size;
        set_addresses(found, masters == NO_ADDRESS ? NO_ADDRESS : masters + offset,
                      entry->addr[ProcMgr_AddrType_SlaveVirt] + offset);
        status = 0;
    }
    free(table);
    return status;
}

Int ProcMgr_translateAddr(ProcMgr_Handle handle, Ptr *dstAddr, ProcMgr_AddrType dstAddrType, Ptr srcAddr,
                          ProcMgr_AddrType srcAddrType)
{
    if (dstAddr)
        *dstAddr = NULL;
    struct slave slave;
    ProcMgr_AddrInfo found = {0};
    Int status = find_slave(handle, dstAddr && is_type(dstAddrType) && is_type(srcAddrType), &slave);
    if (status == 0)
        status = locate(&slave, (uintptr_t)srcAddr, 1, srcAddrType, &found);
    if (status != 0)
        return status;
    if (found.addr[dstAddrType] == NO_ADDRESS)
        return ProcMgr_E_TRANSLATE;
    *dstAddr = (Ptr)(uintptr_t)found.addr[dstAddrType];
    return ProcMgr_S_SUCCESS;
}

/* Returns the core. */
static Int find_mapping(ProcMgr_Handle handle, ProcMgr_MapMask mask, const ProcMgr_AddrInfo *wanted,
                        ProcMgr_AddrType type, ProcMgr_AddrInfo *found)
{
    struct slave slave;
    Int status =
        find_slave(handle, wanted && wanted->size && is_type(type) && mask && !(mask & ~ALL_MAPS), &slave);
    if (status == 0)
        status = locate(&slave, wanted->addr[type], wanted->size, type, found);
    if (status != 0)
        return status == ProcMgr_E_TRANSLATE ? ProcMgr_E_MAP : status;
    return mask & ~found->mapMask ? ProcMgr_E_MAP : slave.core;
}

static Int mapping_status(int result)
{
    if (result == YOKE_ERROR_LIMIT)
        return ProcMgr_E_RESOURCE;
    return result == YOKE_ERROR_FOREIGN || result == YOKE_ERROR_NOT_FOUND ? ProcMgr_E_MAP
                                                                          : yoke_ti_status(result);
}

Int ProcMgr_map(ProcMgr_Handle handle, ProcMgr_MapMask mapMask, ProcMgr_AddrInfo *addrInfo,
                ProcMgr_AddrType srcAddrType)
{
    ProcMgr_AddrInfo found = {0};
    Int core = find_mapping(handle, mapMask, addrInfo, srcAddrType, &found);
    if (core < 0)
        return core;
    /* Only an MMU could give the slave an address of the caller's choice. */
    UInt32 chosen = addrInfo->addr[ProcMgr_AddrType_SlaveVirt],
           actual = found.addr[ProcMgr_AddrType_SlaveVirt];
    if (mapMask & ProcMgr_SLAVEVIRT && chosen != 0 && chosen != NO_ADDRESS && chosen != actual)
        return ProcMgr_E_MAP;
    int count = yoke_core_map(core, actual, found.size);
    if (count < 0)
        return mapping_status(count);
    found.mapMask = mapMask;
    found.refCount = (UInt16)count;
    *addrInfo = found;
    return ProcMgr_S_SUCCESS;
}

Int ProcMgr_unmap(ProcMgr_Handle handle, ProcMgr_MapMask mapMask, ProcMgr_AddrInfo *addrInfo,
                  ProcMgr_AddrType srcAddrType)
{
    ProcMgr_AddrInfo found = {0};
    Int core = find_mapping(handle, mapMask, addrInfo, srcAddrType, &found);
    if (core < 0)
        return core;
    int count = yoke_core_unmap(core, found.addr[ProcMgr_AddrType_SlaveVirt], found.size);
    if (count >= 0) {
        addrInfo->refCount = (UInt16)count;
        addrInfo->isMapped = count > 0;
    }
    return mapping_status(count);
}

UInt32 ProcMgr_getMaxMemoryRegions(ProcMgr_Handle handle)
{
    return yoke_procmgr_core(handle) < 0 ? 0 : ENTRIES_MAX;
}

static void fill_entries(ProcMgr_ProcInfo *info, const struct table *table)
{
    info->maxMemoryRegions = ENTRIES_MAX;
    info->numMemEntries = (UInt16)(table->count < ENTRIES_MAX ? table->count : ENTRIES_MAX);
    for (size_t index = 0; index < info->numMemEntries; index++)
        info->memEntries[index] = (ProcMgr_MappedMemEntry){.info = table->entries[index],
                                                           .srcAddrType = ProcMgr_AddrType_SlaveVirt,
                                                           .mapMask = table->entries[index].mapMask,
                                                           .inUse = TRUE};
}

Int ProcMgr_getProcInfo(ProcMgr_Handle handle, ProcMgr_ProcInfo *procInfo)
{
    struct slave slave;
    yoke_core_status core;
    struct table *table = NULL;
    Int status = find_slave(handle, procInfo != NULL, &slave);
    if (status >= 0)
        status = yoke_procmgr_describe(handle, &core);
    if (status >= 0)
        status = read_table(&slave, &table);
    if (status >= 0) {
        procInfo->bootMode = (ProcMgr_BootMode)core.boot_mode;
        fill_entries(procInfo, table);
    }
    free(table);
    return status;
}

Int ProcMgr_getSymbolAddress(ProcMgr_Handle handle, UInt32 fileId, String symbolName, UInt32 *symValue)
{
    struct slave slave;
    Int status = find_file(handle, fileId, symbolName && symValue, &slave);
    if (status < 0)
        return status;
    uint64_t address;
    int result = yoke_core_symbol(slave.core, symbolName, &address);
    /* A host program from the days of COFF spells C names with an underscore. */
    if (result == YOKE_ERROR_NOT_FOUND && symbolName[0] == '_')
        result = yoke_core_symbol(slave.core, symbolName + 1, &address);
    if (result < 0)
        return result == YOKE_ERROR_NOT_FOUND ? ProcMgr_E_SYMBOLNOTFOUND : yoke_ti_status(result);
    return narrow(&slave, address, symValue) ? ProcMgr_S_SUCCESS : ProcMgr_E_TRANSLATE;
}

Int ProcMgr_getSectionInfo(ProcMgr_Handle handle, UInt32 fileId, String sectionName,
                           ProcMgr_SectionInfo *sectionInfo)
{
    struct slave slave;
    yoke_section_info section;
    Int status = find_file(handle, fileId, sectionName && sectionInfo, &slave);
    if (status == 0)
        status = yoke_ti_status(yoke_core_section(slave.core, sectionName, &section));
    if (status != 0)
        return status;
    sectionInfo->sectId = (UInt16)section.number;
    sectionInfo->size = (UInt32)section.size;
    bool fits = section.number <= UINT16_MAX && section.size <= UINT32_MAX &&
                narrow(&slave, section.address, &sectionInfo->virtualAddress) &&
                narrow(&slave, section.physical_address, &sectionInfo->physicalAddress);
    return fits ? ProcMgr_S_SUCCESS : ProcMgr_E_TRANSLATE;
}

Int ProcMgr_getSectionData(ProcMgr_Handle handle, UInt32 fileId, ProcMgr_SectionInfo *sectionInfo, Ptr buffer)
{
    struct slave slave;
    Int status = find_file(handle, fileId, sectionInfo && buffer, &slave);
    if (status < 0)
        return status;
    return yoke_ti_status(yoke_core_section_read(slave.core, sectionInfo->sectId, buffer, sectionInfo->size));
}
