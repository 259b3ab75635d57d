/* A message's fields. Freeing is in pool.c, whose hot path it is. */
#include "memory/message.h"

int yoke_message_check_called(const void *message, yoke_pointer *pointer)
{
    return yoke_message_check_inline(message, pointer);
}

static int set_field(void *message, size_t field, uint32_t value)
{
    yoke_pointer pointer;
    int result = yoke_message_check(message, &pointer);
    if (result < 0)
        return result;
    struct yoke_wire_message *header = yoke_header_of(message);
    *(yoke_word *)((char *)header + field) = value;
    yoke_region_write_back(pointer, header, sizeof *header);
    return YOKE_OK;
}

int yoke_message_size(const void *message)
{
    yoke_pointer pointer;
    int result = yoke_message_check(message, &pointer);
    if (result < 0)
        return result;
    uint32_t size = yoke_header_of(message)->size;
    return yoke_bytes_at(pointer, size) ? (int)size : YOKE_ERROR_CORRUPT;
}

int yoke_message_resize(void *message, size_t size)
{
    yoke_pointer pointer;
    int result = yoke_message_check(message, &pointer);
    if (result < 0)
        return result;
    if (size > yoke_header_of(message)->capacity)
        return YOKE_ERROR_TOO_BIG;
    yoke_message_keep_up(yoke_port_write_back, message,
                         pointer); /* or dirty lines past the new end would stay behind */
    return set_field(message, offsetof(struct yoke_wire_message, size), (uint32_t)size);
}

int yoke_message_priority(const void *message)
{
    yoke_pointer pointer;
    int result = yoke_message_check(message, &pointer);
    return result < 0 ? result : (int)(yoke_header_of(message)->envelope.sequence % YOKE_SEQUENCE_STEP);
}

int yoke_message_set_priority(void *message, yoke_priority priority)
{
    if ((uint32_t)priority > YOKE_PRIORITY_URGENT)
        return YOKE_ERROR_ARGUMENT;
    return set_field(message, offsetof(struct yoke_wire_message, envelope.sequence), priority);
}

yoke_handle yoke_message_reply(const void *message)
{
    yoke_pointer pointer;
    return yoke_message_check(message, &pointer) < 0 ? YOKE_NO_HANDLE : yoke_header_of(message)->reply;
}

int yoke_message_set_reply(void *message, yoke_handle queue)
{
    return set_field(message, offsetof(struct yoke_wire_message, reply), queue);
}

int yoke_message_share(void *message)
{
    uint32_t changes = yoke_local.header ? yoke_peek(&yoke_core_at(yoke_local.core)->changes) : 0;
    set_field(message, offsetof(struct yoke_wire_message, sharer),
              yoke_local.core + YOKE_CORES_MAX * changes);
    int result = set_field(message, offsetof(struct yoke_wire_message, state), YOKE_MESSAGE_SHARED);
    if (result == YOKE_OK)
        YOKE_CHECK(yoke_check_released(message, yoke_header_of(message)->capacity));
    return result;
}
