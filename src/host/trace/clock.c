#include "host/trace/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/trace.h"
#include "host/allocated.h"

#define STRETCH 10000000 /* nanoseconds, of which only the tightest sighting is kept */
#define DRIFT_MAX 5e-4   /* crystals differ by far less, so a steeper edge leads to a late sighting */

/* Ticks keep pace with the clock that nobody adjusts. */
static int64_t read_time(const struct host_clock *clock)
{
    struct timespec now;
    clock_gettime(clock->by_ticks ? CLOCK_MONOTONIC_RAW : CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The least disturbed of a few tries. */
static void read_both(const struct host_clock *clock, uint64_t *stamp, int64_t *time)
{
    if (!clock->by_ticks) {
        *stamp = (uint64_t)(*time = read_time(clock));
        return;
    }
    uint64_t shortest = UINT64_MAX;
    for (int tries = 0; tries < 16; tries++) {
        uint64_t before = yoke_port_ticks();
        int64_t between = read_time(clock);
        uint64_t took = yoke_port_ticks() - before;
        if (took <= shortest) {
            shortest = took;
            *stamp = before + took / 2;
            *time = between;
        }
    }
}

void host_clock_start(struct host_clock *clock, bool by_ticks, int64_t lead)
{
    *clock = (struct host_clock){.by_ticks = by_ticks, .lead = lead};
    read_both(clock, &clock->first_stamp, &clock->first_time);
}

int64_t host_clock_now(const struct host_clock *clock)
{
    return read_time(clock) - clock->first_time + clock->lead;
}

void host_clock_stop(struct host_clock *clock)
{
    uint64_t stamp = 0;
    int64_t time = 0;
    read_both(clock, &stamp, &time);
    clock->scale = (double)(time - clock->first_time) / (double)(stamp - clock->first_stamp);
}

int64_t host_clock_convert(const struct host_clock *clock, uint64_t stamp)
{
    const int missing = 64 - YOKE_TRACE_TIME_BITS;
    int64_t since = (int64_t)((stamp - clock->first_stamp) << missing) >> missing;
    return (int64_t)((double)since * clock->scale) + clock->lead;
}

/* How many have a stamp below this one. */
static size_t count_before(const struct sighting *sightings, size_t count, int64_t stamp)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = (low + count) / 2;
        if (sightings[middle].stamp < stamp)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

void foreign_clock_bound(struct foreign_clock *clock, uint64_t stamp, int64_t seen)
{
    struct sighting sighting = {(int64_t)stamp, seen - (int64_t)stamp};
    int64_t start = sighting.stamp / STRETCH * STRETCH;
    size_t index = count_before(clock->sightings, clock->count, start);
    if (index < clock->count && clock->sightings[index].stamp < start + STRETCH) {
        if (sighting.ahead < clock->sightings[index].ahead)
            clock->sightings[index] = sighting;
        return;
    }
    if (clock->count == clock->room) {
        clock->room = 2 * clock->room + 16;
        clock->sightings = allocated(reallocarray(clock->sightings, clock->room, sizeof sighting));
    }
    memmove(clock->sightings + index + 1, clock->sightings + index,
            (clock->count++ - index) * sizeof sighting);
    clock->sightings[index] = sighting;
}

static double slope(struct sighting from, struct sighting to)
{
    return (double)(to.ahead - from.ahead) / (double)(to.stamp - from.stamp);
}

void foreign_clock_settle(struct foreign_clock *clock)
{
    struct sighting *hull = clock->hull =
        allocated(reallocarray(clock->hull, clock->count + 1, sizeof *hull));
    size_t corners = 0;
    for (size_t index = 0; index < clock->count; index++) {
        struct sighting next = clock->sightings[index];
        while (corners > 1 && slope(hull[corners - 2], hull[corners - 1]) >= slope(hull[corners - 1], next))
            corners--;
        if (corners == 1 && slope(hull[0], next) < -DRIFT_MAX)
            corners--;
        hull[corners++] = next;
    }
    while (corners > 1 && slope(hull[corners - 2], hull[corners - 1]) > DRIFT_MAX)
        corners--;
    clock->corners = corners;
}

static int64_t hull_at(const struct foreign_clock *clock, int64_t stamp)
{
    size_t next = count_before(clock->hull, clock->corners, stamp);
    if (next == 0 || next == clock->corners)
        return clock->hull[next ? next - 1 : 0].ahead;
    struct sighting from = clock->hull[next - 1];
    return from.ahead + llround(slope(from, clock->hull[next]) * (double)(stamp - from.stamp));
}

int64_t foreign_clock_convert(const struct foreign_clock *clock, uint64_t stamp)
{
    int64_t own = (int64_t)stamp;
    if (!clock->corners)
        return own;
    int64_t ahead = hull_at(clock, own);
    /* A sloping edge may pass above the sightings that a stretch has dropped, but its tightest one does not.
     */
    int64_t start = own / STRETCH * STRETCH;
    size_t index = count_before(clock->sightings, clock->count, start);
    const struct sighting *tightest = &clock->sightings[index];
    if (index < clock->count && tightest->stamp < start + STRETCH && tightest->ahead < ahead)
        ahead = tightest->ahead;
    return own + ahead;
}

void foreign_clock_free(struct foreign_clock *clock)
{
    free(clock->sightings);
    free(clock->hull);
}
