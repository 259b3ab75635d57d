#include "host/profile/profile.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "host/allocated.h"
#include "host/json_text.h"
#include "host/profile/reading.h"

#define TABLE_BYTES_MIN 256u /* smaller constants cost a few lines of a cache at most */

const struct recording *profile_begin(const struct system *system, struct problem *problem)
{
    struct rlimit files; /* growing a memory file past this raises SIGXFSZ */
    if (getrlimit(RLIMIT_FSIZE, &files) == 0 && files.rlim_cur < RECORDING_BYTES) {
        problem_set(problem, 0, "a profile needs a sparse file of %u bytes; raise `ulimit -f`",
                    RECORDING_BYTES);
        return NULL;
    }
    struct recording *recording;
    int file = memfd_create("yoke-profile", MFD_CLOEXEC);
    if (file < 0 || ftruncate(file, RECORDING_BYTES) != 0 ||
        (recording = mmap(NULL, RECORDING_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)) ==
            MAP_FAILED) {
        problem_set(problem, 0, "cannot make the profile's memory: %s", strerror(errno));
        return NULL;
    }
    recording->version = RECORDING_VERSION;
    recording->blocks = 1;
    recording->cores = (uint32_t)system->core_count;
    for (int core = 0; core < system->core_count; core++)
        memcpy(recording->core_names[core], system->cores[core].name, sizeof recording->core_names[core]);
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file);
    setenv(RECORDING_VARIABLE, path, true);
    return recording;
}

struct ranked {
    json_t *row;
    size_t position;
};

static int by_rank(const void *one, const void *other, void *keys)
{
    const struct ranked *a = one, *b = other;
    for (const char *const *key = keys; *key; key++) {
        json_int_t first = row_number(a->row, *key), second = row_number(b->row, *key);
        if (first != second)
            return first > second ? -1 : 1;
    }
    return (a->position > b->position) - (a->position < b->position);
}

void profile_sort(json_t *list, const char *const *keys)
{
    size_t count = json_array_size(list);
    struct ranked *rows = allocated(calloc(count + 1, sizeof *rows));
    for (size_t index = 0; index < count; index++)
        rows[index] = (struct ranked){json_incref(json_array_get(list, index)), index};
    qsort_r(rows, count, sizeof *rows, by_rank, (void *)keys);
    for (size_t index = 0; index < count; index++)
        json_array_set_new(list, index, rows[index].row);
    free(rows);
}

/* Sums */

struct sum {
    struct counts streams[STREAMS];
};

static void add_cache_counts(struct cache_counts *sum, const struct cache_counts *counts)
{
    sum->accesses += counts->accesses;
    sum->misses += counts->misses;
    sum->cold_misses += counts->cold_misses;
    sum->conflict_misses += counts->conflict_misses;
    sum->prefetch_hits += counts->prefetch_hits;
}

static void add_site(struct sum *sum, const struct recorded_site *site)
{
    struct counts *counts = &sum->streams[site->stream != STREAM_DATA];
    counts->writes += site->counts.writes;
    counts->instructions += site->counts.instructions;
    counts->bus_bytes += site->counts.bus_bytes;
    add_cache_counts(&counts->first, &site->counts.first);
    add_cache_counts(&counts->l2, &site->counts.l2);
}

static json_t *number(uint64_t value)
{
    return json_integer((json_int_t)(value & INT64_MAX));
}

/* A cache that the core lacks gets nulls. */
static void put_cache(json_t *row, const struct system_core *core, enum cache_id cache,
                      const struct cache_counts *counts)
{
    const struct {
        const char *name;
        json_t *value;
    } figures[] = {
        {"accesses", number(counts->accesses)},
        {"misses", number(counts->misses)},
        {"cold_misses", number(counts->cold_misses)},
        {"capacity_misses", number(counts->misses - counts->cold_misses - counts->conflict_misses)},
        {"conflict_misses", number(counts->conflict_misses)},
        {"prefetch_hits", number(counts->prefetch_hits)},
        {"hit_rate",
         counts->accesses ? json_real(1 - (double)counts->misses / (double)counts->accesses) : json_null()},
    };
    for (size_t index = 0; index < sizeof figures / sizeof *figures; index++) {
        char key[64];
        snprintf(key, sizeof key, "%s_%s", cache_name(cache), figures[index].name);
        json_object_set(row, key, core->caches.caches[cache].size ? figures[index].value : json_null());
        json_decref(figures[index].value);
    }
}

static void put_sum(json_t *row, const struct system_core *core, const struct sum *sum)
{
    const struct counts *data = &sum->streams[STREAM_DATA], *code = &sum->streams[STREAM_INSTRUCTION];
    struct cache_counts l2 = data->l2;
    add_cache_counts(&l2, &code->l2);
    json_object_set_new(row, "source", json_string("modelled"));
    put_cache(row, core, CACHE_DATA, &data->first);
    json_object_set_new(row, "data_writes", number(data->writes));
    put_cache(row, core, CACHE_INSTRUCTION, &code->first);
    json_object_set_new(row, "instructions",
                        core->target == TARGET_NATIVE ? json_null() : number(code->instructions));
    put_cache(row, core, CACHE_L2, &l2);
    json_object_set_new(row, "bus_data_bytes", number(data->bus_bytes));
    json_object_set_new(row, "bus_instruction_bytes", number(code->bus_bytes));
}

