/* A core as a Linux process. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "host/directory/directory.h"
#include "host/driver.h"
#include "host/words.h"
#include "port/linux/protocol.h"

struct native {
    int terminal; /* the core's end; while we hold it too, ours never reports a hang-up */
};

static int check(const struct system *system, int core, const struct image *image, struct problem *problem)
{
    (void)system;
    (void)core;
    if (access(image->path, X_OK) == 0)
        return 0;
    return problem_set(problem, YOKE_ERROR_IMAGE, "%s: the file is not executable; use chmod +x",
                       image->path);
}

/* On a terminal, unlike a pipe, the C library passes each line on at once. */
static bool open_terminal(struct boot *boot, struct native *native)
{
    boot->output_descriptor = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);
    if (boot->output_descriptor < 0 || unlockpt(boot->output_descriptor) != 0)
        return false;
    native->terminal = ioctl(boot->output_descriptor, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC);
    struct termios settings;
    if (native->terminal < 0 || tcgetattr(native->terminal, &settings) != 0)
        return false;
    cfmakeraw(&settings);
    return tcsetattr(native->terminal, TCSANOW, &settings) == 0;
}

static char **make_environment(const struct boot *boot)
{
    char **environment = words_copy(NULL, environ);
    char supervisor[16];
    snprintf(supervisor, sizeof supervisor, "%d", boot->hears_crashes ? getpid() : -1);
    if (environment && words_set_variable(&environment, YOKE_SUPERVISOR_VARIABLE, supervisor) &&
        words_set_variable(&environment, "YOKE_SYSTEM", boot->system_name) &&
        words_set_variable(&environment, GEOMETRY_VARIABLE,
                           geometry_write(&boot->system->cores[boot->core].caches).text) &&
        words_set_variable(&environment, "YOKE_CORE", boot->system->cores[boot->core].name))
        return environment;
    words_free(environment);
    return NULL;
}

static int spawn(struct boot *boot, int output, struct problem *problem)
{
    char **arguments = words_copy(boot->name, boot->arguments);
    char **environment = make_environment(boot);
    struct child_plan plan = {
        .program = boot->image->path,
        .arguments = arguments,
        .environment = environment,
        .folder = boot->folder,
        .output = output,
        .cpu = boot->system->cores[boot->core].cpu,
        .hold = boot->hold,
        .debuggable = boot->debugged,
    };
    int result = arguments && environment ? child_start(&boot->child, &plan, problem)
                                          : problem_set(problem, YOKE_ERROR_SYSTEM, "out of memory");
    words_free(arguments);
    words_free(environment);
    if (result == YOKE_ERROR_NOT_FOUND)
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "%s: the interpreter or loader that it names is missing", boot->image->path);
    return result;
}

static void unload(struct boot *boot)
{
    struct native *native = boot->state;
    if (native->terminal >= 0)
        close(native->terminal);
    if (boot->output_descriptor >= 0)
        close(boot->output_descriptor);
    free(native);
}

static int load(struct boot *boot, struct problem *problem)
{
    struct native *native = malloc(sizeof *native);
    if (!native)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "out of memory");
    native->terminal = -1;
    boot->state = native;
    int result = boot->foreground || open_terminal(boot, native)
                     ? spawn(boot, native->terminal, problem)
                     : problem_set(problem, YOKE_ERROR_SYSTEM,
                                   "cannot open a pseudo-terminal for its output: %s", strerror(errno));
    if (result != 0)
        unload(boot);
    return result;
}

static int start(struct boot *boot, struct problem *problem)
{
    return boot->hold ? child_release(&boot->child, problem) : 0;
}

/* The signal wakes every thread, so one that is no longer busy has stopped. */
static int freeze(struct boot *boot, struct problem *problem)
{
    kill(boot->child.process, SIGSTOP);
    for (int tries = 0; tries < 2000; tries++) {
        if (!child_is_busy(&boot->child))
            return 0;
        usleep(500);
    }
    return problem_set(problem, YOKE_ERROR_TIMEOUT, "its process does not stop");
}

/* A thread that spins is the likelier culprit. */
static void locate(struct boot *boot)
{
    pid_t process = boot->child.process, busy = child_busy_thread(&boot->child);
    if (busy && busy != process)
        place_in_process(process, busy, &boot->place);
    if (!boot->place.line)
        place_in_process(process, process, &boot->place);
}

static void stop(struct boot *boot)
{
    child_signal(&boot->child, SIGKILL);
}

static int open_process_file(const struct boot *boot, const char *name, int flags, struct problem *problem)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", boot->child.process, name);
    int file = open(path, flags | O_CLOEXEC);
    if (file < 0)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot open %s: %s", path, strerror(errno));
    return file;
}

