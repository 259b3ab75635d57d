/* How the library records what it does for `yoke trace`. */
#ifndef YOKE_BASE_TRACE_H
#define YOKE_BASE_TRACE_H

#include "base/shared.h"
#include "base/trace_wire.h"

/* Does nothing unless a trace is being recorded. */
void yoke_trace_record(uint32_t kind, uint32_t subject, uint32_t detail);

/* The header's `tracing`. The recorder has no modelled cache, so Linux members pass theirs by. */
YOKE_HOT uint32_t yoke_tracing(void)
{
    if (!yoke_local.header)
        return 0;
    return YOKE_PORT_THREADS ? YOKE_UNCACHED(yoke_local.header)->tracing
                             : yoke_peek(&yoke_local.header->tracing);
}

/* Linux saves the call, and firmware the code of the test. */
#define YOKE_TRACE(kind, subject, detail)                                                              \
    (!YOKE_PORT_FAST_PATHS || YOKE_UNLIKELY(yoke_tracing()) ? yoke_trace_record(kind, subject, detail) \
                                                            : (void)0)

#endif
