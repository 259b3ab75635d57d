/* The life of an object: created, opened and closed by count, adopted, and reclaimed. */
#include <stdlib.h>
#include <string.h>

#include "host/directory/internal.h"

static const struct kind *const kinds[YOKE_KINDS] = {
    [YOKE_KIND_POOL] = &pool_kind,
    [YOKE_KIND_STREAM] = &stream_kind,
    [YOKE_KIND_FRAME_POOL] = &frame_pool_kind,
    [YOKE_KIND_FRAME_QUEUE] = &frame_queue_kind,
    [YOKE_KIND_FRAME_END] = &frame_end_kind,
    [YOKE_KIND_GATE] = &gate_kind,
    [YOKE_KIND_HEAP] = &heap_kind,
    [YOKE_KIND_LIST] = &list_kind,
    [YOKE_KIND_INBOX] = &inbox_kind,
};

static struct handles handles;
static uint32_t last_serial;
static struct object **by_index;
static LIST_HEAD(, object) everything;
static LIST_HEAD(, object) closed; /* held by nobody, and waiting until they are not busy */

bool objects_open(void)
{
    by_index = calloc(directory.layout.wire.objects, sizeof(struct object *));
    return handles_open(&handles, directory.layout.wire.objects) && by_index;
}

void objects_close(void)
{
    for (struct object *object = object_next(NULL), *next; object; object = next) {
        next = object_next(object);
        free(object->data);
        free(object);
    }
    LIST_INIT(&everything);
    LIST_INIT(&closed);
    free(by_index);
    by_index = NULL;
    handles_close(&handles);
}

struct object *object_find(yoke_handle handle)
{
    uint32_t index = yoke_handle_index(handle);
    struct object *object = index < handles.capacity ? by_index[index] : NULL;
    return object && object->handle == handle ? object : NULL;
}

struct object *object_next(struct object *object)
{
    return object ? LIST_NEXT(object, entry) : LIST_FIRST(&everything);
}

static struct yoke_wire_object *wire_of(const struct object *object)
{
    struct yoke_wire_object *table = yoke_area(yoke_local.layout.object_table);
    return &table[yoke_handle_index(object->handle)];
}

int object_make(enum yoke_kind kind, struct object **object)
{
    if (!handles.unused)
        return YOKE_ERROR_LIMIT;
    struct object *made = malloc(sizeof *made);
    if (!made)
        return YOKE_ERROR_SYSTEM;
    last_serial = last_serial % UINT32_MAX + 1;
    *made = (struct object){.handle = handles_take(&handles, kind),
                            .serial = last_serial,
                            .kind = kinds[kind],
                            .creator = NO_MEMBER,
                            .holds = 1,
                            .storage = YOKE_NULL_POINTER};
    LIST_INSERT_HEAD(&everything, made, entry);
    *object = by_index[yoke_handle_index(made->handle)] = made;
    return YOKE_OK;
}

int object_take_state(struct object *object, uint32_t size)
{
    object->state_size = size;
    return storage_take_state(size, &object->state);
}

void object_publish(struct object *object)
{
    struct yoke_wire_object *wire = wire_of(object);
    yoke_area_write_back(object->state, object->state_size);
    yoke_poke(&wire->state, object->state ? (uint32_t)((char *)object->state - (char *)yoke_area(0)) : 0);
    yoke_poke(&wire->size, object->state_size);
    yoke_poke(&wire->serial, object->serial);
    yoke_store(&wire->handle, object->handle);
    tracing_note_object(object);
}

static void destroy(struct object *object)
{
    yoke_store(&wire_of(object)->handle, YOKE_NO_HANDLE);
    yoke_poke(&wire_of(object)->serial, 0);
    if (object->kind->destroy)
        object->kind->destroy(object);
    if (object->state)
        storage_give_state(object->state);
    if (object->storage != YOKE_NULL_POINTER)
        storage_give(object->storage);
    by_index[yoke_handle_index(object->handle)] = NULL;
    handles_give(&handles, object->handle);
    LIST_REMOVE(object, entry);
    free(object->data);
    free(object);
}

void object_hold(struct object *object)
{
    object->holds++;
}

void object_drop(struct object *object)
{
    if (--object->holds)
        return;
    uint32_t kind = yoke_handle_kind(object->handle);
    if (names_find(kind, object->name) == object->handle)
        names_remove(kind, object->name);
    LIST_INSERT_HEAD(&closed, object, closed_entry);
}

