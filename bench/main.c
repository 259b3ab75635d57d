/* `yoke bench` with the rows of this folder added. Start it with ./run. */
#include <argp.h>

#include "bench/bench.h"

int main(int argc, char **argv)
{
    argp_err_exit_status = 2;
    return bench_main(argc, argv);
}
