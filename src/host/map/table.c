/* Writes a core's table of memories as C. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "host/map/fit.h"
#include "host/map/placement.h"
#include "host/map/script.h"

static void write_slice(FILE *out, const struct placed_slice *placed)
{
    const struct memory_slice *slice = placed->slice;
    uint64_t end = placed->start + placed->size;
    fprintf(out, "     .start = (char *)0x%08" PRIX64 ", .end = (char *)0x%08" PRIX64 ",\n", placed->start,
            end);
    fprintf(out, "     .free_start = yoke_free_start_%s, .free_end = (char *)0x%08" PRIX64 ",\n",
            slice->segment, end);
}

static void write_memory(FILE *out, const struct system *system, int core, int index,
                         const struct placed_slice *placed)
{
    const struct system_memory *memory = &system->map->memories[index];
    enum memory_holds holds = placed ? placed->holds : memory->holds;
    fprintf(out, "    {.name = \"%s\", .index = %d, .board_address = 0x%08X,\n", memory->name, index,
            memory->addresses[core] + (placed ? placed->slice->offset : 0));
    if (placed)
        write_slice(out, placed);
    fprintf(out,
            "     .read_bandwidth = %u, .write_bandwidth = %u, .line = %u, .cached = %d, .shared = %d,\n",
            memory->read_bandwidth, memory->write_bandwidth, memory->line, memory->cached,
            memory_is_shared(memory));
    fprintf(out, "     .holds_code = %d, .holds_data = %d, .is_default = %d},\n", (holds & HOLDS_CODE) != 0,
            (holds & HOLDS_DATA) != 0, system->map->cores[core].data == index);
}

static void write_stamp(FILE *out, const struct system *system, int core)
{
    char *stamp = map_describe(system, core);
    fputs("\n__attribute__((section(\"" MAP_LAYOUT_SECTION
          "\"), used)) static const char yoke_layout[] =\n    \"",
          out);
    for (const unsigned char *at = (const unsigned char *)stamp; *at; at++) {
        if (*at == '\n')
            fputs("\\n\"\n    \"", out);
        else
            fprintf(out, *at < ' ' || *at > '~' || strchr("\"\\?", *at) ? "\\%03o" : "%c", *at);
    }
    fputs("\";\n", out);
    free(stamp);
}

void map_write_table(FILE *out, const struct system *system, int core)
{
    const struct memory_map *map = system->map;
    struct placement placement;
    placement_plan(system, core, &placement);
    fputs("/* Generated from the system file; do not edit. */\n#include <yoke/memory.h>\n\n"
          "#pragma GCC diagnostic ignored \"-Woverlength-strings\"\n\n",
          out);
    for (int index = 0; index < placement.count; index++)
        fprintf(out, "extern char yoke_free_start_%s[];\n", placement.slices[index].slice->segment);

    int positions[YOKE_MEMORIES_MAX], count = 0;
    fputs("\nstatic const yoke_memory yoke_memories[] = {\n", out);
    for (int index = 0; index < map->count; index++) {
        positions[index] = memory_is_seen(&map->memories[index], core) ? count++ : -1;
        if (positions[index] >= 0)
            write_memory(out, system, core, index, placement_find(&placement, &map->memories[index]));
    }
    fprintf(out,
            "};\n\nconst struct yoke_memory_table yoke_memory_table = {\n"
            "    .memories = yoke_memories,\n    .count = %d,\n",
            count);
    for (int id = 0; id < system->region_count; id++) {
        const struct system_region *region = &system->regions[id];
        if (region->memory && memory_is_seen(region->memory, core))
            fprintf(out, "    .regions[%d] = {&yoke_memories[%d], 0x%08X, %u},\n", id,
                    positions[region->memory - map->memories], placement_of_region(system, core, id),
                    region->size);
    }
    fputs("};\n", out);
    if (system->cores[core].target == TARGET_NATIVE)
        fputs("\nvoid yoke_port_map_memories(void);\n__attribute__((section(\".preinit_array\"), used))\n"
              "static void (*const yoke_map_memories)(void) = yoke_port_map_memories;\n",
              out);
    write_stamp(out, system, core);
}
