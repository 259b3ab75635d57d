/* Creating, opening and closing a RingIO. */
#include "compat/ti/ring_io.h"

#include <stdlib.h>
#include <string.h>

#define SPACE "RingIO"

Void RingIO_Params_init(Void *params)
{
    if (params)
        memset(params, 0, sizeof(RingIO_Params));
}

Void RingIOShm_Params_init(Void *params)
{
    if (params)
        memset(params, 0, sizeof(RingIOShm_Params));
}

static bool is_valid(const RingIOShm_Params *params)
{
    return params && params->commonParams.interfaceType == RingIO_Type_SHAREDMEM &&
           params->dataSharedAddrSize <= YOKE_STREAM_BYTES_MAX &&
           params->footBufSize <= YOKE_STREAM_BYTES_MAX &&
           params->attrSharedAddrSize <= YOKE_STREAM_BYTES_MAX;
}

/* The control address only names the ring. It takes a line, so that programs can allocate it. */
UInt32 RingIO_sharedMemReq(const Void *params, RingIO_sharedMemReqDetails *details)
{
    const RingIOShm_Params *wanted = params;
    RingIO_sharedMemReqDetails needs = {0};
    if (is_valid(wanted))
        needs = (RingIO_sharedMemReqDetails){
            yoke_ti_whole_lines(wanted->ctrlRegionId, wanted->ctrlSharedAddr, 1),
            yoke_ti_whole_lines(wanted->dataRegionId, wanted->dataSharedAddr,
                                wanted->dataSharedAddrSize + wanted->footBufSize),
            yoke_ti_whole_lines(wanted->attrRegionId, wanted->attrSharedAddr, wanted->attrSharedAddrSize)};
    if (details)
        *details = needs;
    return needs.ctrlSharedMemReq + needs.dataSharedMemReq + needs.attrSharedMemReq;
}

static int create_stream(const char *name, const void *config, yoke_handle *stream)
{
    return yoke_stream_create(name, config, stream);
}

static bool place_attributes(RingIO_Handle ring, const RingIOShm_Params *params)
{
    struct yoke_ti_place *place = &ring->attributes;
    if (!params->attrSharedAddrSize)
        return true;
    if (yoke_ti_place(params->attrRegionId, params->attrSharedAddr, params->attrSharedAddrSize, place) < 0)
        return false;
    if (place->memory || (!ring->data.memory && place->region == ring->data.region))
        return true;
    /* A stream takes space from one region only. */
    yoke_heap heap = yoke_heap_of_region(place->region);
    if (yoke_heap_alloc(heap, params->attrSharedAddrSize, 0, &place->memory) < 0)
        return false;
    place->taken = heap;
    return true;
}

static bool make(RingIO_Handle ring, const RingIOShm_Params *params)
{
    if (!yoke_ti_listing_plan(&ring->listing, SPACE, params->commonParams.name, params->ctrlSharedAddr) ||
        yoke_ti_place(params->dataRegionId, params->dataSharedAddr,
                      params->dataSharedAddrSize + params->footBufSize, &ring->data) < 0 ||
        !place_attributes(ring, params))
        return false;
    yoke_stream_config config = {.capacity = params->dataSharedAddrSize,
                                 .foot = params->footBufSize,
                                 .attribute_area = params->attrSharedAddrSize,
                                 .region = ring->data.region,
                                 .memory = ring->data.memory,
                                 .attribute_memory = ring->attributes.memory};
    return yoke_ti_create_part(&ring->listing, 0, create_stream, &config, &ring->stream) == YOKE_OK &&
           yoke_ti_list(&ring->listing, &ring->stream, sizeof ring->stream);
}

static void discard(RingIO_Handle ring)
{
    if (ring->stream)
        yoke_stream_close(ring->stream);
    yoke_ti_unplace(&ring->data);
    yoke_ti_unplace(&ring->attributes);
    free(ring);
}

RingIO_Handle RingIO_create(const Void *params)
{
    RingIO_Handle ring = is_valid(params) ? calloc(1, sizeof *ring) : NULL;
    if (!ring || make(ring, params))
        return ring;
    discard(ring);
    return NULL;
}

Int RingIO_delete(RingIO_Handle *handle)
{
    if (!yoke_ti_ready())
        return RingIO_E_INVALIDSTATE;
    if (!handle || !*handle)
        return RingIO_E_INVALIDARG;
    if ((*handle)->end)
        return RingIO_E_INVALIDCONTEXT;
    yoke_ti_unlist(&(*handle)->listing);
    discard(*handle);
    *handle = NULL;
    return RingIO_S_SUCCESS;
}

static Int open_end(const char *name, Ptr address, const RingIO_openParams *params, const UInt16 *processors,
                    RingIO_Handle *handle)
{
    if (handle)
        *handle = NULL;
    if (!handle || !params || (UInt32)params->openMode > RingIO_MODE_WRITER)
        return RingIO_E_INVALIDARG;
    yoke_stream stream;
    Int status = yoke_ti_look_up(SPACE, processors, name, address, &stream, sizeof stream);
    if (status < 0)
        return status;
    RingIO_Handle ring = calloc(1, sizeof *ring);
    if (!ring)
        return RingIO_E_MEMORY;
    ring->writes = params->openMode == RingIO_MODE_WRITER;
    ring->exact = params->flags & RingIO_NEED_EXACT_SIZE;
    int result =
        yoke_stream_open_handle(stream, ring->writes ? YOKE_STREAM_WRITER : YOKE_STREAM_READER, &ring->end);
    if (result < 0)
        free(ring);
    else
        *handle = ring;
    return result == YOKE_ERROR_EXISTS || result == YOKE_ERROR_UNREACHABLE ? RingIO_E_FAIL
                                                                           : yoke_ti_status(result);
}

Int RingIO_open(String name, const RingIO_openParams *params, UInt16 *procIds, RingIO_Handle *handle)
{
    return open_end(name, NULL, params, procIds, handle);
}

Int RingIO_openByAddr(Ptr ctrlSharedAddr, const RingIO_openParams *params, RingIO_Handle *handle)
{
    return open_end(NULL, ctrlSharedAddr, params, NULL, handle);
}

Int RingIO_close(RingIO_Handle *handle)
{
    Int status = yoke_ti_ready() ? yoke_ti_ring_check(handle ? *handle : NULL) : RingIO_E_INVALIDSTATE;
    if (status < 0)
        return status;
    RingIO_unregisterNotifier(*handle);
    yoke_stream_close((*handle)->end);
    free(*handle);
    *handle = NULL;
    return RingIO_S_SUCCESS;
}
