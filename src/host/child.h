/* A process that runs or emulates a core. It never outlives the thread that started it. */
#ifndef YOKE_HOST_CHILD_H
#define YOKE_HOST_CHILD_H

#include <sys/types.h>

#include "host/problem.h"

struct child_plan {
    const char *program;      /* a path, or a name to look for on PATH; NULL for the first argument */
    char *const *arguments;   /* the program's name first */
    char *const *environment; /* NULL for ours */
    const char *folder;       /* to run in; NULL for ours */
    int output;      /* its standard output and error, with no input; -1 leaves it our three streams */
    const int *keep; /* descriptors, all above 2, that it gets under the same numbers */
    int keep_count;
    int cpu;         /* to pin it to, or -1 */
    bool hold;       /* stop it before its first instruction, until child_release() */
    bool debuggable; /* our other children may attach to it */
};

struct child {
    pid_t process;   /* 0 before child_start() and after child_reap() */
    int descriptor;  /* readable once it has ended */
    int lifeline[2]; /* see child.c; -1 if it shares our process group */
};

/* Returns once the program is executing. Fails with YOKE_ERROR_NOT_FOUND if there is no such program, else
 * with _SYSTEM. */
int child_start(struct child *child, const struct child_plan *plan, struct problem *problem);

int child_release(struct child *child, struct problem *problem);

/* Instead of a release: leaves it stopped until SIGCONT, which it does not notice, for a debugger to attach.
 */
int child_leave_stopped(struct child *child, struct problem *problem);

bool child_is_on_path(const char *program);

/* Signals the process and, unless it shares our terminal's group, its own children. Harmless once reaped. */
void child_signal(const struct child *child, int number);

/* Whether it gets the terminal's signals as we do. */
bool child_shares_terminal(const struct child *child);

/* Whether any of its threads is running or wants to. */
bool child_is_busy(const struct child *child);

/* The first such thread, or 0. */
pid_t child_busy_thread(const struct child *child);

/* Calls `found` for each mapping that a process has of a memory file. False if that cannot be told. */
bool process_find_mappings(pid_t process, int memory,
                           void (*found)(void *context, uint64_t offset, uint64_t address), void *context);

/* Waits for its end and kills what remains of its group. Returns its status, or 128 plus the signal, and puts
 * that into words: "exited with status 3". */
int child_reap(struct child *child, struct problem *cause);

/* Fails with YOKE_ERROR_SYSTEM if a child cannot be pinned to this CPU; -1 passes. */
int child_check_cpu(int cpu, struct problem *problem);

#endif
