#include "base/ask.h"

int yoke_name_add(const char *name, const void *value, size_t size)
{
    if (size > YOKE_VALUE_MAX)
        return YOKE_ERROR_TOO_BIG;
    if (!name || (size && !value))
        return YOKE_ERROR_ARGUMENT;
    return yoke_ask(&(struct yoke_ask){.operation = YOKE_ASK_CREATE,
                                       .kind = YOKE_KIND_VALUE,
                                       .name = name,
                                       .data = value,
                                       .size = (uint16_t)size});
}

int yoke_name_find(const char *name, void *value, size_t capacity, yoke_time deadline)
{
    if (!name || (capacity && !value))
        return YOKE_ERROR_ARGUMENT;
    char nothing;
    struct yoke_ask ask = {.operation = YOKE_ASK_OPEN,
                           .kind = YOKE_KIND_VALUE,
                           .name = name,
                           .reply = value ? value : &nothing,
                           .capacity = capacity};
    return yoke_ask_until_found(&ask, deadline);
}

int yoke_name_remove(const char *name)
{
    if (!name)
        return YOKE_ERROR_ARGUMENT;
    return yoke_ask(&(struct yoke_ask){.operation = YOKE_ASK_CLOSE, .kind = YOKE_KIND_VALUE, .name = name});
}
