/* Meters from perf_event_open(). The kernel counts by thread, so a meter for all has a descriptor for each
 * thread that exists, and those that a thread creates later inherit from it. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "counters/linux/threads.h"
#include "counters/platform.h"

#define NEVER (UINT64_C(1) << 62)

/* Below this, a thread would do little but take signals. */
#define HARDWARE_PERIOD_MIN 50000u

/* The kernel's own events keep one period, and an alarm only switches their signals on. A new period would
 * not reach the threads that have inherited it, and for faults takes effect only after the old one. */
#define FAULT_PERIOD 1u
#define TIME_PERIOD 1000000u

#define CACHE(cache, result)                                                 \
    {                                                                        \
        true, PERF_TYPE_HW_CACHE,                                            \
            PERF_COUNT_HW_CACHE_##cache | PERF_COUNT_HW_CACHE_OP_READ << 8 | \
                PERF_COUNT_HW_CACHE_RESULT_##result << 16                    \
    }

static const struct kernel_event {
    bool exists;
    uint32_t type;
    uint64_t config;
} kernel_events[YOKE_COUNT_KINDS] = {
    [YOKE_COUNT_CYCLES] = {true, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES},
    [YOKE_COUNT_INSTRUCTIONS] = {true, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS},
    [YOKE_COUNT_BRANCH_MISSES] = {true, PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES},
    [YOKE_COUNT_STALL_CYCLES] = {true, PERF_TYPE_HARDWARE, PERF_COUNT_HW_STALLED_CYCLES_BACKEND},
    [YOKE_COUNT_PROCESSOR_TIME] = {true, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_TASK_CLOCK},
    [YOKE_COUNT_PAGE_FAULTS] = {true, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS_MIN},
    [YOKE_COUNT_DATA_ACCESSES] = CACHE(L1D, ACCESS),
    [YOKE_COUNT_DATA_MISSES] = CACHE(L1D, MISS),
    [YOKE_COUNT_FETCH_ACCESSES] = CACHE(L1I, ACCESS),
    [YOKE_COUNT_FETCH_MISSES] = CACHE(L1I, MISS),
};

static int error_from(int number)
{
    switch (number) {
    case ENOSPC:
    case EMFILE:
    case ENFILE:
        return YOKE_ERROR_LIMIT;
    case ESRCH:
        return YOKE_ERROR_NOT_FOUND;
    case ENOMEM:
    case EBUSY:
        return YOKE_ERROR_SYSTEM;
    default: /* no such event, no such call, or not for this user */
        return YOKE_ERROR_UNSUPPORTED;
    }
}

/* Without malloc(), since a callback may open a counter. */
static int list_threads(pid_t threads[METER_THREADS])
{
    int folder = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC), count = 0;
    if (folder < 0)
        return YOKE_ERROR_SYSTEM;
    struct dirent64 entries[4];
    for (ssize_t size; count <= METER_THREADS && (size = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size;) {
            const struct dirent64 *entry = (const void *)((const char *)entries + at);
            pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
            if (thread > 0 && count++ < METER_THREADS)
                threads[count - 1] = thread;
            at += entry->d_reclen;
        }
    }
    close(folder);
    return count <= METER_THREADS ? count : YOKE_ERROR_LIMIT;
}

static int add_thread(struct meter *meter, const struct perf_event_attr *attributes, pid_t thread)
{
    int descriptor = (int)syscall(SYS_perf_event_open, attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0)
        return error_from(errno);
    meter->descriptors[meter->count++] = descriptor;
    bool signals = fcntl(descriptor, F_SETOWN_EX, &(struct f_owner_ex){F_OWNER_TID, thread}) == 0 &&
                   fcntl(descriptor, F_SETSIG, COUNTER_SIGNAL) == 0;
    return signals ? YOKE_OK : error_from(errno);
}

