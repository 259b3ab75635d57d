#include "host/trace/latency.h"

#include <sys/param.h>

#include "host/allocated.h"
#include "host/json_text.h"

/* A histogram with this many bins to each doubling, which keeps a percentile within 1%. */
enum {
    FINE_BITS = 6,
    FINE = 1 << FINE_BITS,
    LONGEST_BITS = 42 /* over an hour */
};

/* It has only the bins from the shortest journey's to the longest's: a trace may have thousands of channels.
 */
struct latency {
    uint64_t count;
    struct journey worst;
    int64_t longest;
    uint32_t first, last;
    uint64_t bins[];
};

static uint32_t bin_of(int64_t nanoseconds)
{
    uint64_t value = MIN((uint64_t)nanoseconds, (UINT64_C(1) << LONGEST_BITS) - 1);
    uint32_t shift = value < FINE ? 0 : (uint32_t)(63 - __builtin_clzll(value) - FINE_BITS);
    return shift * FINE + (uint32_t)(value >> shift);
}

static int64_t middle_of(uint32_t bin)
{
    uint32_t shift = bin < FINE ? 0 : bin / FINE - 1;
    return ((int64_t)(bin - shift * FINE) << shift) + ((int64_t)1 << shift) / 2;
}

static struct latency *widen(struct latency *narrow, uint32_t bin)
{
    uint32_t first = narrow ? MIN(narrow->first, bin) : bin, last = narrow ? MAX(narrow->last, bin) : bin;
    struct latency *wide = allocated(calloc(1, sizeof *wide + (last - first + 1) * sizeof *wide->bins));
    if (narrow) {
        *wide = *narrow;
        for (uint32_t old = narrow->first; old <= narrow->last; old++)
            wide->bins[old - first] = narrow->bins[old - narrow->first];
        free(narrow);
    }
    wide->first = first;
    wide->last = last;
    return wide;
}

void latency_add(const struct journey *journey)
{
    int64_t took = MAX(journey->get.time - journey->put.time, 0);
    uint32_t bin = bin_of(took);
    struct latency *latency = journey->channel->latency;
    if (!latency || bin < latency->first || bin > latency->last)
        latency = journey->channel->latency = widen(latency, bin);
    latency->bins[bin - latency->first]++;
    if (latency->count++ == 0 || took > latency->longest) {
        latency->longest = took;
        latency->worst = *journey;
    }
}

static json_int_t percentile(const struct latency *latency, uint64_t thousandths)
{
    uint64_t rank = (latency->count * thousandths + 999) / 1000;
    uint32_t bin = latency->first;
    for (uint64_t seen = 0; (seen += latency->bins[bin - latency->first]) < rank;)
        bin++;
    return rank == latency->count ? latency->longest : MIN(middle_of(bin), latency->longest);
}

static json_t *describe_worst(const struct recording *recording, const struct latency *latency)
{
    const struct journey_end *put = &latency->worst.put, *get = &latency->worst.get;
    const struct trace_writer *sender = &recording->writers[put->writer],
                              *reader = &recording->writers[get->writer];
    int64_t end = put->time + latency->longest;
    int64_t sent =
        put->bell != JOURNEY_NEVER && put->rung == reader->member ? MIN(put->bell, end) : put->time;
    int64_t awake = MIN(MAX(get->bell, sent), end);
    return json_pack("{so so sI sI sI sI}", "from", json_text(recording->core_names[sender->core]), "to",
                     json_text(recording->core_names[reader->core]), "at", (json_int_t)put->time, "send",
                     (json_int_t)(sent - put->time), "wake_up", (json_int_t)(awake - sent), "handling",
                     (json_int_t)(end - awake));
}

json_t *latency_describe(const struct recording *recording, const struct channel *channel)
{
    const struct latency *latency = channel->latency;
    return json_pack("{so ss sI sI sI sI sI sI sI so}", "name", json_text(channel->name), "kind",
                     channel->kind, "puts", (json_int_t)channel->puts, "count", (json_int_t)latency->count,
                     "p50", percentile(latency, 500), "p90", percentile(latency, 900), "p99",
                     percentile(latency, 990), "p99.9", percentile(latency, 999), "max",
                     (json_int_t)latency->longest, "worst", describe_worst(recording, latency));
}
