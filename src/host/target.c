/* The names of the targets. They stand apart from system.c so that reading an image needs no YAML library. */
#include <string.h>

#include "host/spelling.h"
#include "host/system.h"

static const char *const target_names[] = {
    [TARGET_NATIVE] = "native",
    [TARGET_RV32] = "rv32",
    [TARGET_M33] = "m33",
    [TARGET_REMOTEPROC] = "remoteproc",
};

const char *target_name(enum target target)
{
    return target_names[target];
}

int target_parse(const char *name, enum target *target, struct problem *problem)
{
    struct spelling spelling = {.word = name};
    for (size_t index = 0; index < sizeof target_names / sizeof *target_names; index++) {
        if (strcmp(name, target_names[index]) == 0) {
            *target = (enum target)index;
            return 0;
        }
        spelling_offer(&spelling, target_names[index]);
    }
    static const char choices[] = "native, rv32, m33 and remoteproc";
    return problem_set(problem, YOKE_ERROR_ARGUMENT, "unknown target '%.64s' (the targets are %s)%s", name,
                       choices, spelling_hint(&spelling).text);
}
