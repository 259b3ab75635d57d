/* Names places in the code, in a way that the supervisor can still resolve once the process is gone. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model/loaded.h"
#include "model/model.h"

#define PROBES_MAX 256u

/* Counts from 1; 0 if there is no room. Two processes may each add the same file, which does no harm. */
static uint16_t file_number(const char *name)
{
    static uint16_t program;
    if (!*name && program)
        return program;
    struct shadow *shadow = yoke_model.shadow;
    static char path[PATH_MAX]; /* a task's stack is small */
    if (!realpath(*name ? name : "/proc/self/exe", path))
        return 0;
    uint32_t index = 0;
    while (index < SHADOW_FILES && shadow->file[index][0] && strcmp(shadow->file[index], path) != 0)
        index++;
    if (index == SHADOW_FILES || !shadow->file[index][0]) {
        index = __atomic_fetch_add(&shadow->files, 1, __ATOMIC_RELAXED);
        if (index >= SHADOW_FILES)
            return 0;
        memcpy(shadow->file[index], path, strlen(path) + 1);
    }
    if (!*name)
        program = (uint16_t)(index + 1);
    return (uint16_t)(index + 1);
}

/* Finds or claims the entry that has this key. */
static bool claim(uint64_t *entry, uint64_t key, bool *is_new)
{
    uint64_t found = 0;
    *is_new = __atomic_compare_exchange_n(entry, &found, key, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return *is_new || found == key;
}

static uint16_t enter_site(uintptr_t after, bool in_library)
{
    struct loaded loaded = find_loaded(after - 1);
    if (!loaded.segment_end)
        return SITE_UNKNOWN;
    union shadow_site site = {.address = (uint32_t)(loaded.address - loaded.object.dlpi_addr),
                              .file = file_number(loaded.object.dlpi_name),
                              .core = yoke_model.core,
                              .in_library = in_library};
    uint16_t number = (uint16_t)(site.key * UINT64_C(0x9E3779B97F4A7C15) >> 48);
    bool is_new;
    for (uint32_t probe = 0; probe < PROBES_MAX; probe++, number++) {
        if (number >= SITE_FIRST && claim(&yoke_model.shadow->site[number].key, site.key, &is_new))
            return number;
    }
    return SITE_UNKNOWN;
}

uint16_t yoke_model_find_site(uintptr_t after, bool in_library)
{
    bool locked = yoke_model_lock();
    uint16_t site = enter_site(after, in_library);
    __atomic_store_n(&yoke_model.recent_sites[after % RECENT_SITES], (uint64_t)after << 16 | site,
                     __ATOMIC_RELAXED);
    if (locked)
        yoke_model_unlock();
    return site;
}

uint16_t yoke_model_caller(void)
{
    return yoke_model_site(yoke_model_thread.library_caller, false);
}

void yoke_model_report(enum report_kind kind, uint16_t site, uint16_t earlier_site, const void *address)
{
    struct shadow *shadow = yoke_model.shadow;
    uint64_t key = (uint64_t)kind << 32 | (uint32_t)site << 16 | earlier_site;
    for (struct shadow_report *report = shadow->report; report < shadow->report + SHADOW_REPORTS; report++) {
        bool is_new;
        if (!claim(&report->key, key, &is_new))
            continue;
        if (!is_new)
            return;
        report->kind = kind;
        report->site = site;
        report->earlier_site = earlier_site;
        struct extent byte = extent_of(address, 1);
        if (byte.span)
            snprintf(report->place, sizeof report->place, "%s + 0x%zx", byte.span->name, byte.start);
        else
            snprintf(report->place, sizeof report->place, "%p", address);
        __atomic_store_n(&report->complete, true, __ATOMIC_RELEASE);
        return;
    }
    shadow->reports_lost = true;
}

/* For tests/caches/mutate: $YOKE_UPKEEP_SKIP names the one call to leave out, and $YOKE_UPKEEP_LOG a file for
 * the names of those that are reached. */
bool yoke_check_upkeep_runs(struct yoke_check_upkeep *upkeep)
{
    enum {
        UNDECIDED,
        RUNS,
        SKIPPED
    };
    if (upkeep->state == UNDECIDED) {
        const char *skipped = getenv("YOKE_UPKEEP_SKIP"), *log = getenv("YOKE_UPKEEP_LOG");
        int file = log && yoke_model.shadow ? open(log, O_WRONLY | O_APPEND | O_CLOEXEC) : -1;
        if (file >= 0) {
            dprintf(file, "%s\n", upkeep->name);
            close(file);
        }
        upkeep->state = skipped && strcmp(skipped, upkeep->name) == 0 ? SKIPPED : RUNS;
    }
    return upkeep->state == RUNS;
}
