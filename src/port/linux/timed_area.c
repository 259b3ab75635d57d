/* The table of `yoke run --timing`, which a process maps without attaching. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "port/dma.h"
#include "port/linux/protocol.h"

static void *timed_area;

static void map_timed_area(void)
{
    const char *path = getenv(YOKE_TIMING_VARIABLE);
    if (!path)
        return;
    int file = open(path, O_RDWR | O_CLOEXEC);
    struct stat status;
    void *area = MAP_FAILED;
    if (file >= 0 && fstat(file, &status) == 0)
        area = mmap(NULL, (size_t)status.st_size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (area == MAP_FAILED)
        fprintf(stderr, "yoke: --timing does not apply to this process: %s: %s\n", path, strerror(errno));
    else
        timed_area = area;
    if (file >= 0)
        close(file);
}

void *yoke_port_timed_area(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, map_timed_area);
    return timed_area;
}
