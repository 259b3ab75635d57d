/* write-sample KIND: prints a sample image, for the shell tests. */
#include <stdio.h>
#include <stdlib.h>

#include "samples.h"

int main(int argc, char **argv)
{
    if (argc != 2)
        return 2;
    struct sample sample = sample_make((enum sample_kind)atoi(argv[1]));
    return fwrite(sample.bytes, sample.size, 1, stdout) != 1;
}
