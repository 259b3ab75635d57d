/* A loader in SysLink's style. Each command is a process of its own:
 *
 *   slaveloader startup CORE IMAGE [ARGS]
 *   slaveloader state CORE
 *   slaveloader shutdown CORE */
#include <stdio.h>
#include <string.h>

#include <ti/syslink/Std.h>

#include <ti/ipc/MultiProc.h>
#include <ti/syslink/ProcMgr.h>
#include <ti/syslink/SysLink.h>

static Int startup(ProcMgr_Handle handle, UInt32 argc, String *argv)
{
    ProcMgr_AttachParams attachParams;
    ProcMgr_StartParams startParams;
    UInt32 fileId;
    ProcMgr_getAttachParams(NULL, &attachParams);
    ProcMgr_getStartParams(handle, &startParams);
    Int status = ProcMgr_attach(handle, &attachParams);
    if (status < 0)
        return status;
    status = ProcMgr_load(handle, argv[0], argc, argv, NULL, &fileId);
    if (status >= 0)
        status = ProcMgr_start(handle, &startParams);
    if (status < 0)
        ProcMgr_detach(handle);
    return status;
}

static Int shut_down(ProcMgr_Handle handle)
{
    Int status = ProcMgr_stop(handle);
    if (status >= 0)
        status = ProcMgr_unload(handle, ProcMgr_getLoadedFileId(handle));
    return status < 0 ? status : ProcMgr_detach(handle);
}

static Int perform(ProcMgr_Handle handle, int argc, char **argv)
{
    static const char *const states[] = {"unknown", "powered", "reset", "loaded", "running", "unavailable"};
    if (strcmp(argv[1], "startup") == 0 && argc > 3)
        return startup(handle, (UInt32)argc - 3, argv + 3);
    if (strcmp(argv[1], "shutdown") == 0)
        return shut_down(handle);
    if (strcmp(argv[1], "state") == 0)
        return puts(states[ProcMgr_getState(handle)]);
    return ProcMgr_E_INVALIDARG;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: slaveloader startup CORE IMAGE [ARGS] | state CORE | shutdown CORE\n", stderr);
        return 2;
    }
    SysLink_setup();
    ProcMgr_Handle handle;
    Int status = ProcMgr_open(&handle, MultiProc_getId(argv[2]));
    if (status >= 0) {
        status = perform(handle, argc, argv);
        ProcMgr_close(&handle);
    }
    SysLink_destroy();
    if (status < 0)
        fprintf(stderr, "slaveloader: %s failed with status %d\n", argv[1], status);
    return status < 0;
}
