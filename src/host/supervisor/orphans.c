#include "host/supervisor/orphans.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

/* A new list that ends with 0, or NULL if there are none. */
static pid_t *list_children(void)
{
    FILE *file = fopen("/proc/thread-self/children", "re");
    if (!file)
        return NULL;
    pid_t *children = NULL;
    size_t count = 0;
    for (pid_t child; fscanf(file, "%d", &child) == 1; count++) {
        pid_t *longer = reallocarray(children, count + 2, sizeof *longer);
        if (!longer)
            break;
        children = longer;
        children[count] = child;
        children[count + 1] = 0;
    }
    fclose(file);
    return children;
}

static bool is_spared(const struct orphans *orphans, pid_t process)
{
    for (const pid_t *spared = orphans->spared; spared && *spared; spared++)
        if (*spared == process)
            return true;
    return false;
}

void orphans_adopt(struct orphans *orphans)
{
    orphans->spared = list_children();
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

void orphans_reap(const struct orphans *orphans, bool (*is_core)(const void *context, pid_t process),
                  const void *context)
{
    pid_t *children = list_children();
    for (const pid_t *child = children; child && *child; child++)
        if (!is_core(context, *child) && !is_spared(orphans, *child))
            waitpid(*child, NULL, WNOHANG);
    free(children);
}

void orphans_kill(const struct orphans *orphans)
{
    /* The children of one generation become ours as it dies. */
    for (bool killed = true; killed;) {
        killed = false;
        pid_t *children = list_children();
        for (const pid_t *child = children; child && *child; child++)
            if (!is_spared(orphans, *child) && kill(*child, SIGKILL) == 0 && waitpid(*child, NULL, 0) > 0)
                killed = true;
        free(children);
    }
}

void orphans_forget(struct orphans *orphans)
{
    free(orphans->spared);
    orphans->spared = NULL;
}
