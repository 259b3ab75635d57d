#ifndef SYSLINK_TEST_CASES_H
#define SYSLINK_TEST_CASES_H

#include <ti/syslink/Std.h>

#include <string.h>
#include <ti/ipc/HeapBufMP.h>
#include <ti/ipc/HeapMemMP.h>
#include <ti/ipc/Ipc.h>
#include <ti/ipc/ListMP.h>
#include <ti/ipc/MessageQ.h>
#include <ti/ipc/NameServer.h>
#include <ti/ipc/Notify.h>
#include <ti/syslink/SysLink.h>
#include <ti/syslink/utils/Cache.h>
#include <ti/syslink/utils/List.h>
#include <ti/syslink/utils/Memory.h>

#include "harness/harness.h"

#define ID(player) ((UInt16)core_of(player))
#define PASSES(call) CHECK_EQUAL(call, 0)

void messages_keep_their_order(void);
void messages_of_every_kind(void);
void queues_refuse_mistakes(void);
void events_report_the_receiver(void);
void gates_exclude(void);
void lists_link(void);
void block_heaps(void);
void heaps_in_a_late_region(void);
void ring_handles(void);
void ring_grants(void);
void ring_exact_grants(void);
void ring_attributes(void);
void ring_flushes(void);
void ring_notifiers(void);
void ring_notifies_a_deaf_reader(void);
void ring_under_load(void);
void ring_outlives_a_peer(void);
void frame_managers(void);
void frame_queues(void);
void frame_notifiers(void);
void frames_under_load(void);
void frames_outlive_a_reader(void);

#endif
