#include <yoke/counter.h>

#define CACHE_TEXTS(stream, text)                                                                         \
    [YOKE_COUNT_##stream##_ACCESSES] = text " accesses", [YOKE_COUNT_##stream##_MISSES] = text " misses", \
    [YOKE_COUNT_##stream##_HITS] = text " hits",                                                          \
    [YOKE_COUNT_##stream##_PREFETCH_HITS] = text " prefetch hits",                                        \
    [YOKE_COUNT_##stream##_CONFLICT_MISSES] = text " conflict misses",                                    \
    [YOKE_COUNT_##stream##_THRASHES] = text " thrashes",                                                  \
    [YOKE_COUNT_##stream##_L2_ACCESSES] = text " L2 accesses",                                            \
    [YOKE_COUNT_##stream##_L2_MISSES] = text " L2 misses",                                                \
    [YOKE_COUNT_##stream##_L2_HITS] = text " L2 hits",                                                    \
    [YOKE_COUNT_##stream##_BUS1_CYCLES] = text " bus 1 cycles",                                           \
    [YOKE_COUNT_##stream##_BUS2_CYCLES] = text " bus 2 cycles"

const char *yoke_counter_event_text(yoke_counter_event event)
{
    static const char *const texts[YOKE_COUNT_KINDS] = {
        [YOKE_COUNT_NOTHING] = "nothing",
        [YOKE_COUNT_CYCLES] = "cycles",
        [YOKE_COUNT_INSTRUCTIONS] = "instructions",
        [YOKE_COUNT_BRANCH_MISSES] = "branch misses",
        [YOKE_COUNT_PROCESSOR_TIME] = "processor time",
        [YOKE_COUNT_PAGE_FAULTS] = "page faults",
        [YOKE_COUNT_TASK_SWITCHES] = "task switches",
        [YOKE_COUNT_STALL_CYCLES] = "stall cycles",
        CACHE_TEXTS(DATA, "data"),
        CACHE_TEXTS(FETCH, "fetch"),
    };
    return (unsigned)event < YOKE_COUNT_KINDS ? texts[event] : "an unknown event";
}

const char *yoke_counter_source_text(yoke_counter_source source)
{
    static const char *const texts[YOKE_SOURCES] = {
        [YOKE_SOURCE_NONE] = "no source",
        [YOKE_SOURCE_MODEL] = "modelled",
        [YOKE_SOURCE_HARDWARE] = "measured (hardware)",
        [YOKE_SOURCE_KERNEL] = "measured (kernel)",
        [YOKE_SOURCE_CLOCK] = "measured (core clock)",
        [YOKE_SOURCE_SCHEDULER] = "measured (scheduler)",
    };
    return (unsigned)source < YOKE_SOURCES ? texts[source] : "an unknown source";
}
