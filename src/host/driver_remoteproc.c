/* The driver for a core that the kernel's remoteproc runs. docs/boards.md shows the wiring. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "host/console.h"
#include "host/driver.h"
#include "host/remoteproc/keeper.h"

struct board_core {
    struct keeper keeper;
    struct console console;
    int lock;
};

static bool has_doorbell(const struct image *image)
{
    uint64_t address;
    return image_symbol(image, "yoke_doorbell_session", &address);
}

/* Only the image, so that `yoke check` works away from the board. */
static int check(const struct system *system, int core, const struct image *image, struct problem *problem)
{
    (void)core;
    if (image_section(image, ".interp"))
        return problem_set(problem, YOKE_ERROR_IMAGE, "%s: it is a Linux program, and no firmware",
                           image->path);
    if (!has_doorbell(image) && !image_section(image, ".resource_table") &&
        image_section(image, YOKE_WIRE_VERSION_SECTION))
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "%s: it was built for an emulated core; build it with the board's port, and "
                           "YOKE_PORT_REMOTEPROC defined",
                           image->path);
    if (has_doorbell(image) && !image_section(image, ".resource_table"))
        return problem_set(
            problem, YOKE_ERROR_IMAGE,
            "%s: it has no section .resource_table; link the table from `yoke layout`, and KEEP "
            "that section in the linker script",
            image->path);
    if (has_doorbell(image) && !system->shared_memory.size)
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "%s: it needs memory that it shares with the host; add 'shared_memory: {address: "
                           "ADDRESS, size: SIZE}' to the system file",
                           image->path);
    return 0;
}

static int check_processor(const struct boot *boot, const char *folder, struct problem *problem)
{
    const struct system_core *core = &boot->system->cores[boot->core];
    bool runs = processor_runs(folder);
    if (runs && core->remoteproc.attach)
        return 0;
    if (runs && !processor_has_program(folder, core, boot->image->path))
        return problem_set(problem, YOKE_ERROR_STATE,
                           "%s already runs firmware that Yoke did not start ('%.64s'); add 'remoteproc: "
                           "{attach: true}' to use that, or stop it: echo stop >%s/state",
                           folder, sysfs_read(folder, "firmware").text, folder);
    return processor_check_access(folder, boot->image->path, problem);
}

static void unload(struct boot *boot)
{
    struct board_core *core = boot->state;
    if (core->lock >= 0)
        close(core->lock);
    free(core);
    boot->state = NULL;
}

static int prepare(struct boot *boot, struct board_core *core, struct problem *problem)
{
    struct keeper *keeper = &core->keeper;
    int result = processor_find(&boot->system->cores[boot->core], &keeper->folder, problem);
    if (result == 0)
        result = core->lock = processor_lock(keeper->folder.text, problem);
    if (result >= 0)
        result = check_processor(boot, keeper->folder.text, problem);
    if (result == 0)
        result = console_open(&core->console, boot->core, boot->name, boot->arguments, problem);
    core->console.splits_errors = boot->foreground;
    return result == 0 ? keeper_open(keeper, problem) : result;
}

static int load(struct boot *boot, struct problem *problem)
{
    struct board_core *core = boot->state = malloc(sizeof *core);
    if (!core)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "out of memory");
    *core = (struct board_core){.keeper = {.system = boot->system,
                                           .core = boot->core,
                                           .image = boot->image,
                                           .expects_doorbell = has_doorbell(boot->image)},
                                .lock = -1};
    int result = prepare(boot, core, problem);
    if (result < 0) {
        unload(boot);
        return result;
    }
    boot->has_thread = true;
    boot->child.descriptor = core->keeper.ended;
    return 0;
}

static int start(struct boot *boot, struct problem *problem)
{
    (void)problem;
    struct board_core *core = boot->state;
    console_set_time(&core->console);
    keeper_order(&core->keeper, KEEPER_RUN);
    return 0;
}

static void stop(struct boot *boot)
{
    struct board_core *core = boot->state;
    bool leaves = boot->system_ends && boot->system->cores[boot->core].remoteproc.attach &&
                  !console_look(&core->console);
    keeper_order(&core->keeper, leaves ? KEEPER_LEAVE : KEEPER_STOP);
}

/* The kernel shows neither a core's registers nor its own memory. */

static int freeze(struct boot *boot, struct problem *problem)
{
    (void)boot;
    return problem_set(problem, YOKE_ERROR_UNSUPPORTED, "the kernel cannot pause a core");
}

static void locate(struct boot *boot)
{
    (void)boot;
}

static int read_memory(struct boot *boot, uint64_t address, void *buffer, size_t size,
                       struct problem *problem)
{
    (void)boot, (void)buffer;
    return driver_no_memory(address, size, problem);
}

static int write_memory(struct boot *boot, uint64_t address, const void *buffer, size_t size,
                        struct problem *problem)
{
    (void)boot, (void)buffer;
    return driver_no_memory(address, size, problem);
}

static size_t private_memory(const struct boot *boot, yoke_memory_range *ranges)
{
    (void)boot, (void)ranges;
    return 0;
}

static void place_regions(const struct system_core *core, const struct child *child,
                          const struct layout *layout, yoke_memory_range *regions, size_t count)
{
    (void)child;
    for (size_t index = 0; index < count; index++)
        regions[index].address =
            (uint64_t)core->remoteproc.shared_at + layout->regions[regions[index].region].offset;
}

static int device_folder(const struct system *system, int core, char *folder, size_t size,
                         struct problem *problem)
{
    struct sysfs_text found;
    int result = processor_find(&system->cores[core], &found, problem);
    if (result == 0)
        snprintf(folder, size, "%s", found.text);
    return result;
}

static bool poll_console(struct boot *boot)
{
    struct board_core *core = boot->state;
    if (console_look(&core->console))
        stop(boot);
    return true;
}

static size_t output(struct boot *boot, char *buffer, size_t size)
{
    struct board_core *core = boot->state;
    return console_take(&core->console, buffer, size, &boot->output_is_errors);
}

static void finish(struct boot *boot)
{
    struct board_core *core = boot->state;
    const struct keeper *keeper = &core->keeper;
    keeper_join(&core->keeper);
    if (keeper->stop_failure.text[0]) {
        boot->exit_status =
            problem_set(&boot->cause, EXIT_FAILURE, "may still run: %s", keeper->stop_failure.text);
    } else if (console_look(&core->console)) {
        boot->exit_status = console_explain(&core->console, &boot->cause);
        if (core->console.ending.pc)
            place_in_image(boot->image, &(struct halted_core){.pc = core->console.ending.pc}, &boot->place);
    } else if (keeper->failure.text[0]) {
        boot->exit_status = problem_set(&boot->cause, EXIT_FAILURE, "%s", keeper->failure.text);
    } else {
        boot->exit_status = problem_set(&boot->cause, 128 + SIGKILL, "was stopped");
    }
}

const struct driver driver_remoteproc = {
    .check = check,
    .load = load,
    .start = start,
    .freeze = freeze,
    .locate = locate,
    .stop = stop,
    .read = read_memory,
    .write = write_memory,
    .private_memory = private_memory,
    .place_regions = place_regions,
    .device_folder = device_folder,
    .poll = poll_console,
    .output = output,
    .finish = finish,
    .unload = unload,
};
