/* The trace buffer: plain text up to the first NUL. */
#include "rpmsg/port_calls.h"

void yoke_rpmsg_trace_write(const yoke_rpmsg_port *port, yoke_rpmsg_trace *trace, const char *text,
                            size_t size)
{
    if (trace->size < 2)
        return;
    uintptr_t key = rpmsg_lock(port);
    volatile char *buffer = trace->text;
    uint32_t used = trace->used;
    uint32_t changed = used;
    for (; size; size--, text++) {
        if (used == trace->size - 1) {
            uint32_t dropped = trace->size / 2;
            used -= dropped;
            for (uint32_t i = 0; i < used; i++)
                buffer[i] = buffer[i + dropped];
            changed = 0;
        }
        /* The host may read at any time, so the text is never without its end. */
        buffer[used + 1] = '\0';
        buffer[used] = *text;
        used += *text != '\0';
    }
    trace->used = used;
    rpmsg_write_back(port, &buffer[changed], used + 1 - changed);
    rpmsg_unlock(port, key);
}
