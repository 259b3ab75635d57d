/* yoke bench */
#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>

#include "cli/cli.h"

int command_bench(int argc, char **argv)
{
    /* The measured system must get this very program as its supervisor. */
    const char *others = getenv("PATH");
    char *path;
    if (asprintf(&path, "%s/bin:%s", cli_prefix(), others ? others : "/usr/bin") < 0)
        return cli_fail("out of memory");
    setenv("PATH", path, 1);
    free(path);
    return bench_main(argc, argv);
}
