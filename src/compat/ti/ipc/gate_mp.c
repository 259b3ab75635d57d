/* A GateMP is a native gate, whose label holds the two protection levels. */
#include "compat/ti/object.h"

#if YOKE_TI_BIOS
#include <ti/sysbios/hal/Hwi.h>
#endif

#define DEFAULT_NAME "GateMP default"
#define LABEL(local, remote) ((uint32_t)(local) | (uint32_t)(remote) << 8)

static struct yoke_ti_object default_gate;

static uint32_t label_of(const struct yoke_ti_object *gate)
{
    yoke_gate_info info;
    return gate && yoke_gate_describe(gate->record.handle, &info) == YOKE_OK ? info.label : 0;
}

static int create_gate(struct yoke_ti_object *gate, const char *name, const void *argument)
{
    const GateMP_Params *params = argument;
    yoke_gate_config config = {.label = LABEL(params->localProtect, params->remoteProtect)};
    gate->local_protect = params->localProtect;
    return yoke_gate_create_with(name, &config, &gate->record.handle);
}

static void close_gate(struct yoke_ti_object *gate)
{
    yoke_gate_close(gate->record.handle);
}

static int open_gate(struct yoke_ti_object *gate)
{
    int result = yoke_gate_open_handle(gate->record.handle);
    if (result < 0)
        return result;
    gate->local_protect = (GateMP_LocalProtect)(label_of(gate) & 0xFF);
    if (label_of(gate) >> 8 != GateMP_RemoteProtect_NONE || gate->record.creator == yoke_ti.self)
        return YOKE_OK;
    close_gate(gate);
    return YOKE_ERROR_UNREACHABLE;
}

const struct yoke_ti_class yoke_ti_gate_class = {"GateMP", NULL, create_gate, open_gate, close_gate};

YOKE_TI_OBJECT_FUNCTIONS(GateMP, yoke_ti_gate_class)

Void GateMP_Params_init(GateMP_Params *params)
{
    if (params)
        *params = (GateMP_Params){.localProtect = GateMP_LocalProtect_THREAD,
                                  .remoteProtect = GateMP_RemoteProtect_SYSTEM};
}

GateMP_Handle GateMP_create(const GateMP_Params *params)
{
    if (!params || (unsigned)params->localProtect > GateMP_LocalProtect_PROCESS ||
        (unsigned)params->remoteProtect > GateMP_RemoteProtect_CUSTOM2)
        return NULL;
    return yoke_ti_object_create(&yoke_ti_gate_class, params->name, params->regionId, params->sharedAddr, 0,
                                 params);
}

uint32_t yoke_ti_line(UInt16 region, void *address)
{
    struct yoke_ti_place place = {.region = region};
    yoke_region_info info;
#if YOKE_TI_IPC3_LINUX
    (void)address;
#else
    if (yoke_ti_place(region, address, 0, &place) < 0)
        return 0;
#endif
    return yoke_region_describe(place.region, &info) < 0 ? 0 : info.line;
}

UInt32 yoke_ti_whole_lines(UInt32 region, void *address, UInt32 bytes)
{
    uint32_t line = region <= UINT16_MAX ? yoke_ti_line((UInt16)region, address) : 0;
    return line ? (bytes + line - 1) / line * line : 0;
}

/* The address only serves as a name, but programs lay objects out by adding up these sizes. */
SizeT GateMP_sharedMemReq(const GateMP_Params *params)
{
    return params ? yoke_ti_line(params->regionId, params->sharedAddr) : 0;
}

static void forget_default(void)
{
    default_gate = (struct yoke_ti_object){0};
}

GateMP_Handle GateMP_getDefaultRemote(Void)
{
    static struct yoke_ti_reset reset = {.run = forget_default};
    if (!yoke_ti_ready())
        return NULL;
    while (!__atomic_load_n(&default_gate.record.handle, __ATOMIC_ACQUIRE)) {
        yoke_gate_config config = {.label =
                                       LABEL(GateMP_LocalProtect_INTERRUPT, GateMP_RemoteProtect_SYSTEM)};
        yoke_gate gate;
        int result = yoke_gate_create_with(DEFAULT_NAME, &config, &gate);
        if (result == YOKE_ERROR_EXISTS)
            result = yoke_gate_open(DEFAULT_NAME, YOKE_NO_WAIT, &gate);
        if (result == YOKE_ERROR_NOT_FOUND)
            continue; /* its last user left between the two calls */
        if (result < 0)
            return NULL;
        yoke_ti_on_reset(&reset);
        default_gate.local_protect = GateMP_LocalProtect_INTERRUPT;
        __atomic_store_n(&default_gate.record.handle, gate, __ATOMIC_RELEASE);
    }
    return (GateMP_Handle)&default_gate;
}

#if YOKE_TI_BIOS
static bool excludes_interrupts(const struct yoke_ti_object *gate)
{
    return gate->local_protect == GateMP_LocalProtect_INTERRUPT ||
           gate->local_protect == GateMP_LocalProtect_TASKLET;
}

uintptr_t yoke_ti_gate_protect(const struct yoke_ti_object *gate)
{
    return excludes_interrupts(gate) ? Hwi_disable() : 0;
}

void yoke_ti_gate_unprotect(const struct yoke_ti_object *gate, uintptr_t key)
{
    if (excludes_interrupts(gate))
        Hwi_restore((UInt)key);
}
#else
/* Callbacks run on a thread, which the native gate keeps out like any other. */
uintptr_t yoke_ti_gate_protect(const struct yoke_ti_object *gate)
{
    (void)gate;
    return 0;
}

void yoke_ti_gate_unprotect(const struct yoke_ti_object *gate, uintptr_t key)
{
    (void)gate, (void)key;
}
#endif

IArg GateMP_enter(GateMP_Handle handle)
{
    const struct yoke_ti_object *gate = yoke_ti_object(handle);
    if (!gate)
        return 0;
    uintptr_t key = yoke_ti_gate_protect(gate);
    yoke_gate_enter(gate->record.handle, YOKE_FOREVER);
    return (IArg)key;
}

Void GateMP_leave(GateMP_Handle handle, IArg key)
{
    const struct yoke_ti_object *gate = yoke_ti_object(handle);
    if (!gate)
        return;
    yoke_gate_leave(gate->record.handle);
    yoke_ti_gate_unprotect(gate, (uintptr_t)key);
}

GateMP_LocalProtect GateMP_getLocalProtect(GateMP_Handle handle)
{
    return handle ? yoke_ti_object(handle)->local_protect : GateMP_LocalProtect_NONE;
}

GateMP_RemoteProtect GateMP_getRemoteProtect(GateMP_Handle handle)
{
    return (GateMP_RemoteProtect)(label_of(yoke_ti_object(handle)) >> 8);
}
