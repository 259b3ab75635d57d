/* Stopping and halting. On a Cell a callback's argument is the word after the stop instruction. Here it is a
 * variable, whose address goes to the host with the code. */
#include <errno.h>
#include <stdlib.h>

#include "compat/spu/spu.h"
#include "compat/spu/stop_codes.h"

static void stop_with(unsigned code, uint32_t argument)
{
    code &= STOP_MASK;
    if ((code & ~0xFFu) == STOP_EXIT)
        exit((int)(code & 0xFF));
    volatile uint32_t word =
        argument; /* the stack is in the local store, and this library's variables are not */
    spu_checked(yoke_host_stop((int)code, (uintptr_t)&word));
}

void spu_stop(unsigned int code)
{
    stop_with(code, 0);
}

int __send_to_ppe(unsigned int code, unsigned int opcode, void *data)
{
    stop_with(code, opcode << 24 | (uint32_t)((uintptr_t)data % YOKE_STORE_BYTES));
    const volatile int *results = data;
    errno = results[3];
    return results[0];
}

void yoke_spu_halt(void)
{
    yoke_host_fault(YOKE_FAULT_HALT, 0);
}
