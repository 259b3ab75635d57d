/* Joining and leaving a system. */
#include "base/ask.h"

static void forget(void)
{
    for (uint32_t i = 0; i < YOKE_KINDS; i++) {
        const struct yoke_module *module = yoke_local.modules[i];
#if YOKE_PORT_THREADS
        if (module && module->end)
            module->end();
#endif
        if (module)
            yoke_port_forget(module->table, module->size);
    }
    yoke_port_forget(&yoke_local, sizeof yoke_local);
}

static int learn_layout(const struct yoke_port_boot *boot)
{
    struct yoke_wire_header *header = boot->area;
    const struct yoke_wire_layout *layout = &yoke_local.layout;
    struct {
        struct yoke_wire_layout layout;
        struct yoke_wire_region regions[YOKE_REGIONS_MAX];
    } copy;

    yoke_port_invalidate(header, sizeof *header); /* whether it is cached is not known yet */
    yoke_copy(&copy, header, sizeof copy);
    yoke_copy(&yoke_local.layout, &copy.layout, sizeof copy.layout);
    if (layout->magic != YOKE_WIRE_MAGIC)
        return YOKE_ERROR_CORRUPT;
    if (layout->version != YOKE_WIRE_VERSION)
        return YOKE_ERROR_VERSION;
    if (yoke_wire_sum(layout, sizeof *layout) != yoke_wire_sum(copy.regions, sizeof copy.regions) ||
        boot->member >= layout->members)
        return YOKE_ERROR_CORRUPT;

#if YOKE_PORT_THREADS
    static uint32_t attachments;
    yoke_local.attachment = ++attachments;
#endif
    yoke_local.header = header;
    yoke_local.member = boot->member;
    yoke_local.self = yoke_member(boot->member);
    yoke_local.offset_mask = (1u << layout->region_shift) - 1;
    yoke_local.core = yoke_peek(&yoke_local.self->core);
    if (yoke_local.core >= layout->cores)
        return YOKE_ERROR_CORRUPT;

    for (uint32_t id = 0; id < layout->regions; id++) {
        const struct yoke_wire_region *region = &copy.regions[id];
        if (yoke_peek(&yoke_local.self->hidden) >> id & 1)
            continue;
        struct yoke_local_region *local = &yoke_local.regions[id];
        local->base = yoke_port_map(region->offset, region->size);
        local->size = region->size;
        if (YOKE_PORT_FAST_PATHS && region->size > YOKE_MESSAGE_HEADER)
            local->header_places = (region->size - YOKE_MESSAGE_HEADER) / 8;
        local->cached = region->flags & YOKE_WIRE_REGION_CACHED;
        if (!local->base)
            return YOKE_ERROR_SYSTEM;
    }
    yoke_poke(&yoke_local.self->attached, 1);
    return YOKE_OK;
}

static int join(void)
{
    struct yoke_port_boot boot;
    yoke_port_after_fork(forget);
    int result = yoke_port_attach(&boot);
    if (result < 0)
        return result;
    result = learn_layout(&boot);
    if (result < 0) {
        yoke_port_detach();
        yoke_port_forget(&yoke_local, sizeof yoke_local);
    }
    return result;
}

int yoke_attach(void)
{
    yoke_port_begin_setup();
    int result = yoke_local.attaches ? YOKE_OK : join();
    if (result == YOKE_OK)
        yoke_local.attaches++;
    yoke_port_end_setup();
    return result;
}

int yoke_detach(void)
{
    if (yoke_port_on_handler_thread() || yoke_local.delivering)
        return YOKE_ERROR_STATE;
    yoke_port_begin_setup();
    int result = yoke_local.attaches ? YOKE_OK : YOKE_ERROR_NOT_ATTACHED;
    if (result == YOKE_OK && --yoke_local.attaches == 0) {
        if (!YOKE_PORT_DETACH_RELEASES)
            yoke_ask(&(struct yoke_ask){.operation = YOKE_ASK_RELEASE});
        yoke_port_detach();
        forget();
    }
    yoke_port_end_setup();
    return result;
}
