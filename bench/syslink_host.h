/* The sides of a SysLink row: side 0 is the host, and side 1 passes its orders on to bios/task.c. */
#ifndef BENCH_SYSLINK_HOST_H
#define BENCH_SYSLINK_HOST_H

#include "bench/contenders/member.h"

/* Returns whether this side is the host. */
bool open_syslink(struct bench_side *side);
void run_task(uint64_t count);
void close_syslink(struct bench_side *side);

/* Fields of the scenarios and rows. */
#define PAIR                                                       \
    .sides = 2, .size = BENCH_SMALL, .by_state = true, .slack = 5, \
    .targets[0] = {BENCH_AT_MOST, "syslink", "yoke", 1.1}
#define TRIP PAIR, .unit = "ns", .depth = 1, .trips = true

#define NATIVE                                                                                            \
    .contender = "yoke", .description = "the native calls on the same bytes", .service = &member_service, \
    .close = member_detach
#define SYSLINK                                                                                          \
    .contender = "syslink", .description = "a SysLink host and a BIOS task", .service = &member_service, \
    .close = close_syslink

#endif
