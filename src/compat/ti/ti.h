/* What the layers over TI's interfaces share. A source here is compiled once for each side that has it, with
 * that side's types; <ti/yoke_side.h> tells which.
 *
 *   ti/ipc/     every side: syslink, ipc3 and bios       ti/include/  their headers
 *   ti/common/  syslink and bios                         syslink/, ipc3/  that package's Linux side alone
 *   ti/bios/    bios alone
 *
 * The build finds new files in all of them. */
#ifndef YOKE_COMPAT_TI_H
#define YOKE_COMPAT_TI_H

#include <ti/yoke_side.h>
#include <yoke/yoke.h>

#if YOKE_TI_IPC3_LINUX
#include <ti/ipc/Std.h>
#else
#include <ti/syslink/Std.h>
#endif

/* The status codes that most modules have in common. Notify has those down to -8. */
enum {
    TI_S_BUSY = 2,
    TI_S_ALREADYSETUP = 1,
    TI_S_SUCCESS = 0,
    TI_E_FAIL = -1,
    TI_E_INVALIDARG = -2,
    TI_E_MEMORY = -3,
    TI_E_ALREADYEXISTS = -4,
    TI_E_NOTFOUND = -5,
    TI_E_TIMEOUT = -6,
    TI_E_INVALIDSTATE = -7,
    TI_E_OSFAILURE = -8,
};

/* The common status for a native result; any success gives 0. */
Int yoke_ti_status(int result);

/* Set-up state: state.c */

/* Whether calls may go ahead: after SysLink_setup() or Ipc_start() on Linux. BIOS sets up on the first call.
 */
bool yoke_ti_ready(void);

/* Counted. The first attaches, and gives TI_S_SUCCESS; later ones give TI_S_ALREADYSETUP. The last destroy
 * runs the resets and detaches; earlier ones give TI_S_BUSY. */
Int yoke_ti_setup(void);
Int yoke_ti_destroy(void);

/* A module's way to drop its private state, at the last destroy or in the child of a fork. Native calls fail
 * there, unless the program has also called yoke_attach() itself. Pass a
 * static one whenever there is such state; repeats do nothing. */
struct yoke_ti_reset {
    void (*run)(void);
    struct yoke_ti_reset *next;
    bool listed;
};
void yoke_ti_on_reset(struct yoke_ti_reset *reset);

/* Guards a few statements against other threads, tasks and callbacks. Call nothing inside. */
uintptr_t yoke_ti_lock(void);
void yoke_ti_unlock(uintptr_t key);

/* Programs poll in loops that never sleep. A call that tells them to try again rests first, so that the core
 * which they wait for gets a processor. */
void yoke_ti_rest(void);

/* The value of a TRUE or FALSE setting in $SL_PARAMS or SysLink_params, or else `otherwise`: common/syslink.c
 */
bool yoke_ti_setting(const char *name, bool otherwise);

/* Name spaces: names.c. A name belongs to a space, usually the module's name, and to the processor that
 * publishes it. It goes when its member leaves. All of these give a common status, and ask the supervisor. */

/* Whether an instance may have this name. NULL, for none, is allowed. */
bool yoke_ti_name_fits(const char *name);
#define YOKE_TI_NAME_BYTES 33

/* Publishes a copy of any number of bytes. Fails with TI_E_ALREADYEXISTS if this processor has the name. */
Int yoke_ti_publish(const char *space, const char *name, const void *value, size_t size);
Int yoke_ti_withdraw(const char *space, const char *name);

/* Copies the value that one processor has published, and returns its size. If that exceeds `capacity` it
 * copies nothing. */
Int yoke_ti_find_on(UInt16 processor, const char *space, const char *name, void *value, size_t capacity);

/* The same for the first processor that has the name, of those in a list that MultiProc_INVALIDID ends. NULL
 * means this one and then all the others. */
Int yoke_ti_find(const UInt16 *processors, const char *space, const char *name, void *value, size_t capacity);

/* The name under which an object at a `sharedAddr` is published for openByAddr. No instance's name equals it.
 * Returns false if the address is in no region. */
#define YOKE_TI_ADDRESS_NAME 40
bool yoke_ti_address_name(const void *address, char name[YOKE_TI_ADDRESS_NAME]);

/* Where an object's storage goes: common/shared_region.c */

struct yoke_ti_place {
    int region;        /* a native one */
    void *memory;      /* NULL if the native object is to take space from that region's heap */
    yoke_handle taken; /* the heap that `memory` came from, if that was not the program */
};

/* Finds `bytes` at `sharedAddr`, or if that is NULL in the SharedRegion entry `regionId`, which may have been
 * set at run time. Gives a common status. Unplace once the native object is closed. */
Int yoke_ti_place(UInt16 regionId, void *sharedAddr, size_t bytes, struct yoke_ti_place *place);
void yoke_ti_unplace(const struct yoke_ti_place *place);

#endif
