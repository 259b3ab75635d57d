/* Facts decide whether an image is stale. Settings only explain why, since most concern other cores. */
#include "host/map/fit.h"

#include <inttypes.h>
#include <string.h>

#include "host/allocated.h"
#include "host/map/fit_foreign.h"
#include "host/map/script.h"

#define FACT "fact "
#define SETTING "setting "
#define CORE "core name="

enum {
    STAMP_BYTES_MAX = 1 << 20,
    SETTINGS_NAMED = 4
};

static const char *const holds_names[] = {"nothing", "code", "data", "code and data"};

static void describe_slice(FILE *out, const struct system_memory *memory, int core, enum core_abi abi)
{
    const struct memory_slice *slice = memory_slice_of(memory, core);
    const char *name = memory->name;
    if (!slice)
        return;
    fprintf(out, FACT "the start of its slice of %s=0x%08X\n", name, memory->addresses[core] + slice->offset);
    fprintf(out, FACT "the size of its slice of %s=0x%X\n", name, slice->usable);
    fprintf(out, FACT "the room before its sections in %s=0x%X\n", name, slice->skip);
    fprintf(out, FACT "the offset of its heap in %s=0x%X\n", name, slice->heap);
    fprintf(out, FACT "the name of its sections in %s=.%s\n", name, slice->sections);
    fprintf(out, FACT "the name of its segment in %s=%s\n", name, slice->segment);
    fprintf(out, FACT "what its slice of %s holds=%s\n", name,
            holds_names[memory_slice_holds(memory, slice, abi)]);
}

static void describe_memory(FILE *out, const struct memory_map *map, int index, int core)
{
    const struct system_memory *memory = &map->memories[index];
    const char *name = memory->name;
    fprintf(out, FACT "the address of %s=0x%08X\n", name, memory->addresses[core]);
    fprintf(out, FACT "the size of %s=0x%X\n", name, memory->size);
    describe_slice(out, memory, core, map->cores[core].abi);
    fprintf(out, FACT "the position of %s among the memories=%d\n", name, index);
    fprintf(out, FACT "%s=%s, %s, for %s\n", name, memory->cached ? "cached" : "uncached",
            memory_is_shared(memory) ? "shared" : "private", holds_names[memory->holds]);
    fprintf(out, FACT "the cache line of %s=%u\n", name, memory->line);
    fprintf(out, FACT "the bandwidth of %s=%u MB/s to read and %u to write\n", name, memory->read_bandwidth,
            memory->write_bandwidth);
}

static void describe_setting(const struct setting *setting, void *out)
{
    if (setting->used && !strchr(setting->name, '.'))
        fprintf(out, SETTING "%s=%" PRId64 "\n", setting->name, setting->value);
}

static void describe_core(FILE *out, const struct system *system, int core)
{
    const struct memory_map *map = system->map;
    const struct core_memory *own = &map->cores[core];
    for (int index = 0; index < map->count; index++) {
        if (memory_is_seen(&map->memories[index], core))
            describe_memory(out, map, index, core);
    }
    if (own->data >= 0)
        fprintf(out, FACT "its default memory=%s\n", map->memories[own->data].name);
    for (int id = 0; id < system->region_count; id++) {
        const struct system_region *region = &system->regions[id];
        if (region->memory && memory_is_seen(region->memory, core))
            fprintf(out, FACT "region %d=0x%X bytes at 0x%08X in %s%s\n", id, region->size,
                    region->memory->addresses[core] + region->offset, region->memory->name,
                    region->cores >> core & 1 ? "" : ", hidden");
    }
    for (int index = 0; index < own->file_count; index++) {
        const struct placed_file *file = &own->files[index];
        const char *name = basename(file->path);
        fprintf(out, FACT "entry %d of 'place'=the %s of %.*s in %s\n", index + 1, holds_names[file->parts],
                (int)strcspn(name, "\n"), name, map->memories[file->memory].name);
    }
    settings_visit(&map->settings, describe_setting, out);
}