/* Tables */

static int compare_texts(const json_t *one, const json_t *other)
{
    return strcmp(json_is_string(one) ? json_string_value(one) : "",
                  json_is_string(other) ? json_string_value(other) : "");
}

static int compare_functions(const struct named_site *a, const struct named_site *b)
{
    int order = (int)a->core - (int)b->core;
    order = order ? order : compare_texts(a->function, b->function);
    return order ? order : compare_texts(a->file, b->file);
}

static int by_line(const void *one, const void *other)
{
    const struct named_site *a = one, *b = other;
    int order = compare_functions(a, b);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

/* `sites` are sorted by line. */
static json_t *make_table(const struct named_site *sites, size_t count, const struct system *system,
                          bool of_lines)
{
    json_t *table = json_array();
    for (const struct named_site *first = sites, *site = sites; first < sites + count; first = site) {
        struct sum sum = {0};
        for (; site < sites + count && !(of_lines ? by_line(first, site) : compare_functions(first, site));
             site++)
            add_site(&sum, site->record);
        if (of_lines && !first->line)
            continue;
        const struct system_core *core = &system->cores[first->core];
        json_t *row = json_pack("{ss sO sO}", "core", core->name, of_lines ? "function" : "name",
                                first->function, "file", first->file);
        if (of_lines)
            json_object_set_new(row, "line", json_integer(first->line));
        put_sum(row, core, &sum);
        json_array_append_new(table, row);
    }
    profile_sort(table, (const char *const[]){"data_misses", "instruction_misses", "data_accesses", NULL});
    return table;
}

static json_t *describe_geometry(const struct geometry *geometry)
{
    json_t *caches = json_object();
    for (enum cache_id cache = 0; cache < CACHES; cache++) {
        const struct cache_shape *shape = &geometry->caches[cache];
        json_object_set_new(caches, cache_name(cache),
                            shape->size ? json_pack("{si si si sb}", "size", shape->size, "ways", shape->ways,
                                                    "line", shape->line, "prefetch", shape->prefetch)
                                        : json_null());
    }
    return caches;
}

static void add_constant(const char *name, uint64_t size, void *list)
{
    if (size >= TABLE_BYTES_MIN)
        json_array_append_new(list, json_pack("{so so}", "name", json_text(name), "size", number(size)));
}

/* gcc gives no hook to a read of a constant by its name, so a native core's profile must say what it may
 * lack. */
static json_t *list_unseen_tables(const struct reading *reading, uint32_t core)
{
    json_t *tables = json_array();
    for (const struct symbols *file = reading->files; file; file = symbols_next(file)) {
        bool is_loaded = false;
        for (size_t index = 0; index < reading->module_count; index++)
            is_loaded |= reading->modules[index].symbols == file && reading->modules[index].core == core;
        if (is_loaded)
            symbols_visit_constants(file, add_constant, tables);
    }
    profile_sort(tables, (const char *const[]){"size", NULL});
    return tables;
}

static json_t *describe_cores(const struct reading *reading, const struct system *system)
{
    struct sum sums[YOKE_CORES_MAX] = {0};
    bool profiled[YOKE_CORES_MAX] = {0};
    for (const struct named_site *site = reading->sites; site < reading->sites + reading->site_count;
         site++) {
        add_site(&sums[site->core], site->record);
        profiled[site->core] = true;
    }
    json_t *cores = json_array();
    for (int id = 0; id < system->core_count; id++) {
        const struct system_core *core = &system->cores[id];
        json_t *row = json_pack("{ss ss sb so}", "name", core->name, "target", target_name(core->target),
                                "profiled", profiled[id], "caches", describe_geometry(&core->caches));
        if (profiled[id])
            put_sum(row, core, &sums[id]);
        json_object_set_new(row, "unseen_tables",
                            core->target == TARGET_NATIVE ? list_unseen_tables(reading, (uint32_t)id)
                                                          : json_array());
        json_array_append_new(cores, row);
    }
    return cores;
}

json_t *profile_collect(const struct recording *recording, const struct system *system, double seconds)
{
    struct reading reading;
    reading_open(&reading, recording, (uint32_t)system->core_count);
    json_t *cores = describe_cores(&reading, system), *collisions = profile_collisions(&reading, system);
    /* Last, since looking a site up needs the order that they had. */
    if (reading.site_count)
        qsort(reading.sites, reading.site_count, sizeof *reading.sites, by_line);
    json_t *profile = json_pack(
        "{so sb s{sf ss} so so so so}", "system", json_text(system->name), "complete",
        recording->blocks <= RECORDING_BLOCKS, "run", "seconds", seconds, "source", "measured", "cores",
        cores, "functions", make_table(reading.sites, reading.site_count, system, false), "lines",
        make_table(reading.sites, reading.site_count, system, true), "collisions", collisions);
    reading_close(&reading);
    return allocated(profile);
}
