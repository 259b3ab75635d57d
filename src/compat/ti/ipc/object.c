#include "compat/ti/object.h"

#include <stdlib.h>
#include <string.h>

static struct yoke_ti_object *new_object(const struct yoke_ti_class *class)
{
    struct yoke_ti_object *object = malloc(sizeof *object);
    if (object)
        *object = (struct yoke_ti_object){.heap = {class->heap}, .class = class};
    return object;
}

/* The handles of all modules are pointers to structures, which share one representation. */
static void set_handle(void *handle, void *object)
{
    memcpy(handle, &object, sizeof object);
}

static void discard(struct yoke_ti_object *object)
{
#if !YOKE_TI_IPC3_LINUX
    yoke_ti_unplace(&object->place);
#endif
    free(object);
}

static Int place(struct yoke_ti_object *object, UInt16 region, void *address, size_t bytes)
{
#if YOKE_TI_IPC3_LINUX
    (void)object, (void)region, (void)address, (void)bytes; /* it has only gates, which need no storage */
    return TI_S_SUCCESS;
#else
    return yoke_ti_place(region, address, bytes, &object->place);
#endif
}

static bool make(struct yoke_ti_object *object, const void *params)
{
    const struct yoke_ti_class *class = object->class;
    const char *name = object->listing.name;
    int result = class->create(object, *name ? name : NULL, params);
    if (result == YOKE_ERROR_EXISTS && *name)
        result = class->create(object, NULL, params);
    if (result < 0)
        return false;
    if (yoke_ti_list(&object->listing, &object->record, sizeof object->record))
        return true;
    class->close(object);
    return false;
}

void *yoke_ti_object_create(const struct yoke_ti_class *class, const char *name, UInt16 region, void *address,
                            size_t bytes, const void *params)
{
    struct yoke_ti_listing listing;
    if (!yoke_ti_listing_plan(&listing, class->space, name, address))
        return NULL;
    struct yoke_ti_object *object = new_object(class);
    if (!object)
        return NULL;
    object->created = true;
    object->listing = listing;
    object->record.creator = yoke_ti.self;
    if (place(object, region, address, bytes) == TI_S_SUCCESS && make(object, params))
        return object;
    discard(object);
    return NULL;
}

Int yoke_ti_object_open_record(const struct yoke_ti_class *class, const struct yoke_ti_record *record,
                               void *handle)
{
    struct yoke_ti_object *object = new_object(class);
    if (!object)
        return TI_E_MEMORY;
    object->record = *record;
    int result = record->bucket_count <= YOKE_TI_BUCKETS ? class->open(object) : YOKE_ERROR_CORRUPT;
    if (result < 0)
        free(object);
    else
        set_handle(handle, object);
    return result == YOKE_ERROR_UNREACHABLE ? TI_E_FAIL : yoke_ti_status(result);
}

Int yoke_ti_object_open(const struct yoke_ti_class *class, const char *name, void *handle)
{
    if (handle)
        set_handle(handle, NULL);
    if (!yoke_ti_ready())
        return TI_E_INVALIDSTATE;
    if (!name || !handle)
        return TI_E_INVALIDARG;
    struct yoke_ti_record record = {0};
    Int status = yoke_ti_find(NULL, class->space, name, &record, sizeof record);
    return status < 0 ? status : yoke_ti_object_open_record(class, &record, handle);
}

Int yoke_ti_object_open_at(const struct yoke_ti_class *class, void *address, void *handle)
{
    char name[YOKE_TI_ADDRESS_NAME];
    return yoke_ti_object_open(class, yoke_ti_ready() && yoke_ti_address_name(address, name) ? name : NULL,
                               handle);
}

static Int release(const struct yoke_ti_class *class, void *handle, bool created)
{
    void *pointer = NULL;
    if (!yoke_ti_ready())
        return TI_E_INVALIDSTATE;
    if (handle)
        memcpy(&pointer, handle, sizeof pointer);
    struct yoke_ti_object *object = pointer;
    if (!object || object->class != class)
        return TI_E_INVALIDARG;
    if (object->created != created)
        return TI_E_INVALIDSTATE;

    yoke_ti_unlist(&object->listing);
    for (unsigned id = 0; id < YOKE_TI_MESSAGE_HEAPS; id++) {
        if (yoke_ti.message_heaps[id].heap == &object->heap)
            yoke_ti.message_heaps[id] = (struct yoke_ti_message_heap){0};
    }
    class->close(object);
    discard(object);
    set_handle(handle, NULL);
    return TI_S_SUCCESS;
}

Int yoke_ti_object_delete(const struct yoke_ti_class *class, void *handle)
{
    return release(class, handle, true);
}

Int yoke_ti_object_close(const struct yoke_ti_class *class, void *handle)
{
    return release(class, handle, false);
}