/* Where the program starts; 0 while Linux is still loading it. */
static uint64_t read_entry(int file)
{
    Elf64_auxv_t vector[64];
    ssize_t size = pread(file, vector, sizeof vector, 0);
    for (ssize_t index = 0; index < size / (ssize_t)sizeof *vector; index++)
        if (vector[index].a_type == AT_ENTRY)
            return vector[index].a_un.a_val;
    return 0;
}

/* child_start() returns a moment before Linux has mapped a program that is not held. */
static int await_entry(const struct boot *boot, uint64_t *entry, struct problem *problem)
{
    int file = open_process_file(boot, "auxv", O_RDONLY, problem);
    if (file < 0)
        return file;
    *entry = read_entry(file);
    for (int tries = 0; *entry == 0 && tries < 2000 && child_is_busy(&boot->child); tries++) {
        usleep(500);
        *entry = read_entry(file);
    }
    if (*entry == 0)
        *entry = read_entry(file);
    close(file);
    return *entry ? 0 : problem_set(problem, YOKE_ERROR_STATE, "its process has ended");
}

static int bias(struct boot *boot, uint64_t *bias, struct problem *problem)
{
    uint64_t entry = 0;
    int result = await_entry(boot, &entry, problem);
    *bias = result == 0 && boot->image->segment_count ? entry - boot->image->entry : 0;
    return result;
}

static size_t private_memory(const struct boot *boot, yoke_memory_range *ranges)
{
    const struct image *image = boot->image;
    uint64_t entry = 0;
    struct problem ended;
    if (await_entry(boot, &entry, &ended) != 0)
        return 0;
    for (size_t index = 0; index < image->segment_count; index++)
        ranges[index] = private_range(image->segments[index].address + entry - image->entry,
                                      image->segments[index].memory_size);
    return image->segment_count;
}

struct placement {
    const struct layout *layout;
    yoke_memory_range *regions;
    size_t count;
};

static void note_region(void *context, uint64_t offset, uint64_t address)
{
    const struct placement *placement = context;
    for (size_t index = 0; index < placement->count; index++)
        if (placement->layout->regions[placement->regions[index].region].offset == offset)
            placement->regions[index].address = address;
}

/* Until the process has attached, the answer is where it will try first. */
static void place_regions(const struct system_core *core, const struct child *child,
                          const struct layout *layout, yoke_memory_range *regions, size_t count)
{
    (void)core;
    uint64_t top = YOKE_LOW_TOP;
    for (size_t index = 0; index < count; index++) {
        if (regions[index].address)
            continue;
        regions[index].address = top - yoke_low_span((uintptr_t)regions[index].size);
        top = regions[index].address - YOKE_LOW_STEP;
    }
    if (directory_link()->has_device) {
        uint64_t start = YOKE_LOW_TOP - yoke_low_span((uintptr_t)layout->total_size);
        for (size_t index = 0; index < count; index++)
            regions[index].address = start + layout->regions[regions[index].region].offset;
    } else if (child->process)
        process_find_mappings(child->process, directory_link()->memory, note_region,
                              &(struct placement){layout, regions, count});
}

static int transfer(struct boot *boot, uint64_t address, void *into, const void *from, size_t size,
                    struct problem *problem)
{
    uint64_t entry;
    int result = await_entry(boot, &entry, problem);
    int memory = result == 0 ? open_process_file(boot, "mem", O_RDWR, problem) : result;
    if (memory < 0)
        return memory;
    ssize_t done =
        into ? pread(memory, into, size, (off_t)address) : pwrite(memory, from, size, (off_t)address);
    close(memory);
    if (done == (ssize_t)size)
        return 0;
    return problem_set(problem, YOKE_ERROR_FOREIGN, "it has no memory at 0x%" PRIx64,
                       address + (uint64_t)(done > 0 ? done : 0));
}

static int read_memory(struct boot *boot, uint64_t address, void *buffer, size_t size,
                       struct problem *problem)
{
    return transfer(boot, address, buffer, NULL, size, problem);
}

static int write_memory(struct boot *boot, uint64_t address, const void *buffer, size_t size,
                        struct problem *problem)
{
    return transfer(boot, address, NULL, buffer, size, problem);
}

static size_t output(struct boot *boot, char *buffer, size_t size)
{
    ssize_t got = boot->output_descriptor < 0 ? 0 : read(boot->output_descriptor, buffer, size);
    return got > 0 ? (size_t)got : 0;
}

const struct driver driver_native = {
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
    .bias = bias,
    .output = output,
    .unload = unload,
};