static int open_meter(struct meter *meter, struct perf_event_attr *attributes, yoke_counter_task thread)
{
    pid_t threads[METER_THREADS] = {thread_of_task(thread)};
    int count = thread ? 1 : list_threads(threads), result = count;
    attributes->size = sizeof *attributes;
    attributes->exclude_kernel = attributes->exclude_hv = true;
    attributes->inherit = attributes->inherit_thread = !thread;
    attributes->pinned = true; /* or the kernel would share out too few counters, and each miss events */
    for (int index = 0; index < count && result >= 0; index++) {
        result = add_thread(meter, attributes, threads[index]);
        if (result == YOKE_ERROR_NOT_FOUND && !thread)
            result = YOKE_OK;
    }
    if (result >= 0)
        return attributes->type == PERF_TYPE_SOFTWARE ? YOKE_SOURCE_KERNEL : YOKE_SOURCE_HARDWARE;
    yoke_meter_close(meter);
    return result;
}

static void set_signals(const struct meter *meter, bool wanted)
{
    for (uint32_t index = 0; index < meter->count; index++)
        fcntl(meter->descriptors[index], F_SETFL, wanted ? O_ASYNC : 0);
}

int yoke_meter_open(struct meter *meter, yoke_counter_event event, yoke_counter_task thread)
{
    const struct kernel_event *known = &kernel_events[event];
    struct perf_event_attr attributes = {.type = known->type,
                                         .config = known->config,
                                         .sample_period = event == YOKE_COUNT_PAGE_FAULTS      ? FAULT_PERIOD
                                                          : event == YOKE_COUNT_PROCESSOR_TIME ? TIME_PERIOD
                                                                                               : NEVER};
    int source = known->exists ? open_meter(meter, &attributes, thread) : YOKE_ERROR_UNSUPPORTED;
    if (source < 0 || event != YOKE_COUNT_PAGE_FAULTS)
        return source;
    /* Minor and major faults count when they are done. The kernel's count of both is taken at the start,
     * where its signal can make the fault give up and come again, for ever. */
    attributes.config = PERF_COUNT_SW_PAGE_FAULTS_MAJ;
    return open_meter(meter, &attributes, thread);
}

int yoke_meter_open_watch(struct meter *meter, const yoke_watch_config *config)
{
    bool is_code = config->kinds == YOKE_WATCH_EXECUTE;
    size_t size = config->size ? config->size : 1;
    if (size > (is_code ? 1 : HW_BREAKPOINT_LEN_8) || size & (size - 1) || config->address % size)
        return YOKE_ERROR_UNSUPPORTED;
    struct perf_event_attr attributes = {.type = PERF_TYPE_BREAKPOINT,
                                         .sample_period = 1,
                                         .bp_type =
                                             (config->kinds & YOKE_WATCH_READ ? HW_BREAKPOINT_R : 0u) |
                                             (config->kinds & YOKE_WATCH_WRITE ? HW_BREAKPOINT_W : 0u) |
                                             (is_code ? HW_BREAKPOINT_X : 0u),
                                         .bp_addr = config->address,
                                         .bp_len = is_code ? sizeof(long) : size};
    yoke_counters_expect_interrupts();
    int source = open_meter(meter, &attributes, YOKE_ALL_TASKS);
    set_signals(meter, true);
    return source;
}

void yoke_meter_close(struct meter *meter)
{
    while (meter->count)
        close(meter->descriptors[--meter->count]);
}

bool yoke_meter_read(const struct meter *meter, uint64_t *total)
{
    *total = 0;
    for (uint32_t index = 0; index < meter->count; index++) {
        uint64_t part;
        if (read(meter->descriptors[index], &part, sizeof part) != sizeof part)
            return false;
        *total += part;
    }
    return true;
}

bool yoke_meters_can_interrupt(void)
{
    return true;
}

void yoke_meter_set_alarm(struct meter *meter, yoke_counter_event event, uint64_t events)
{
    uint64_t period = !events || events > NEVER      ? NEVER
                      : events < HARDWARE_PERIOD_MIN ? HARDWARE_PERIOD_MIN
                                                     : events;
    for (uint32_t index = 0; kernel_events[event].type != PERF_TYPE_SOFTWARE && index < meter->count; index++)
        ioctl(meter->descriptors[index], PERF_EVENT_IOC_PERIOD, &period);
    if (!events != !meter->alarm)
        set_signals(meter, events != 0);
}
