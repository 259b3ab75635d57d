#include "host/remoteproc/sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/image.h"

#define FIRMWARE_FOLDER "/lib/firmware"
#define OWN_FOLDER "yoke"

enum {
    STOP_ATTEMPTS = 200,
    STOP_PAUSE_MICROSECONDS = 10000,
};

struct sysfs_text sysfs_path(const char *format, ...)
{
    struct sysfs_text path;
    const char *root = getenv("YOKE_BOARD_ROOT");
    snprintf(path.text, sizeof path.text, "%s", root ? root : "");
    size_t length = strlen(path.text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text + length, sizeof path.text - length, format, arguments);
    va_end(arguments);
    return path;
}

static int open_in(const char *folder, const char *name, int flags)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return open(path, flags | O_CLOEXEC);
}

struct sysfs_text sysfs_read(const char *folder, const char *name)
{
    struct sysfs_text line = {""};
    int file = open_in(folder, name, O_RDONLY);
    if (file < 0)
        return line;
    if (read(file, line.text, sizeof line.text - 1) > 0)
        line.text[strcspn(line.text, "\n")] = '\0';
    close(file);
    return line;
}

int sysfs_write(const char *folder, const char *name, const char *text)
{
    int file = open_in(folder, name, O_WRONLY | O_TRUNC);
    if (file < 0)
        return errno;
    int error = write(file, text, strlen(text)) < 0 ? errno : 0;
    close(file);
    return error;
}

static bool is_in_state(const char *folder, const char *state)
{
    return strcmp(sysfs_read(folder, "state").text, state) == 0;
}

int processor_find(const struct system_core *core, struct sysfs_text *folder, struct problem *problem)
{
    const char *wanted = core->remoteproc.device;
    glob_t all = {0};
    glob(sysfs_path("/sys/class/remoteproc/remoteproc*").text, 0, NULL, &all);
    size_t count = all.gl_pathc, matches = 0;
    char names[512] = "";
    for (size_t index = 0; index < count; index++) {
        const char *path = all.gl_pathv[index];
        struct sysfs_text name = sysfs_read(path, "name");
        size_t length = strlen(names);
        snprintf(names + length, sizeof names - length, "%s'%.64s' (%s)", index ? ", " : "", name.text,
                 basename(path));
        if (!wanted || strcmp(wanted, name.text) == 0 || strcmp(wanted, basename(path)) == 0) {
            snprintf(folder->text, sizeof folder->text, "%s", path);
            matches++;
        }
    }
    globfree(&all);
    if (count == 0)
        return problem_set(problem, YOKE_ERROR_NOT_FOUND,
                           "%s has no processor; load the chip's remoteproc driver, such as imx_rproc, and "
                           "enable the core's node in the device tree",
                           sysfs_path("/sys/class/remoteproc").text);
    if (matches != 1)
        return problem_set(
            problem, YOKE_ERROR_NOT_FOUND,
            "%s of the kernel's processors fits; name one with 'remoteproc: {device: NAME}': %s",
            matches ? "more than one" : "none", names);
    return 0;
}

int processor_lock(const char *folder, struct problem *problem)
{
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot open %s: %s", folder, strerror(errno));
    if (flock(lock, LOCK_EX | LOCK_NB) == 0)
        return lock;
    close(lock);
    return problem_set(problem, YOKE_ERROR_EXISTS, "another system is using %s; end that one first", folder);
}

bool processor_runs(const char *folder)
{
    struct sysfs_text state = sysfs_read(folder, "state");
    return strcmp(state.text, "running") == 0 || strcmp(state.text, "attached") == 0 ||
           strcmp(state.text, "suspended") == 0 || strcmp(state.text, "detached") == 0;
}

/* Gives the program's name within the kernel's folder, if it lies there. */
static bool is_installed(const char *program, struct sysfs_text *name)
{
    char folder[PATH_MAX], file[PATH_MAX];
    if (!realpath(sysfs_path(FIRMWARE_FOLDER).text, folder) || !realpath(program, file))
        return false;
    size_t length = strlen(folder);
    return strncmp(file, folder, length) == 0 && file[length] == '/' &&
           snprintf(name->text, sizeof name->text, "%s", file + length + 1) < (int)sizeof name->text;
}

struct sysfs_text processor_firmware_name(const struct system_core *core, const char *program)
{
    struct sysfs_text name;
    if (!is_installed(program, &name))
        snprintf(name.text, sizeof name.text, OWN_FOLDER "/%s.elf", core->name);
    return name;
}

bool processor_has_program(const char *folder, const struct system_core *core, const char *program)
{
    struct sysfs_text loaded = sysfs_read(folder, "firmware");
    return strncmp(loaded.text, OWN_FOLDER "/", strlen(OWN_FOLDER "/")) == 0 ||
           (program && strcmp(loaded.text, processor_firmware_name(core, program).text) == 0);
}

