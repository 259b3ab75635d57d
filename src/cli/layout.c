/* yoke layout: prints the memory map, and writes the files that follow from it. */
#include <elf.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"
#include "host/map/script.h"
#include "host/map/write.h"
#include "host/remoteproc/files.h"

static map_usage used;

static error_t parse(int key, char *value, struct argp_state *state)
{
    if (key != 'o')
        return ARGP_ERR_UNKNOWN;
    *(char **)state->input = value;
    return 0;
}

struct output {
    char path[PATH_MAX];
    FILE *file;
    bool failed;
};

static void finish(struct output *output)
{
    if (output->file && (ferror(output->file) | fclose(output->file)))
        output->failed = cli_fail("cannot write %s: %s", output->path, strerror(errno));
    output->file = NULL;
}

/* Finishes the last file and starts the next. NULL once anything has failed. */
static FILE *next_file(struct output *output, const char *folder, const char *stem, const char *ending)
{
    finish(output);
    if (output->failed)
        return NULL;
    snprintf(output->path, sizeof output->path, "%s/%s%s", folder, stem, ending);
    output->file = fopen(output->path, "we");
    if (!output->file)
        output->failed = cli_fail("cannot write %s: %s", output->path, strerror(errno));
    return output->file;
}

static void write_core(struct output *output, const char *folder, const struct system *system, int core)
{
    const char *name = system->cores[core].name;
    bool xtensa = system->map->cores[core].machine == EM_XTENSA;
    if (system->cores[core].target != TARGET_REMOTEPROC && next_file(output, folder, name, ".ld"))
        map_write_linker_script(output->file, system, core);
    if (next_file(output, folder, name, ".h"))
        map_write_header(output->file, system, core);
    if (next_file(output, folder, name, xtensa ? "_mpu_table.c" : "_mpu_table.inc"))
        map_write_mpu_table(output->file, system, core);
    if (xtensa && next_file(output, folder, name, "_xtensa.x"))
        map_write_xtensa_memory(output->file, system, core);
}

static bool is_on_board(const struct system *system)
{
    for (int core = 0; core < system->core_count; core++) {
        if (system->cores[core].target == TARGET_REMOTEPROC)
            return true;
    }
    return false;
}

static void write_for_board(struct output *output, const char *folder, const struct system *system)
{
    for (int core = 0; core < system->core_count; core++) {
        const char *name = system->cores[core].name;
        if (system->cores[core].target != TARGET_REMOTEPROC)
            continue;
        if (next_file(output, folder, name, REMOTEPROC_HEADER_ENDING))
            remoteproc_write_header(output->file, system, core);
        if (next_file(output, folder, name, "_resource_table.c"))
            remoteproc_write_table(output->file, system, core);
    }
    if (next_file(output, folder, "remoteproc", ".dtsi"))
        remoteproc_write_device_tree(output->file, system);
}

static bool write_files(const char *folder, const struct system *system)
{
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return !cli_fail("cannot make the folder %s: %s", folder, strerror(errno));
    struct output output = {0};
    for (int core = 0; core < system->core_count; core++) {
        if (memory_map_cores(system->map) >> core & 1)
            write_core(&output, folder, system, core);
    }
    if (is_on_board(system))
        write_for_board(&output, folder, system);
    if (system->map && next_file(&output, folder, "reserved-memory", ".dtsi"))
        map_write_device_tree(output.file, system);
    if (system->map && next_file(&output, folder, "map", ".svg"))
        map_write_svg(output.file, system, used);
    finish(&output);
    return !output.failed;
}

int command_layout(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"output", 'o', "DIR", 0, "Also write the generated files into this folder", 0},
        {0},
    };
    struct argp parser = {
        .options = options,
        .parser = parse,
        .doc =
            "Prints the memory map, with what each core's program uses of it."
            "\vThe files are a linker script, a C header and an MPU table for each core, the "
            "memory map of an Xtensa core, a device-tree fragment and a drawing. For remoteproc cores they "
            "are a resource table and a header each, and their device-tree nodes.",
        .children = cli_file_option};
    char *folder = NULL;
    argp_parse(&parser, argc, argv, 0, NULL, &folder);
    struct system *system = cli_read_system(NULL);
    if (!system)
        return CLI_FAILURE;
    bool good = system->map || is_on_board(system) ||
                !cli_fail("%s has no memories; add 'board' or 'memories'", cli_system_path(NULL));
    if (system->map) {
        map_measure_programs(system, used);
        map_write_listing(stdout, system, used);
    }
    if (is_on_board(system))
        remoteproc_write_listing(stdout, system);
    good = good && (!folder || write_files(folder, system));
    system_free(system);
    return good ? 0 : CLI_FAILURE;
}
