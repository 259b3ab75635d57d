#include "base/shared.h"

struct yoke_local yoke_local;

void yoke_copy(volatile void *to, const volatile void *from, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((volatile uint8_t *)to)[i] = ((const volatile uint8_t *)from)[i];
}

uint32_t yoke_members_used(void)
{
    uint32_t used = yoke_peek(&yoke_local.header->members_used);
    return used < yoke_local.layout.members ? used : yoke_local.layout.members;
}

bool yoke_tenure_of(yoke_handle handle, struct yoke_tenure *tenure)
{
    if (yoke_handle_index(handle) >= yoke_local.layout.objects)
        return false;
    tenure->word = yoke_object_serial(handle);
    tenure->serial = yoke_load(tenure->word);
    return tenure->serial && yoke_peek(yoke_object_alive(handle)) == handle;
}

void *yoke_object_state(yoke_handle handle, enum yoke_kind kind, uint32_t *size)
{
    const struct yoke_wire_layout *layout = &yoke_local.layout;
    if (yoke_handle_kind(handle) != kind || yoke_handle_index(handle) >= layout->objects)
        return NULL;
    const struct yoke_wire_object *object = yoke_area(layout->object_table);
    object += yoke_handle_index(handle);
    if (yoke_load(&object->handle) != handle)
        return NULL;
    uint32_t state = object->state & ~(YOKE_WIRE_LINE - 1);
    *size = object->size;
    return state < layout->size && *size <= layout->size - state ? yoke_area(state) : NULL;
}
