/* yoke check: validates the system file, its programs and further images. */
#include <inttypes.h>
#include <string.h>

#include "cli/cli.h"
#include "host/driver.h"
#include "host/image.h"
#include "host/layout.h"
#include "host/map/fit.h"
#include "host/system_memory.h"

static const struct argp parser = {
    .args_doc = "[IMAGE...]",
    .doc = "Validates the system file and each core's program, without running anything."
           "\vEach IMAGE must suit a core of the system: any whose target is the image's, or with CORE=IMAGE "
           "that "
           "one. The exit status is 0 if all is well, else 1.",
    .children = cli_file_option,
};

static void print_summary(const struct system *system)
{
    struct layout layout;
    layout_plan(system, &layout);
    printf("system %s: %" PRIu64 " bytes of shared memory, of which Yoke's own area takes %" PRIu64 "\n",
           system->name, layout.total_size, layout.area_size);
    for (int id = 0; id < system->core_count; id++) {
        const struct system_core *core = &system->cores[id];
        printf("  core %-2d    %-8s %-7s %s\n", id, core->name, target_name(core->target),
               core->program ? core->program : "(no program)");
    }
    for (int id = 0; id < system->region_count; id++) {
        const struct system_region *region = &system->regions[id];
        printf("  region %-2d  %-8s %u bytes, %s, line %u, %s, owner %s\n", id, region->name, region->size,
               region->cached ? "cached" : "uncached", region->line, region->heap ? "heap" : "no heap",
               system->cores[region->owner].name);
    }
}

static bool suits_core(const struct system *system, int core, const char *path, bool listed,
                       struct problem *problem)
{
    struct image *image = image_open_for(path, system->cores[core].target, problem);
    if (!image)
        return false;
    const struct driver *driver = driver_for_image(image);
    bool good = map_check_image(system, core, image, problem) == 0 &&
                (!driver->check || driver->check(system, core, image, problem) == 0);
    if (good && (listed || image->foreign))
        printf("  image      %s: %s%s\n", path, image->processor,
               image->foreign ? "; it can be loaded and read, but not started" : "");
    image_close(image);
    return good;
}

static bool check_program(const struct system *system, int id)
{
    const struct system_core *core = &system->cores[id];
    struct problem problem;
    if (suits_core(system, id, core->program, false, &problem))
        return true;
    cli_fail("%s:%d: core %s: %s", cli_system_path(NULL), core->program_line, core->name, problem.text);
    return false;
}

/* The core that "CORE=IMAGE" names, with `argument` moved on to the image; else -1. */
static int take_core(const struct system *system, const char **argument)
{
    for (int id = 0; id < system->core_count; id++) {
        size_t length = strlen(system->cores[id].name);
        if (strncmp(*argument, system->cores[id].name, length) == 0 && (*argument)[length] == '=') {
            *argument += length + 1;
            return id;
        }
    }
    return -1;
}

/* The core that the image was linked for, else the first that takes it, or a yoke_error. A vendor's image
 * goes to a core that has its processor, else to one that has memories to check it against. */
static int find_core(const struct system *system, const char *path, struct problem *problem)
{
    struct image *image = image_open(path, problem);
    if (!image)
        return YOKE_ERROR_IMAGE;
    enum target target = image->target;
    bool foreign = image->foreign;
    uint16_t machine = image->machine;
    int own = map_core_of_image(system, image);
    image_close(image);
    if (own >= 0)
        return own;
    for (int id = 0; foreign && machine && system->map && id < system->core_count; id++) {
        if (system->map->cores[id].machine == machine)
            return id;
    }
    if (foreign && system->map)
        return __builtin_ctzll(memory_map_cores(system->map) | UINT64_C(1) << (system->core_count - 1));
    for (int id = 0; id < system->core_count; id++) {
        if (foreign || system->cores[id].target == target)
            return id;
    }
    for (int id = 0; id < system->core_count; id++) {
        if (system->cores[id].target == TARGET_REMOTEPROC)
            return id;
    }
    return problem_set(
        problem, YOKE_ERROR_IMAGE,
        "%s is an image for %s, and no core in %s has that target; build it with `yoke cc --core NAME`", path,
        target_name(target), cli_system_path(NULL));
}

static bool check_image(const struct system *system, const char *path)
{
    struct problem problem;
    int core = take_core(system, &path);
    if (core < 0)
        core = find_core(system, path, &problem);
    if (core < 0 || !suits_core(system, core, path, true, &problem)) {
        cli_fail("%s", problem.text);
        return false;
    }
    return true;
}

int command_check(int argc, char **argv)
{
    int first_image;
    argp_parse(&parser, argc, argv, 0, &first_image, NULL);
    struct system *system = cli_read_system(NULL);
    if (!system)
        return CLI_FAILURE;

    print_summary(system);
    bool good = true;
    for (int id = 0; id < system->core_count; id++) {
        if (system->cores[id].program)
            good &= check_program(system, id);
    }
    for (int index = first_image; index < argc; index++)
        good &= check_image(system, argv[index]);
    system_free(system);
    if (good)
        puts("ok");
    return good ? 0 : CLI_FAILURE;
}
