/* lib/yoke-check-caches SYSTEM SEED [-- ARGS], which `yoke run --check-caches` becomes. The supervisor is a
 * member too, so it has to be a program of its own that links the checked library. */
#include <stdlib.h>
#include <string.h>

#include "cli/checked/checker.h"
#include "cli/cli.h"
#include "cli/serve.h"

int main(int argc, char **argv)
{
    if (argc < 3)
        return cli_fail("use `yoke run --check-caches`");
    struct system *system = cli_read_system(argv[1]);
    if (!system)
        return CLI_FAILURE;
    if (!checker_open(system, (uint32_t)strtoul(argv[2], NULL, 10))) {
        system_free(system);
        return CLI_FAILURE;
    }
    int status = serve_in_foreground(system, serve_lead(system), argc > 3 ? argv + 4 : NULL);
    bool passed = checker_close();
    return status == 0 && !passed ? CLI_FAILURE : status;
}
