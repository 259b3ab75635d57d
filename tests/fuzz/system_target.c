/* Any text is either refused with a reason, or gives a system that keeps the promises of host/system.h. */
#include <string.h>
#include <unistd.h>

#include "fuzz.h"
#include "host/layout.h"

#define PATH "input.yaml" /* in the scratch folder that `run` provides */

static void check_cores(const struct system *system)
{
    REQUIRE(system->core_count >= 1 && system->core_count <= YOKE_CORES_MAX);
    for (int id = 0; id < system->core_count; id++) {
        const struct system_core *core = &system->cores[id];
        REQUIRE(*core->name && system_find_core(system, core->name) == id);
        REQUIRE(!core->program || *core->program == '/');
        REQUIRE(core->cpu >= -1);
    }
}

static void check_regions(const struct system *system)
{
    struct layout layout;
    layout_plan(system, &layout);
    REQUIRE(layout.total_size <= UINT32_MAX);
    REQUIRE(system->region_count >= 1 && system->region_count <= YOKE_REGIONS_MAX);
    for (int id = 0; id < system->region_count; id++) {
        const struct system_region *region = &system->regions[id];
        if (!region->valid)
            continue;
        REQUIRE(region->line >= 32 && region->line <= (id ? 4096 : YOKE_WIRE_LINE));
        REQUIRE((region->line & (region->line - 1)) == 0);
        REQUIRE(region->owner < system->core_count);
        REQUIRE(region->size && region->size <= layout.total_size - layout.area_size);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    FILE *file = fopen(PATH, "wbxe");
    REQUIRE(file && fwrite(data, 1, size, file) == size && fclose(file) == 0);
    struct problem problem = {""};
    struct system *system = system_read(PATH, &problem);
    unlink(PATH);
    if (!system) {
        REQUIRE(strstr(problem.text, PATH) != NULL);
        return 0;
    }
    check_cores(system);
    check_regions(system);
    system_free(system);
    return 0;
}