static int cannot_write(const char *folder, const char *name, int error, struct problem *problem)
{
    return problem_set(
        problem, YOKE_ERROR_SYSTEM, "cannot write to %s/%s: %s%s", folder, name, strerror(error),
        error == EACCES
            ? "; give this user access with the udev rule SUBSYSTEM==\"remoteproc\", RUN+=\"/bin/sh "
              "-c 'cd %S%p; chgrp GROUP state firmware recovery; chmod g+w state firmware recovery'\""
        : error == ENOENT ? "; this needs Linux 5.18 or later"
                          : "");
}

static int cannot_install(const char *folder, struct problem *problem)
{
    return problem_set(
        problem, YOKE_ERROR_SYSTEM,
        "cannot put the program into %s, from where the kernel loads it: %s; make that folder and "
        "let this user write to it, or keep the program in " FIRMWARE_FOLDER,
        folder, strerror(errno));
}

int processor_check_access(const char *folder, const char *program, struct problem *problem)
{
    for (const char *const *name = (const char *[]){"state", "firmware", NULL}; *name; name++) {
        int file = open_in(folder, *name, O_WRONLY);
        if (file < 0)
            return cannot_write(folder, *name, errno, problem);
        close(file);
    }
    struct sysfs_text name, own = sysfs_path(FIRMWARE_FOLDER "/" OWN_FOLDER);
    if (is_installed(program, &name) || access(own.text, W_OK | X_OK) == 0 ||
        (errno == ENOENT && mkdir(own.text, 0755) == 0))
        return 0;
    return cannot_install(own.text, problem);
}

/* By renaming, since the kernel reads the file again whenever it recovers a core. */
static int install(const struct image *image, const char *name, struct problem *problem)
{
    struct sysfs_text own = sysfs_path(FIRMWARE_FOLDER "/" OWN_FOLDER);
    struct sysfs_text draft = sysfs_path(FIRMWARE_FOLDER "/%s.XXXXXX", name);
    int descriptor = mkostemp(draft.text, O_CLOEXEC);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (!file)
        return cannot_install(own.text, problem);
    bool written = fwrite(image->bytes, 1, image->size, file) == image->size;
    if (fclose(file) == 0 && written && rename(draft.text, sysfs_path(FIRMWARE_FOLDER "/%s", name).text) == 0)
        return 0;
    int result = cannot_install(own.text, problem);
    unlink(draft.text);
    return result;
}

static int start(const char *folder, struct problem *problem)
{
    int error = sysfs_write(folder, "state", "start");
    if (error == EACCES)
        return cannot_write(folder, "state", error, problem);
    return error ? problem_set(problem, YOKE_ERROR_SYSTEM,
                               "the kernel refuses to start it: %s; %s`dmesg` says more", strerror(error),
                               error == EINVAL
                                   ? "each segment must load into memory that the core's driver or its "
                                     "'memory-region' knows, and "
                                   : "")
                 : 0;
}

int processor_boot(const char *folder, const struct system_core *core, const struct image *image,
                   struct problem *problem)
{
    struct sysfs_text name = processor_firmware_name(core, image->path), within;
    int result = processor_check_access(folder, image->path, problem);
    if (result == 0 && !is_installed(image->path, &within))
        result = install(image, name.text, problem);
    if (result == 0 && !is_in_state(folder, "offline"))
        result = processor_stop(folder, problem);
    if (result < 0)
        return result;
    int error = sysfs_write(folder, "firmware", name.text);
    return error ? cannot_write(folder, "firmware", error, problem) : start(folder, problem);
}

int processor_attach(const char *folder, struct problem *problem)
{
    if (!is_in_state(folder, "detached"))
        return 0;
    int result = start(folder, problem);
    return result < 0 ? result : 1;
}

/* The kernel stops no crashed core, and counts starts. While it recovers one the state passes through
 * "offline", but a write waits for that to end. So only two failed writes with "offline" between them, or one
 * that succeeded, show that the core is off. */
int processor_stop(const char *folder, struct problem *problem)
{
    bool was_offline = false;
    for (int attempt = 0; attempt < STOP_ATTEMPTS; attempt++) {
        int error = sysfs_write(folder, "state", "stop");
        if (error == ENOENT || error == ENODEV)
            return 0; /* its driver has gone */
        if (error == EACCES)
            return cannot_write(folder, "state", error, problem);
        bool is_offline = is_in_state(folder, "offline");
        if (is_offline && (!error || was_offline))
            return 0;
        was_offline = is_offline;
        if (is_offline)
            continue;
        if (is_in_state(folder, "crashed") && strcmp(sysfs_read(folder, "recovery").text, "disabled") == 0 &&
            (error = sysfs_write(folder, "recovery", "recover")) == EACCES)
            return cannot_write(folder, "recovery", error, problem);
        processor_attach(folder, problem);
        usleep(STOP_PAUSE_MICROSECONDS);
    }
    return problem_set(problem, YOKE_ERROR_SYSTEM,
                       "the kernel does not stop %s, which is still %s; see `dmesg`", folder,
                       sysfs_read(folder, "state").text);
}
