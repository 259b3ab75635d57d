#include <stdlib.h>

#include "host/directory/internal.h"

#define WITHOUT_KIND 0x0FFFFFFFu

bool handles_open(struct handles *handles, uint32_t capacity)
{
    *handles = (struct handles){
        .capacity = capacity, .unused = capacity, .ring = calloc(capacity, sizeof(uint32_t))};
    for (uint32_t index = 0; handles->ring && index < capacity; index++)
        handles->ring[index] = index;
    return handles->ring;
}

yoke_handle handles_successor(yoke_handle handle)
{
    return (handle & ~WITHOUT_KIND) | ((handle + YOKE_WIRE_INDEXES) & WITHOUT_KIND);
}

yoke_handle handles_take(struct handles *handles, uint32_t kind)
{
    if (!handles->unused)
        return YOKE_NO_HANDLE;
    uint32_t last = handles->ring[handles->first];
    handles->first = (handles->first + 1) % handles->capacity;
    handles->unused--;
    return handles_successor(kind << 28 | last);
}

void handles_give(struct handles *handles, yoke_handle handle)
{
    handles->ring[(handles->first + handles->unused++) % handles->capacity] = handle & WITHOUT_KIND;
}

void handles_close(struct handles *handles)
{
    free(handles->ring);
    *handles = (struct handles){0};
}
