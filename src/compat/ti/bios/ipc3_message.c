/* The same again for programs that add --api ipc3, with its header layout and under its link names. */
#define YOKE_IPC3 1
#include "compat/ti/ipc/message.c" /* NOLINT(bugprone-suspicious-include) */
