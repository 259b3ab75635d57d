/* Creating, opening and closing a FrameQBufMgr. */
#include "compat/ti/frame_manager.h"

#include <stdio.h>
#include <stdlib.h>

#define SPACE "FrameQBufMgr"
#define POOLS_SPACE "FrameQBufMgr pools"

_Static_assert(sizeof(Frame_FrameHeader) == 56 && sizeof(Frame_FrameBufInfo) == 32, "programs rely on these");

static FrameQBufMgr_Handle managers;
static unsigned manager_setups;

static void forget_managers(void)
{
    managers = NULL;
}

static struct yoke_ti_reset reset = {.run = forget_managers};

/* A BIOS program goes on using the other modules, so there these calls only count. */
Int32 yoke_ti_frames_setup(unsigned *setups)
{
    if ((YOKE_TI_BIOS ? !yoke_ti_ready() : yoke_ti_setup() < 0))
        return FrameQBufMgr_E_FAIL;
    uintptr_t key = yoke_ti_lock();
    bool is_repeat = (*setups)++;
    yoke_ti_unlock(key);
    return is_repeat ? FrameQBufMgr_S_ALREADYSETUP : FrameQBufMgr_S_SUCCESS;
}

Int32 yoke_ti_frames_destroy(unsigned *setups)
{
    uintptr_t key = yoke_ti_lock();
    bool was_set_up = *setups;
    *setups -= was_set_up;
    yoke_ti_unlock(key);
    if (was_set_up && !YOKE_TI_BIOS)
        yoke_ti_destroy();
    return was_set_up ? FrameQBufMgr_S_SUCCESS : FrameQBufMgr_S_ALREADYDESTROYED;
}

Void FrameQBufMgr_getConfig(FrameQBufMgr_Config *config)
{
    if (config)
        *config = (FrameQBufMgr_Config){YOKE_TI_EVENT_FRAME_POOLS, FrameQBufMgr_MAXINSTANCES, TRUE};
}

Int32 FrameQBufMgr_setup(FrameQBufMgr_Config *config)
{
    (void)config;
    return yoke_ti_frames_setup(&manager_setups);
}

Int32 FrameQBufMgr_destroy(Void)
{
    return yoke_ti_frames_destroy(&manager_setups);
}

void FrameQBufMgr_ShMem_Params_init(FrameQBufMgr_ShMem_Params *params)
{
    if (params)
        *params = (FrameQBufMgr_ShMem_Params){.commonCreateParams.size = sizeof *params,
                                              .localProtect = GateMP_LocalProtect_INTERRUPT,
                                              .remoteProtect = GateMP_RemoteProtect_SYSTEM,
                                              .numNotifyEntries = 1};
}

UInt32 FrameQBufMgr_getBaseHeaderSize(UInt8 buffers)
{
    return (UInt32)(sizeof(Frame_FrameHeader) + (buffers ? buffers - 1u : 0) * sizeof(Frame_FrameBufInfo));
}

/* Describes one of the pools, and returns the bytes that it takes or else 0. */
static UInt32 plan_pool(const FrameQBufMgr_ShMem_Params *params, UInt32 pool, int region,
                        yoke_frame_pool_config *config)
{
    UInt32 buffer_count = params->numFrameBufsInFrame[pool];
    UInt32 spares = params->numFreeHeaderBufsInPool[pool];
    const FrameQBufMgr_FrameBufParams *buffers = params->frameBufParams[pool];
    *config = (yoke_frame_pool_config){.count = params->numFreeFramesInPool[pool],
                                       .duplicates = spares ? spares : YOKE_FRAME_NO_DUPLICATES,
                                       .extension = params->frameHeaderBufSize[pool],
                                       .region = region};
    if (buffer_count > FrameQBufMgr_MAX_FRAMEBUFS || (buffer_count && !buffers) ||
        spares > YOKE_FRAME_DUPLICATES_MAX || config->extension > UINT16_MAX)
        return 0;
    UInt32 base = FrameQBufMgr_getBaseHeaderSize((UInt8)buffer_count);
    if (config->extension < base)
        config->extension = base;
    for (UInt32 index = 0; index < buffer_count; index++) {
        if (!buffers[index].size || (buffers[index].align & (buffers[index].align - 1)))
            return 0;
        config->planes[index].size = buffers[index].size;
        if (buffers[index].align > config->alignment)
            config->alignment = buffers[index].align;
    }
    int bytes = yoke_frame_pool_bytes(config);
    return bytes < 0 ? 0 : (UInt32)bytes;
}