void objects_reclaim(void)
{
    /* Destroying one object can drop others, which join the list at its head. */
    for (bool progress = true; progress;) {
        progress = false;
        for (struct object *object = LIST_FIRST(&closed), *next; object; object = next) {
            next = LIST_NEXT(object, closed_entry);
            if (object->kind->busy && object->kind->busy(object))
                continue;
            LIST_REMOVE(object, closed_entry);
            destroy(object);
            progress = true;
        }
    }
}

static int open_object(struct object *object, struct request *request)
{
    if (!member_sees(request->member, object->region))
        return YOKE_ERROR_UNREACHABLE;
    int result = object->kind->open ? object->kind->open(object, request) : YOKE_OK;
    if (result < 0)
        return result;
    object->opens[request->member]++;
    object_hold(object);
    request->handle = object->handle;
    return result;
}

static void close_object(struct object *object, uint32_t member)
{
    if (--object->opens[member] == 0) {
        if (object->creator == member)
            object->creator = NO_MEMBER;
        if (object->kind->close)
            object->kind->close(object, member);
    }
    object_drop(object);
}

static int adopt(struct object *object, struct request *request)
{
    if (object->creator != NO_MEMBER || object->parameter_size != request->size ||
        memcmp(object->parameters, request->data, request->size) != 0)
        return YOKE_ERROR_EXISTS;
    int result = open_object(object, request);
    if (result >= 0)
        object->creator = request->member;
    return result;
}

static int create(struct request *request)
{
    objects_reclaim();
    struct object *object = object_find(names_find(request->kind, request->name));
    if (object)
        return adopt(object, request);
    int result = object_make(request->kind, &object);
    if (result < 0)
        return result;
    memcpy(object->name, request->name, sizeof object->name);
    memcpy(object->parameters, request->data, request->size);
    object->parameter_size = request->size;
    object->creator = request->member;
    result = object->kind->create(object, request);
    if (result >= 0)
        result = names_add(request->kind, request->name, object->handle);
    if (result < 0) {
        destroy(object);
        objects_reclaim();
        return result;
    }
    object->opens[request->member] = 1;
    object_publish(object);
    request->handle = object->handle;
    return YOKE_OK;
}

int objects_answer(struct request *request)
{
    if (request->kind >= YOKE_KINDS || !kinds[request->kind])
        return YOKE_ERROR_ARGUMENT;
    if (request->operation == YOKE_ASK_CREATE)
        return create(request);

    bool by_name = request->operation == YOKE_ASK_OPEN && *request->name;
    struct object *object = object_find(by_name ? names_find(request->kind, request->name) : request->handle);
    if (!object || object->kind != kinds[request->kind] || !object->holds)
        return by_name ? YOKE_ERROR_NOT_FOUND : YOKE_ERROR_BAD_HANDLE;
    switch (request->operation) {
    case YOKE_ASK_OPEN:
        return open_object(object, request);
    case YOKE_ASK_CLOSE:
        if (!object->opens[request->member])
            return YOKE_ERROR_BAD_HANDLE;
        close_object(object, request->member);
        objects_reclaim();
        return YOKE_OK;
    case YOKE_ASK_COMMAND:
        return object->kind->command ? object->kind->command(object, request) : YOKE_ERROR_ARGUMENT;
    default:
        return YOKE_ERROR_ARGUMENT;
    }
}

void objects_take_over(uint32_t member)
{
    for (struct object *object = object_next(NULL); object; object = object_next(object)) {
        if (object->kind->take_over)
            object->kind->take_over(object, member);
    }
}

void objects_sweep(uint32_t departed)
{
    for (struct object *object = object_next(NULL); object; object = object_next(object)) {
        if (object->kind->sweep)
            object->kind->sweep(object, departed);
    }
}

void objects_close_those_of(uint32_t member)
{
    for (struct object *object = object_next(NULL); object; object = object_next(object)) {
        while (object->opens[member])
            close_object(object, member);
    }
    objects_reclaim();
}

void objects_describe(json_t *status)
{
    for (uint32_t kind = 0; kind < YOKE_KINDS; kind++) {
        if (kinds[kind])
            json_object_set_new(status, kinds[kind]->title, json_array());
    }
    for (uint32_t index = 0; index < handles.capacity; index++) {
        struct object *object = by_index[index];
        if (!object)
            continue;
        json_t *row = json_pack("{so ss}", "name", json_text(object->name), "creator",
                                member_core_name(object->creator));
        if (object->kind->describe)
            object->kind->describe(object, row);
        json_array_append_new(json_object_get(status, object->kind->title), row);
    }
}
