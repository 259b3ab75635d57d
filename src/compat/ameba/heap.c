/* FreeRTOS's heap, which is the C library's. */
#include <FreeRTOS.h>
#include <stdlib.h>

void *pvPortMalloc(size_t size)
{
    return size ? malloc(size) : NULL;
}

void vPortFree(void *block)
{
    free(block);
}