/* The bytes of all pools, or 0 if the parameters are not valid. */
static UInt32 plan_pools(const FrameQBufMgr_ShMem_Params *params)
{
    struct yoke_ti_place place;
    if (!params || params->commonCreateParams.ctrlInterfaceType != FrameQBufMgr_INTERFACE_SHAREDMEM ||
        params->headerInterfaceType != FrameQBufMgr_HDRINTERFACE_SHAREDMEM ||
        params->bufInterfaceType != FrameQBufMgr_BUFINTERFACE_SHAREDMEM ||
        params->numFreeFramePools > FrameQBufMgr_MAX_POOLS || params->frmBuf_regionId > UINT16_MAX ||
        yoke_ti_place((UInt16)params->frmBuf_regionId, params->sharedAddrFrmBuf, 0, &place) < 0)
        return 0;
    UInt32 total = 0;
    for (UInt32 pool = 0; pool < params->numFreeFramePools; pool++) {
        yoke_frame_pool_config config;
        UInt32 bytes = plan_pool(params, pool, place.region, &config);
        if (!bytes || (total += bytes) > INT32_MAX)
            return 0;
    }
    return total;
}

/* The control and header areas are not used. Each takes a line, so that programs can allocate it. */
UInt32 FrameQBufMgr_ShMem_sharedMemReq(const FrameQBufMgr_ShMem_Params *params, UInt32 *headerBytes,
                                       UInt32 *frameBytes)
{
    UInt32 bytes = plan_pools(params);
    if (headerBytes)
        *headerBytes = bytes ? yoke_ti_whole_lines(params->hdrBuf_regionId, params->sharedAddrHdrBuf, 1) : 0;
    if (frameBytes)
        *frameBytes =
            bytes ? yoke_ti_whole_lines(params->frmBuf_regionId, params->sharedAddrFrmBuf, bytes) : 0;
    return bytes ? yoke_ti_whole_lines(params->regionId, params->sharedAddr, 1) : 0;
}

struct key {
    char text[sizeof "FFFFFFFF"];
};

static const char *key_of(uint32_t id, struct key *key)
{
    snprintf(key->text, sizeof key->text, "%x", (unsigned)id);
    return key->text;
}

static FrameQBufMgr_Handle new_manager(size_t pool_count)
{
    FrameQBufMgr_Handle manager = calloc(1, sizeof *manager + pool_count * sizeof *manager->pools);
    if (manager)
        manager->pools = (struct yoke_ti_frame_pool *)(manager + 1);
    return manager;
}

static FrameQBufMgr_Handle enrol(FrameQBufMgr_Handle manager)
{
    yoke_ti_on_reset(&reset);
    uintptr_t key = yoke_ti_lock();
    FrameQBufMgr_Handle *end = &managers;
    while (*end)
        end = &(*end)->next;
    *end = manager;
    yoke_ti_unlock(key);
    return manager;
}

static void discard(FrameQBufMgr_Handle manager)
{
    uintptr_t key = yoke_ti_lock();
    FrameQBufMgr_Handle *place = &managers;
    while (*place && *place != manager)
        place = &(*place)->next;
    if (*place)
        *place = manager->next;
    yoke_ti_unlock(key);
    FrameQBufMgr_unregisterNotifier(manager);
    while (manager->pool_count)
        yoke_frame_pool_close(manager->pools[--manager->pool_count].handle);
    yoke_ti_unplace(&manager->place);
    free(manager);
}

static int create_pool(const char *name, const void *config, yoke_handle *pool)
{
    return yoke_frame_pool_create(name, config, pool);
}

static bool create_pools(FrameQBufMgr_Handle manager, const FrameQBufMgr_ShMem_Params *params)
{
    char *memory = manager->place.memory;
    for (UInt32 number = 0; number < params->numFreeFramePools; manager->pool_count = ++number) {
        struct yoke_ti_frame_pool *pool = &manager->pools[number];
        yoke_frame_pool_config config;
        UInt32 bytes = plan_pool(params, number, manager->place.region, &config);
        config.memory = memory;
        if (yoke_ti_create_part(&manager->listing, number, create_pool, &config, &pool->handle) < 0)
            return false;
        if (memory)
            memory += bytes;
        pool->headers = config.count + params->numFreeHeaderBufsInPool[number];
        pool->header_bytes = config.extension;
        pool->buffer_count = params->numFrameBufsInFrame[number];
        for (UInt32 index = 0; index < pool->buffer_count; index++) {
            pool->buffers[index].format = params->frameBufParams[number][index].pixelFormat;
            pool->buffers[index].height = params->frameBufParams[number][index].height;
            pool->buffers[index].width = params->frameBufParams[number][index].width;
        }
    }
    return true;
}

static bool publish(FrameQBufMgr_Handle manager)
{
    struct key key;
    uint32_t id = FrameQBufMgr_getId(manager);
    if (yoke_ti_publish(POOLS_SPACE, key_of(id, &key), manager->pools,
                        manager->pool_count * sizeof *manager->pools) < 0)
        return false;
    if (yoke_ti_list(&manager->listing, &id, sizeof id))
        return true;
    yoke_ti_withdraw(POOLS_SPACE, key.text);
    return false;
}

