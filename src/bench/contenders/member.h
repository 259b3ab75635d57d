/* What all of Yoke's rows share: a temporary system, in which side N is a member of the core CN. */
#ifndef YOKE_BENCH_MEMBER_H
#define YOKE_BENCH_MEMBER_H

#include <yoke/yoke.h>

#include "bench/bench.h"
#include "bench/machine.h"

extern const struct bench_service member_service;

/* For a service with another system file, which must have a HOST. */
bool member_start_system(const char *text);
void member_stop_system(void);

void member_attach(struct bench_side *side);
void member_detach(struct bench_side *side);

/* The id of the core after this side's; the last one's is that of side 0. */
int member_next_core(const struct bench_side *side);

pid_t member_supervisor(void);

/* Returns a result of Yoke's, or fails if it is an error. */
BENCH_INLINE int member_check(int result, const char *action)
{
    if (result < 0)
        bench_fail("cannot %s: %s", action, yoke_error_text(result));
    return result;
}

#endif
