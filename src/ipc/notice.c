#include <yoke/notice.h>

#include "base/wait.h"

static bool in_range(int core, unsigned slot)
{
    return (uint32_t)core < yoke_local.layout.cores && slot < YOKE_NOTICES;
}

int yoke_notice_post(int core, unsigned slot, uint32_t value)
{
    if (!in_range(core, slot))
        return YOKE_ERROR_ARGUMENT;
    yoke_store(&yoke_local.self->shown[core].notices[slot], value);
    yoke_members_wake();
    return YOKE_OK;
}

/* The cursor is one more than the member that was looked at last. */
uint32_t yoke_notice_next(int core, unsigned slot, uint32_t *cursor)
{
    if (!in_range(core, slot) || !cursor || *cursor > yoke_local.layout.members)
        return 0;
    for (;;) {
        uint32_t member = *cursor ? yoke_next_member((uint32_t)core, *cursor - 1) : (uint32_t)core;
        if (*cursor && !member)
            return 0;
        *cursor = member + 1;
        uint32_t value = yoke_load(&yoke_member(member)->shown[yoke_local.core].notices[slot]);
        if (value)
            return value;
    }
}

#ifdef __linux__
static int make_will(int core, uint32_t will)
{
    if (!in_range(core, 0))
        return YOKE_ERROR_ARGUMENT;
    yoke_store(&yoke_local.self->shown[core].will, will);
    return YOKE_OK;
}

int yoke_will_halt(int core)
{
    return make_will(core, YOKE_WIRE_WILL_HALT);
}

int yoke_will_post(int core, unsigned id, uint16_t payload)
{
    return id < YOKE_EVENTS ? make_will(core, (uint32_t)payload << 16 | YOKE_WIRE_WILL_POST | id)
                            : YOKE_ERROR_ARGUMENT;
}

int yoke_will_revoke(int core)
{
    return make_will(core, 0);
}
#endif
