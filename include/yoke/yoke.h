/* Yoke's native API. Each header below is the manual of its module.
 *
 * Conventions:
 *  - A function that returns int gives a negative yoke_error on failure, and then changes nothing unless it
 *    says otherwise. Until yoke_attach() has succeeded, calls fail.
 *  - Any thread may call any function. "Interrupt-safe" marks those that a firmware interrupt handler,
 *    and so an event callback, may call too; give them the deadline YOKE_NO_WAIT there.
 *  - "Asks the supervisor" marks set-up calls. They wait for its answer, some tens of microseconds, and
 *    are not interrupt-safe. Moving data never involves the supervisor.
 */
#ifndef YOKE_YOKE_H
#define YOKE_YOKE_H

#include <yoke/core.h>
#include <yoke/counter.h>
#include <yoke/dma.h>
#include <yoke/error.h>
#include <yoke/event.h>
#include <yoke/farm.h>
#include <yoke/frame.h>
#include <yoke/gate.h>
#include <yoke/heap.h>
#include <yoke/inbox.h>
#include <yoke/list.h>
#include <yoke/memory.h>
#include <yoke/message.h>
#include <yoke/name.h>
#include <yoke/notice.h>
#include <yoke/pipeline.h>
#include <yoke/pool.h>
#include <yoke/queue.h>
#include <yoke/recovery.h>
#include <yoke/region.h>
#include <yoke/rpmsg.h>
#include <yoke/stream.h>
#include <yoke/tier.h>
#include <yoke/trace.h>
#include <yoke/types.h>
#include <yoke/wait.h>

#ifdef __linux__
#include <yoke/control.h>
#include <yoke/rpmsg_host.h>
#endif

#endif