char *map_describe(const struct system *system, int core)
{
    char *text = NULL;
    size_t size;
    FILE *out = allocated(open_memstream(&text, &size));
    fprintf(out, CORE "%s\n", system->cores[core].name);
    if (map_has_core(system, core))
        describe_core(out, system, core);
    fclose(out);
    return allocated(text);
}

/* The image's text, or NULL if it has none. The caller frees it. */
static char *read_stamp(const struct image *image)
{
    const struct image_section *section = image_section(image, MAP_LAYOUT_SECTION);
    if (!section || !section->bytes)
        return NULL;
    return allocated(
        strndup(section->bytes, section->size < STAMP_BYTES_MAX ? (size_t)section->size : STAMP_BYTES_MAX));
}

int map_core_of_image(const struct system *system, const struct image *image)
{
    char *stamp = read_stamp(image);
    int core = -1;
    if (stamp && strncmp(stamp, CORE, strlen(CORE)) == 0) {
        *strchrnul(stamp, '\n') = '\0';
        core = system_find_core(system, stamp + strlen(CORE));
    }
    free(stamp);
    return core;
}

struct words {
    const char *text;
    int length;
};

static const char *next_line(const char *line)
{
    line = strchrnul(line, '\n');
    return *line ? line + 1 : line;
}

/* The value on the line that starts with `key` and an equals sign. */
static struct words find_value(const char *stamp, const char *key, size_t length)
{
    for (const char *line = stamp; *line; line = next_line(line)) {
        if (strncmp(line, key, length) == 0 && line[length] == '=')
            return (struct words){line + length + 1, (int)strcspn(line + length + 1, "\n")};
    }
    return (struct words){"absent", (int)strlen("absent")};
}

/* Writes at most `limit` differences among the lines of one kind in `walked`. Returns how many. */
static int write_changes(FILE *out, const char *walked, const char *then, const char *now, const char *kind,
                         int limit)
{
    int count = 0;
    for (const char *line = walked; *line && count < limit; line = next_line(line)) {
        size_t length = strcspn(line, "=\n"), skip = strlen(kind);
        if (strncmp(line, kind, skip) != 0)
            continue;
        struct words before = find_value(then, line, length), after = find_value(now, line, length);
        if (before.length == after.length && memcmp(before.text, after.text, (size_t)after.length) == 0)
            continue;
        fprintf(out, "%.*s was %.*s and is now %.*s; ", (int)(length - skip), line + skip, before.length,
                before.text, after.length, after.text);
        count++;
    }
    return count;
}

static int check_stamp(const struct system *system, int core, const struct image *image, const char *then,
                       struct problem *problem)
{
    char *now = map_describe(system, core), *changes = NULL;
    size_t size;
    FILE *out = allocated(open_memstream(&changes, &size));
    int linked_for = map_core_of_image(system, image);
    bool is_anothers = linked_for >= 0 && linked_for != core;
    if (is_anothers)
        fprintf(out, "it was linked for core %s; ", system->cores[linked_for].name);
    else
        write_changes(out, now, then, now, SETTING, SETTINGS_NAMED);
    bool is_stale =
        write_changes(out, now, then, now, FACT, 1) || write_changes(out, then, then, now, FACT, 1);
    fclose(out);
    const char *name = system->cores[core].name;
    int result = is_stale ? problem_set(problem, YOKE_ERROR_IMAGE,
                                        "%s %s core %s: %.600srebuild it with `yoke cc --core %s`",
                                        image->path, is_anothers ? "does not suit" : "is stale for", name,
                                        (char *)allocated(changes), name)
                          : 0;
    free(changes);
    free(now);
    return result;
}

int map_check_image(const struct system *system, int core, const struct image *image, struct problem *problem)
{
    if (image->foreign || image->target == TARGET_REMOTEPROC)
        return map_check_foreign(system, core, image, problem);
    /* A system that was made up for one program has no layout to disagree with. */
    char *stamp = system->path ? read_stamp(image) : NULL;
    int result = stamp ? check_stamp(system, core, image, stamp, problem) : 0;
    free(stamp);
    return result;
}
