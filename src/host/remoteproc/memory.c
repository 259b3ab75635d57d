#include "host/remoteproc/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include <yoke/wait.h>

#include "host/remoteproc/doorbell.h"
#include "host/remoteproc/sysfs.h"

#define ANNOUNCE_MILLISECONDS 1000u
#define LOCK_MILLISECONDS 2000u /* for the members of a system that is just ending */

static uint64_t read_number(const char *folder, const char *name)
{
    return strtoull(sysfs_read(folder, name).text, NULL, 0);
}

static int find_device(const struct system_shared_memory *shared, struct sysfs_text *node,
                       struct problem *problem)
{
    glob_t all = {0};
    glob(sysfs_path("/sys/class/uio/uio*").text, 0, NULL, &all);
    size_t index = 0;
    while (index < all.gl_pathc && read_number(all.gl_pathv[index], "maps/map0/addr") != shared->address)
        index++;
    int result = 0;
    if (index == all.gl_pathc)
        result = problem_set(
            problem, YOKE_ERROR_NOT_FOUND,
            "no UIO device has the shared memory at 0x%08X; add remoteproc.dtsi from `yoke layout "
            "-o DIR` to the device tree, and run `modprobe uio_pdrv_genirq of_id=generic-uio`",
            shared->address);
    else if (read_number(all.gl_pathv[index], "maps/map0/size") < shared->size)
        result = problem_set(
            problem, YOKE_ERROR_TOO_BIG,
            "%s has %.32s bytes, but 'shared_memory' has 0x%X; bring the device tree up to date "
            "with `yoke layout -o DIR`",
            all.gl_pathv[index], sysfs_read(all.gl_pathv[index], "maps/map0/size").text, shared->size);
    else
        *node = sysfs_path("/dev/%s", basename(all.gl_pathv[index]));
    globfree(&all);
    return result;
}

static int lock_device(int device, const char *node, struct problem *problem)
{
    for (yoke_time deadline = yoke_after_ms(LOCK_MILLISECONDS); flock(device, LOCK_EX | LOCK_NB) != 0;) {
        if (yoke_now() >= deadline)
            return problem_set(problem, YOKE_ERROR_EXISTS,
                               "another system, or a process that was attached to one, is using %s; end it "
                               "first (`fuser %s` names it)",
                               node, node);
        usleep(DOORBELL_LOOK_MILLISECONDS * 1000);
    }
    return 0;
}

/* A core that has outlived the last kernel gets a moment to announce itself to this one. */
static int dismiss(const char *folder, bool attaches, struct problem *problem)
{
    int result = attaches ? processor_attach(folder, problem) : 0;
    if (result < 0)
        return result;
    yoke_time announced_by = result > 0 ? yoke_after_ms(ANNOUNCE_MILLISECONDS) : 0;
    yoke_time deadline = yoke_after_ms(DOORBELL_PATIENCE_MILLISECONDS);
    bool announced;
    int node;
    while ((node = doorbell_open(folder, &announced, problem)) == YOKE_ERROR_NOT_FOUND &&
           yoke_now() < (announced ? deadline : announced_by))
        usleep(DOORBELL_LOOK_MILLISECONDS * 1000);
    if (node < 0)
        return announced ? node : 0;
    struct yoke_wire_doorbell answer;
    result = doorbell_dismiss(node, deadline, &answer);
    close(node);
    if (result != YOKE_ERROR_TIMEOUT)
        return 0;
    return problem_set(
        problem, YOKE_ERROR_STATE,
        "it runs on from an earlier system, and does not let go of the shared memory; its program "
        "must call yoke_detach() once a call fails with YOKE_ERROR_SUPERVISOR. To start afresh: "
        "echo stop >%s/state",
        folder);
}

static int clear_core_away(const struct system_core *core, struct problem *problem)
{
    struct sysfs_text folder;
    int result = processor_find(core, &folder, problem);
    if (result < 0 || !processor_runs(folder.text))
        return result;
    int lock = processor_lock(folder.text, problem);
    if (lock < 0)
        return lock;
    bool is_ours = !core->remoteproc.attach && processor_has_program(folder.text, core, core->program);
    result = is_ours ? processor_stop(folder.text, problem)
                     : dismiss(folder.text, core->remoteproc.attach, problem);
    close(lock);
    return result;
}

static int clear_cores_away(const struct system *system, struct problem *problem)
{
    for (const struct system_core *core = system->cores; core < system->cores + system->core_count; core++) {
        struct problem cause;
        int result = core->target == TARGET_REMOTEPROC ? clear_core_away(core, &cause) : 0;
        if (result < 0)
            return problem_set(problem, result, "core %s: %s", core->name, cause.text);
    }
    return 0;
}

int remoteproc_take_memory(const struct system *system, int *device, struct problem *problem)
{
    if (system->timed)
        return problem_set(problem, YOKE_ERROR_UNSUPPORTED,
                           "--timing models a board, and this system runs on one");
    struct sysfs_text node;
    int result = find_device(&system->shared_memory, &node, problem);
    if (result < 0)
        return result;
    *device = open(node.text, O_RDWR | O_CLOEXEC);
    if (*device < 0)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot open %s: %s; %s", node.text, strerror(errno),
                           errno == EACCES ? "give this user access with the udev rule SUBSYSTEM==\"uio\", "
                                             "ATTR{name}==\"yoke\", GROUP=\"GROUP\", MODE=\"0660\""
                                           : "is devtmpfs mounted on /dev?");
    result = lock_device(*device, node.text, problem);
    if (result == 0)
        result = clear_cores_away(system, problem);
    if (result < 0)
        close(*device);
    return result;
}
