/* Starts a supervisor for a host program that found none. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <yoke/error.h>

#include "port/linux/protocol.h"

/* The run path of the program or shared object that this library is linked into, or "". */
static const char *run_path(void)
{
    extern const ElfW(Ehdr) __ehdr_start __attribute__((visibility("hidden")));
#pragma weak _DYNAMIC
    uintptr_t strings = 0, offset = 0;
    for (const ElfW(Dyn) *entry = _DYNAMIC; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
        else if (entry->d_tag == DT_RUNPATH || entry->d_tag == DT_RPATH)
            offset = entry->d_un.d_val;
    }
    /* Some loaders relocate the entry and some do not. */
    if (strings < (uintptr_t)&__ehdr_start)
        strings += (uintptr_t)&__ehdr_start;
    return offset ? (const char *)(strings + offset) : "";
}

static bool is_yoke_beside(const char *folder, int length, char program[PATH_MAX])
{
    snprintf(program, PATH_MAX, "%.*s/../bin/yoke", length, folder);
    return folder[0] == '/' && access(program, X_OK) == 0;
}

/* libyoke.so lies in the install's lib/. For libyoke.a, `yoke cc`, pkg-config and the CMake package put that
 * folder into the run path. */
static bool find_own_yoke(char program[PATH_MAX])
{
    static const char shared[] = "/libyoke.so";
    Dl_info self;
    const char *name = dladdr(shared, &self) ? strrchr(self.dli_fname, '/') : NULL;
    if (name && strncmp(name, shared, sizeof shared - 1) == 0)
        return is_yoke_beside(self.dli_fname, (int)(name - self.dli_fname), program);

    for (const char *folder = run_path(); *folder; folder += *folder == ':') {
        int length = (int)strcspn(folder, ":");
        if (is_yoke_beside(folder, length, program))
            return true;
        folder += length;
    }
    return false;
}

/* Returns 0 or an errno value. */
static int spawn(const char *program, const char *system, int connection)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, connection, STDIN_FILENO);
    char *arguments[] = {"yoke", "supervise", "--file", (char *)system, NULL};
    pid_t process;
    int error = posix_spawnp(&process, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    /* It forks the supervisor and exits, so the caller is left with no child. */
    while (error == 0 && waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
    return error;
}

int yoke_protocol_launch(const char *system, struct yoke_cause *cause)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return yoke_protocol_fail(cause, YOKE_ERROR_SYSTEM, "cannot make a socket: %s", strerror(errno));
    char own[PATH_MAX];
    const char *program = find_own_yoke(own) ? own : "yoke";
    int error = spawn(program, system, ends[1]);
    close(ends[1]);
    if (error == 0)
        return ends[0];
    close(ends[0]);
    return yoke_protocol_fail(cause, YOKE_ERROR_SUPERVISOR,
                              "cannot start a supervisor: %s: %s; put Yoke's bin folder on PATH", program,
                              strerror(error));
}
