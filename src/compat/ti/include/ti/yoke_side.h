/* Which side of which release is being compiled. `yoke cc --api` defines SYSLINK_BUILD_RTOS for bios, and
 * YOKE_IPC3 for ipc3. Not for programs. */
#ifndef YOKE_TI_SIDE_H
#define YOKE_TI_SIDE_H

#ifdef SYSLINK_BUILD_RTOS
#define YOKE_TI_BIOS 1
#else
#define YOKE_TI_BIOS 0
#endif

#ifdef YOKE_IPC3
#define YOKE_TI_IPC3 1
#include <ti/yoke_ipc3_names.h>
#else
#define YOKE_TI_IPC3 0
#endif

#define YOKE_TI_SYSLINK_LINUX (!YOKE_TI_BIOS && !YOKE_TI_IPC3)
#define YOKE_TI_IPC3_LINUX (!YOKE_TI_BIOS && YOKE_TI_IPC3)

/* clang-format off */
#ifdef __cplusplus
#define YOKE_TI_BEGIN extern "C" {
#define YOKE_TI_END }
#else
#define YOKE_TI_BEGIN
#define YOKE_TI_END
#endif
/* clang-format on */

#endif