FrameQBufMgr_Handle FrameQBufMgr_create(Ptr params)
{
    const FrameQBufMgr_ShMem_Params *wanted = params;
    UInt32 bytes = plan_pools(wanted);
    if (!bytes || (wanted->sharedAddrFrmBuf && wanted->sharedAddrFrmBufSize < bytes))
        return NULL;
    FrameQBufMgr_Handle manager = new_manager(wanted->numFreeFramePools);
    if (!manager)
        return NULL;
    manager->created = true;
    if (yoke_ti_listing_plan(&manager->listing, SPACE, wanted->commonCreateParams.name, wanted->sharedAddr) &&
        yoke_ti_place((UInt16)wanted->frmBuf_regionId, wanted->sharedAddrFrmBuf, bytes, &manager->place) >=
            0 &&
        create_pools(manager, wanted) && publish(manager))
        return enrol(manager);
    discard(manager);
    return NULL;
}

Int yoke_ti_manager_find(const char *name, void *address, uint32_t *id)
{
    return yoke_ti_look_up(SPACE, NULL, name, address, id, sizeof *id);
}

Int yoke_ti_manager_open(uint32_t id, FrameQBufMgr_Handle *handle)
{
    struct key key;
    Int bytes = yoke_ti_find(NULL, POOLS_SPACE, key_of(id, &key), NULL, 0);
    if (bytes < 0)
        return bytes;
    size_t pool_count = (size_t)bytes / sizeof(struct yoke_ti_frame_pool);
    if (pool_count - 1 >= FrameQBufMgr_MAX_POOLS)
        return TI_E_FAIL;
    FrameQBufMgr_Handle manager = new_manager(pool_count);
    if (!manager)
        return TI_E_MEMORY;
    Int status = yoke_ti_look_up(POOLS_SPACE, NULL, key.text, NULL, manager->pools,
                                 pool_count * sizeof *manager->pools);
    while (status == TI_S_SUCCESS && manager->pool_count < pool_count) {
        int result = yoke_frame_pool_open_handle(manager->pools[manager->pool_count].handle);
        status = result == YOKE_ERROR_UNREACHABLE ? TI_E_FAIL : yoke_ti_status(result);
        manager->pool_count += status == TI_S_SUCCESS;
    }
    if (status < 0)
        discard(manager);
    else
        *handle = enrol(manager);
    return status;
}

static Int32 open_manager(FrameQBufMgr_Handle *handle, const FrameQBufMgr_CommonOpenParams *params,
                          bool by_name)
{
    if (handle)
        *handle = NULL;
    if (!handle || !params)
        return FrameQBufMgr_E_INVALIDARG;
    uint32_t id;
    Int status = yoke_ti_manager_find(by_name ? params->name : NULL, params->sharedAddr, &id);
    switch (status < 0 ? status : yoke_ti_manager_open(id, handle)) {
    case TI_S_SUCCESS:
        return FrameQBufMgr_S_SUCCESS;
    case TI_E_INVALIDARG:
        return FrameQBufMgr_E_INVALIDARG;
    case TI_E_NOTFOUND:
        return FrameQBufMgr_E_NOTFOUND;
    case TI_E_MEMORY:
        return FrameQBufMgr_E_ALLOC_MEMORY;
    case TI_E_INVALIDSTATE:
        return FrameQBufMgr_E_INVALIDSTATE;
    default:
        return FrameQBufMgr_E_FAIL;
    }
}

Int32 FrameQBufMgr_open(FrameQBufMgr_Handle *handle, Ptr openParams)
{
    return open_manager(handle, openParams, true);
}

Int32 FrameQBufMgr_openByAddr(FrameQBufMgr_Handle *handle, Ptr openParams)
{
    return open_manager(handle, openParams, false);
}

static Int32 release(FrameQBufMgr_Handle *handle, bool created)
{
    if (!yoke_ti_ready())
        return FrameQBufMgr_E_INVALIDSTATE;
    if (!handle || !*handle)
        return FrameQBufMgr_E_INVALIDARG;
    if ((*handle)->created != created)
        return FrameQBufMgr_E_ACCESSDENIED;
    if (created) {
        struct key key;
        yoke_ti_unlist(&(*handle)->listing);
        yoke_ti_withdraw(POOLS_SPACE, key_of(FrameQBufMgr_getId(*handle), &key));
    }
    discard(*handle);
    *handle = NULL;
    return FrameQBufMgr_S_SUCCESS;
}

Int32 FrameQBufMgr_delete(FrameQBufMgr_Handle *handle)
{
    return release(handle, true);
}

Int32 FrameQBufMgr_close(FrameQBufMgr_Handle *handle)
{
    return release(handle, false);
}

UInt32 FrameQBufMgr_getId(FrameQBufMgr_Handle handle)
{
    return handle ? handle->pools[0].handle : (UInt32)-1;
}

Ptr FrameQBufMgr_getHandle(UInt32 id)
{
    uintptr_t key = yoke_ti_lock();
    FrameQBufMgr_Handle manager = managers;
    while (manager && manager->pools[0].handle != id)
        manager = manager->next;
    yoke_ti_unlock(key);
    return manager;
}
