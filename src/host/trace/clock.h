/* Puts the stamps of all cores on one axis: nanoseconds of the host since the trace began. */
#ifndef YOKE_HOST_TRACE_CLOCK_H
#define YOKE_HOST_TRACE_CLOCK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* That of the Linux members. */
struct host_clock {
    bool by_ticks;
    uint64_t first_stamp;
    int64_t first_time;
    int64_t lead; /* how long the trace had been running at that moment */
    double scale; /* nanoseconds per unit of a stamp */
};

void host_clock_start(struct host_clock *clock, bool by_ticks, int64_t lead);
int64_t host_clock_now(const struct host_clock *clock);
void host_clock_stop(struct host_clock *clock);
int64_t host_clock_convert(const struct host_clock *clock, uint64_t stamp); /* once it is stopped */

/* That of one boot of firmware, which has its own zero and its own pace. All zero at first.
 *
 * Whoever sees a record does so after it was stamped, so each sighting bounds the clocks' difference from
 * above. The true difference is nearly a line, and the tightest bound is the lower hull of the sightings. */
struct foreign_clock {
    struct sighting {
        int64_t stamp;
        int64_t ahead; /* the host's time less the stamp */
    } * sightings, *hull;
    size_t count, room, corners;
};

/* Notes that the stamp lay in the past at the host's time `seen`. It counts from the next settling on. */
void foreign_clock_bound(struct foreign_clock *clock, uint64_t stamp, int64_t seen);
void foreign_clock_settle(struct foreign_clock *clock);
int64_t foreign_clock_convert(const struct foreign_clock *clock, uint64_t stamp);
void foreign_clock_free(struct foreign_clock *clock);

#endif
