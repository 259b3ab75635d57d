/* Creating, opening and closing a FrameQ. */
#include "compat/ti/frame_q.h"

#include <stdlib.h>

#define SPACE "FrameQ"
#define DEPTH_LEAST 128u /* for frames that are forwarded from other managers */

struct record {
    yoke_frame_queue queue;
    uint32_t manager;
    uint32_t queue_count;
};

static unsigned setups;

Void FrameQ_getConfig(FrameQ_Config *config)
{
    if (config)
        *config = (FrameQ_Config){FrameQ_NOTIFY_RESERVED_EVENTNO, FrameQ_MAX_INSTANCES, TRUE};
}

Int32 FrameQ_setup(FrameQ_Config *config)
{
    (void)config;
    return yoke_ti_frames_setup(&setups);
}

Int32 FrameQ_destroy(Void)
{
    return yoke_ti_frames_destroy(&setups);
}

Int32 FrameQ_isSupportedInterface(UInt32 type)
{
    return type == FrameQ_INTERFACE_SHAREDMEM;
}

void FrameQ_ShMem_Params_init(FrameQ_ShMem_Params *params)
{
    if (params)
        *params = (FrameQ_ShMem_Params){.commonCreateParams.size = sizeof *params,
                                        .localProtect = GateMP_LocalProtect_INTERRUPT,
                                        .remoteProtect = GateMP_RemoteProtect_SYSTEM,
                                        .numReaders = 1,
                                        .numQueues = 1};
}

/* The address only names the queue. It takes a line, so that programs can allocate it. */
UInt32 FrameQ_ShMem_sharedMemReq(const FrameQ_ShMem_Params *params)
{
    return params ? yoke_ti_whole_lines(params->regionId, params->sharedAddr, 1) : 0;
}

static void discard(FrameQ_Handle queue)
{
    if (queue->queue)
        yoke_frame_queue_close(queue->queue);
    FrameQBufMgr_close(&queue->manager);
    free(queue);
}

static int create_queue(const char *name, const void *config, yoke_handle *queue)
{
    return yoke_frame_queue_create(name, config, queue);
}

/* A put of the manager's own frames must always find room. */
static uint32_t depth_for(FrameQBufMgr_Handle manager)
{
    uint32_t headers = 0;
    for (uint32_t pool = 0; pool < manager->pool_count; pool++)
        headers += manager->pools[pool].headers;
    return headers < DEPTH_LEAST ? DEPTH_LEAST : headers;
}

static bool make(FrameQ_Handle queue, const FrameQ_ShMem_Params *params)
{
    struct record record = {.queue_count = params->numQueues};
    if (!yoke_ti_listing_plan(&queue->listing, SPACE, params->commonCreateParams.name, params->sharedAddr) ||
        yoke_ti_manager_find(params->frameQBufMgrName, params->frameQBufMgrSharedAddr, &record.manager) < 0 ||
        yoke_ti_manager_open(record.manager, &queue->manager) < 0)
        return false;
    yoke_frame_queue_config config = {params->numReaders, params->numQueues, depth_for(queue->manager)};
    if (yoke_ti_create_part(&queue->listing, 0, create_queue, &config, &queue->queue) < 0)
        return false;
    record.queue = queue->queue;
    return yoke_ti_list(&queue->listing, &record, sizeof record);
}

FrameQ_Handle FrameQ_create(Ptr params)
{
    const FrameQ_ShMem_Params *wanted = params;
    if (!wanted || !FrameQ_isSupportedInterface(wanted->commonCreateParams.ctrlInterfaceType) ||
        wanted->numReaders - 1 >= FrameQ_MAX_INST_READERS ||
        wanted->numQueues - 1 >= FrameQ_MAXFILLEDQUEUS_FOR_READER)
        return NULL;
    FrameQ_Handle queue = calloc(1, sizeof *queue);
    if (!queue || make(queue, wanted))
        return queue;
    discard(queue);
    return NULL;
}

static Int32 from_common(Int status)
{
    switch (status) {
    case TI_S_SUCCESS:
        return FrameQ_S_SUCCESS;
    case TI_E_INVALIDARG:
        return FrameQ_E_INVALIDARG;
    case TI_E_NOTFOUND:
        return FrameQ_E_NOTFOUND;
    case TI_E_MEMORY:
        return FrameQ_E_MEMORY;
    case TI_E_INVALIDSTATE:
        return FrameQ_E_INVALIDSTATE;
    default:
        return FrameQ_E_FAIL;
    }
}

static Int32 join(FrameQ_Handle queue, const struct record *record)
{
    int result = yoke_frame_queue_open_handle(record->queue);
    if (result < 0)
        return from_common(yoke_ti_status(result));
    queue->queue = record->queue;
    queue->queue_count = record->queue_count;
    if (yoke_ti_manager_open(record->manager, &queue->manager) < 0)
        return FrameQ_E_FRAMEQBUFMGROPEN;
    bool writes = queue->mode == FrameQ_MODE_WRITER;
    result = (writes ? yoke_frame_open_writer : yoke_frame_open_reader)(queue->queue, &queue->end);
    if (result == (writes ? YOKE_ERROR_EXISTS : YOKE_ERROR_LIMIT))
        return writes ? FrameQ_E_WRITER_EXISTS : FrameQ_E_MAX_READERS;
    return from_common(yoke_ti_status(result));
}

static Int32 open_end(FrameQ_Handle *handle, const FrameQ_CommonOpenParams *params, bool by_name)
{
    if (handle)
        *handle = NULL;
    if (!handle || !params ||
        (params->openMode != FrameQ_MODE_WRITER && params->openMode != FrameQ_MODE_READER))
        return FrameQ_E_INVALIDARG;
    struct record record;
    Int32 status = from_common(yoke_ti_look_up(SPACE, NULL, by_name ? params->name : NULL, params->sharedAddr,
                                               &record, sizeof record));
    if (status < 0)
        return status;
    FrameQ_Handle queue = calloc(1, sizeof *queue);
    if (!queue)
        return FrameQ_E_MEMORY;
    queue->mode = (FrameQ_OpenMode)params->openMode;
    status = join(queue, &record);
    if (status < 0)
        discard(queue);
    else
        *handle = queue;
    return status;
}

Int32 FrameQ_open(Ptr openParams, FrameQ_Handle *handle)
{
    return open_end(handle, openParams, true);
}

Int32 FrameQ_openByAddr(FrameQ_Handle *handle, Ptr openParams)
{
    return open_end(handle, openParams, false);
}

static Int32 release(FrameQ_Handle *handle, bool created)
{
    if (!yoke_ti_ready())
        return FrameQ_E_INVALIDSTATE;
    if (!handle || !*handle)
        return FrameQ_E_INVALIDARG;
    if (((*handle)->mode == FrameQ_MODE_NONE) != created)
        return FrameQ_E_ACCESSDENIED;
    if (created) {
        yoke_ti_unlist(&(*handle)->listing);
    } else {
        FrameQ_unregisterNotifier(*handle);
        yoke_frame_close_end((*handle)->end);
    }
    discard(*handle);
    *handle = NULL;
    return FrameQ_S_SUCCESS;
}

Int32 FrameQ_delete(FrameQ_Handle *handle)
{
    return release(handle, true);
}

Int32 FrameQ_close(FrameQ_Handle *handle)
{
    return release(handle, false);
}
