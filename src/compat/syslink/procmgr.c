/* ProcMgr: handles, and a core's life. */
#include "compat/syslink/procmgr.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ti/syslink/inc/_ProcMgr.h>

#define ARGUMENTS_MAX 65536u

#define SAME_MODE(ours, theirs) ((int)YOKE_BOOT_##ours == (int)ProcMgr_BootMode_##theirs)
_Static_assert(SAME_MODE(FULL, Boot) && SAME_MODE(POWER_AND_START, NoLoad_Pwr) &&
                   SAME_MODE(START, NoLoad_NoPwr) && SAME_MODE(NONE, NoBoot),
               "boot modes convert by a cast");

static struct ProcMgr_Object {
    atomic_uint opens;
    atomic_uint attaches; /* by this process */
    _Atomic yoke_boot_mode boot_mode;
} objects[YOKE_CORES_MAX];

static void forget_handles(void)
{
    memset(objects, 0, sizeof objects);
}

/* A status cannot say what is wrong with an image. */
static Int explain(int result)
{
    if (result < 0 && result != YOKE_ERROR_STATE)
        fprintf(stderr, "yoke: %s\n", yoke_control_message());
    return yoke_ti_status(result);
}

Int yoke_procmgr_core(ProcMgr_Handle handle)
{
    if (!yoke_ti_ready())
        return ProcMgr_E_INVALIDSTATE;
    for (int core = 0; core < yoke_core_count(); core++)
        if (handle == &objects[core] && handle->opens)
            return core;
    return ProcMgr_E_HANDLE;
}

Int yoke_procmgr_describe(ProcMgr_Handle handle, yoke_core_status *status)
{
    *status = (yoke_core_status){0};
    Int core = yoke_procmgr_core(handle);
    if (core < 0)
        return core;
    int result = yoke_core_describe(core, status);
    if (handle->attaches && status->claims)
        status->boot_mode = handle->boot_mode;
    return result < 0 ? yoke_ti_status(result) : core;
}

/* Never below 0. Returns the count before. */
static unsigned count_down(atomic_uint *count)
{
    unsigned before = *count;
    while (before && !atomic_compare_exchange_weak(count, &before, before - 1))
        continue;
    return before;
}

Void ProcMgr_getConfig(ProcMgr_Config *config)
{
    if (config)
        *config = (ProcMgr_Config){0};
}

Int ProcMgr_setup(ProcMgr_Config *config)
{
    (void)config;
    return yoke_ti_setup();
}

Int ProcMgr_destroy(Void)
{
    Int status = yoke_ti_destroy();
    return status == TI_S_BUSY ? ProcMgr_S_SETUP : status;
}

Int ProcMgr_open(ProcMgr_Handle *handlePtr, UInt16 procId)
{
    if (handlePtr)
        *handlePtr = NULL;
    if (!yoke_ti_ready())
        return ProcMgr_E_INVALIDSTATE;
    if (!handlePtr || procId >= yoke_core_count())
        return ProcMgr_E_INVALIDARG;
    static struct yoke_ti_reset reset = {.run = forget_handles};
    yoke_ti_on_reset(&reset);
    *handlePtr = &objects[procId];
    return objects[procId].opens++ ? ProcMgr_S_ALREADYEXISTS : ProcMgr_S_SUCCESS;
}

Int ProcMgr_close(ProcMgr_Handle *handlePtr)
{
    if (!handlePtr)
        return ProcMgr_E_INVALIDARG;
    Int core = yoke_procmgr_core(*handlePtr);
    if (core < 0)
        return core;
    *handlePtr = NULL;
    if (count_down(&objects[core].opens) > 1)
        return ProcMgr_S_OPENHANDLE;
    objects[core].attaches = 0;
    return ProcMgr_S_SUCCESS;
}

Void ProcMgr_getAttachParams(ProcMgr_Handle handle, ProcMgr_AttachParams *params)
{
    (void)handle;
    if (params)
        *params = (ProcMgr_AttachParams){.bootMode = ProcMgr_BootMode_Boot};
}

Void ProcMgr_getStartParams(ProcMgr_Handle handle, ProcMgr_StartParams *params)
{
    (void)handle;
    if (params)
        *params = (ProcMgr_StartParams){0};
}

Int ProcMgr_attach(ProcMgr_Handle handle, ProcMgr_AttachParams *params)
{
    Int core = yoke_procmgr_core(handle);
    if (core < 0)
        return core;
    yoke_boot_mode mode = params ? (yoke_boot_mode)params->bootMode : YOKE_BOOT_FULL;
    int claims = yoke_core_claim(core, mode);
    if (claims < 0)
        return yoke_ti_status(claims);
    handle->boot_mode = mode;
    handle->attaches++;
    return claims > 1 ? ProcMgr_S_ALREADYSETUP : ProcMgr_S_SUCCESS;
}

