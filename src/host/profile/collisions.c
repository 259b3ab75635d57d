/* Sums the lines that had conflict misses by the data that they hold. */
#include <string.h>

#include "host/allocated.h"
#include "host/json_text.h"
#include "host/profile/profile.h"
#include "host/profile/reading.h"

/* Objects serve as hash tables, and their keys need not be UTF-8. */
static json_t *member(json_t *object, const char *key, json_t *(*make)(void))
{
    json_t *value = json_object_get(object, key);
    if (!value)
        json_object_set_new_nocheck(object, key, value = allocated(make()));
    return value;
}

static json_t *zero(void)
{
    return json_real(0);
}

static void add(json_t *object, const char *key, double misses)
{
    json_t *sum = member(object, key, zero);
    json_real_set(sum, json_real_value(sum) + misses);
}

struct tallies {
    json_t *by_name[YOKE_CORES_MAX][CACHES];
};

static void add_victim(struct reading *reading, const struct recorded_block *block, const void *record,
                       void *context)
{
    const struct recorded_victim victim = *(const struct recorded_victim *)record;
    if (victim.cache >= CACHES || !victim.misses)
        return;
    json_t **by_name = &((struct tallies *)context)->by_name[block->core][victim.cache];
    if (!*by_name)
        *by_name = json_object();
    json_t *tally = member(*by_name, reading_name_datum(reading, block->model, victim.datum), json_object);
    double misses = (double)victim.misses;
    add(tally, "misses", misses);

    json_t *evictors = member(tally, "evictors", json_object);
    uint64_t samples = victim.misses < VICTIM_SAMPLES ? victim.misses : VICTIM_SAMPLES;
    for (uint64_t index = 0; index < samples; index++)
        add(evictors, reading_name_datum(reading, block->model, victim.evictors[index]),
            misses / (double)samples);

    const struct named_site *site = reading_site(reading, victim.site);
    if (site)
        add(member(tally, "functions", json_object), json_string_value(site->function), misses);
}

static json_t *whole(const json_t *real)
{
    double value = json_real_value(real) + 0.5;
    return json_integer(value < 0x1p63 ? (json_int_t)value : INT64_MAX);
}

static json_t *ranking(json_t *sums)
{
    json_t *list = json_array(), *sum;
    const char *name;
    json_object_foreach(sums, name, sum)
        json_array_append_new(list, json_pack("{so so}", "name", json_text(name), "estimate", whole(sum)));
    profile_sort(list, (const char *const[]){"estimate", NULL});
    return list;
}

static void add_rows(json_t *table, const char *core, enum cache_id cache, json_t *by_name)
{
    const char *name;
    json_t *tally;
    json_object_foreach(by_name, name, tally) json_array_append_new(
        table,
        json_pack("{ss ss so ss so so so}", "core", core, "cache", cache_name(cache), "name", json_text(name),
                  "source", "modelled", "conflict_misses", whole(json_object_get(tally, "misses")),
                  "evicted_by", ranking(json_object_get(tally, "evictors")), "functions",
                  ranking(json_object_get(tally, "functions"))));
}

json_t *profile_collisions(struct reading *reading, const struct system *system)
{
    struct tallies tallies = {0};
    reading_visit(reading, RECORD_VICTIM, add_victim, &tallies);
    json_t *table = json_array();
    for (int core = 0; core < system->core_count; core++) {
        for (enum cache_id cache = 0; cache < CACHES; cache++) {
            add_rows(table, system->cores[core].name, cache, tallies.by_name[core][cache]);
            json_decref(tallies.by_name[core][cache]);
        }
    }
    profile_sort(table, (const char *const[]){"conflict_misses", NULL});
    return table;
}
