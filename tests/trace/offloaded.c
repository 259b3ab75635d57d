/* The core of offloader.c: with an argument it aborts, and without one it echoes words. */
#include <stdlib.h>

#include <yoke/offload_core.h>

int main(void)
{
    if (yoke_host_argument(0))
        abort();
    for (uint32_t word; yoke_host_receive(&word, YOKE_FOREVER) == 0;)
        yoke_host_send(YOKE_MAILBOX_OUT, word, YOKE_FOREVER);
    return 1;
}
