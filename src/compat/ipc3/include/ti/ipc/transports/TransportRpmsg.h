/* The transport that a Linux program passes to Ipc_transportConfig. */
#ifndef YOKE_TI_IPC_TRANSPORTS_TRANSPORTRPMSG_H
#define YOKE_TI_IPC_TRANSPORTS_TRANSPORTRPMSG_H

#include <ti/ipc/Ipc.h>
#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#if YOKE_TI_IPC3_LINUX
extern Ipc_TransportFactoryFxns TransportRpmsg_Factory;
#endif

YOKE_TI_END

#endif