Int ProcMgr_detach(ProcMgr_Handle handle)
{
    Int core = yoke_procmgr_core(handle);
    if (core < 0)
        return core;
    count_down(&handle->attaches);
    int claims = yoke_core_release(core);
    return claims > 0 ? ProcMgr_S_BUSY : yoke_ti_status(claims);
}

/* Power alone keeps no supervisor alive, so the attach of a process that has ended may be forgotten. Loading
 * makes up for it. */
static int load_with_power(int core, const yoke_core_status *status, const char *path,
                           const char *const *argv)
{
    int result = status->claims ? 0 : yoke_core_claim(core, YOKE_BOOT_FULL);
    if (result < 0)
        return result;
    result = yoke_core_load_argv(core, path, argv);
    if (result < 0 && !status->claims)
        yoke_core_release(core);
    return result;
}

Int ProcMgr_load(ProcMgr_Handle handle, String imagePath, UInt32 argc, String *argv, Ptr params,
                 UInt32 *fileId)
{
    (void)params;
    yoke_core_status status;
    Int core = yoke_procmgr_describe(handle, &status);
    if (core < 0)
        return core;
    if (!imagePath || !*imagePath || !fileId || (argc && !argv) || argc > ARGUMENTS_MAX)
        return ProcMgr_E_INVALIDARG;
    for (UInt32 index = 0; index < argc; index++)
        if (!argv[index])
            return ProcMgr_E_INVALIDARG;
    if (status.boot_mode != YOKE_BOOT_FULL)
        return ProcMgr_E_ACCESSDENIED;

    const char **words = calloc(argc + 1, sizeof *words);
    if (!words)
        return ProcMgr_E_MEMORY;
    if (argc)
        memcpy(words, argv, argc * sizeof *words);
    Int result = explain(load_with_power(core, &status, imagePath, words));
    free(words);
    if (result == 0)
        *fileId = ProcMgr_getLoadedFileId(handle);
    return result;
}

Int ProcMgr_unload(ProcMgr_Handle handle, UInt32 fileId)
{
    yoke_core_status status;
    Int core = yoke_procmgr_describe(handle, &status);
    if (core < 0)
        return core;
    if (fileId != status.image)
        return ProcMgr_E_INVALIDARG;
    if (status.boot_mode == YOKE_BOOT_NONE)
        return ProcMgr_S_SUCCESS;
    return status.state == YOKE_CORE_RUNNING ? ProcMgr_E_INVALIDSTATE : yoke_ti_status(yoke_core_stop(core));
}

UInt32 ProcMgr_getLoadedFileId(ProcMgr_Handle handle)
{
    yoke_core_status status;
    return yoke_procmgr_describe(handle, &status) < 0 ? 0 : status.image;
}

Int ProcMgr_start(ProcMgr_Handle handle, ProcMgr_StartParams *params)
{
    (void)params;
    yoke_core_status status;
    Int core = yoke_procmgr_describe(handle, &status);
    if (core < 0)
        return core;
    if (status.boot_mode == YOKE_BOOT_NONE)
        return status.state == YOKE_CORE_RUNNING ? ProcMgr_S_SUCCESS : ProcMgr_E_INVALIDSTATE;
    if (status.boot_mode == YOKE_BOOT_FULL && !status.image)
        return ProcMgr_E_INVALIDSTATE;
    return explain(yoke_core_start(core));
}

Int ProcMgr_stop(ProcMgr_Handle handle)
{
    yoke_core_status status;
    Int core = yoke_procmgr_describe(handle, &status);
    if (core < 0)
        return core;
    /* A program that has ended by itself was started all the same, and its loader still has to stop it. */
    if (status.state != YOKE_CORE_RUNNING && status.state != YOKE_CORE_EXITED &&
        status.state != YOKE_CORE_FAILED)
        return ProcMgr_E_INVALIDSTATE;
    return status.boot_mode == YOKE_BOOT_NONE ? ProcMgr_S_SUCCESS : explain(yoke_core_halt(core));
}

ProcMgr_State ProcMgr_getState(ProcMgr_Handle handle)
{
    static const ProcMgr_State states[] = {
        [YOKE_CORE_OFFLINE] = ProcMgr_State_Powered, [YOKE_CORE_LOADED] = ProcMgr_State_Loaded,
        [YOKE_CORE_RUNNING] = ProcMgr_State_Running, [YOKE_CORE_EXITED] = ProcMgr_State_Reset,
        [YOKE_CORE_HALTED] = ProcMgr_State_Reset,    [YOKE_CORE_FAILED] = ProcMgr_State_Unavailable,
    };
    yoke_core_status status;
    if (yoke_procmgr_describe(handle, &status) < 0 || (status.state == YOKE_CORE_OFFLINE && !status.claims))
        return ProcMgr_State_Unknown;
    return states[status.state];
}

Int ProcMgr_control(ProcMgr_Handle handle, Int32 cmd, Ptr arg)
{
    (void)cmd;
    (void)arg;
    Int core = yoke_procmgr_core(handle);
    return core < 0 ? core : ProcMgr_E_INVALIDARG;
}
