#include "base/waiting_for.h"

#if YOKE_PORT_THREADS
static YOKE_THREAD_LOCAL uint32_t taken; /* this thread's slots, a bit each */

void yoke_waits_add(uint32_t what)
{
    if (taken >> (YOKE_WIRE_WAITS - 1))
        return; /* it has found them all in use */
    for (uint32_t slot = 0; yoke_local.self && slot < YOKE_WIRE_WAITS; slot++) {
        yoke_word *word = &yoke_local.self->waits[slot];
        uint32_t shown = yoke_peek(word);
        if (shown == what && taken >> slot & 1)
            return;
        if (!shown && !yoke_port_compare_swap(word, 0, what)) {
            yoke_area_write_back(word, sizeof *word);
            taken |= 1u << slot;
            return;
        }
    }
}

void yoke_waits_clear(void)
{
    for (uint32_t slot = 0; taken; slot++, taken >>= 1) {
        if (taken & 1 && yoke_local.self)
            yoke_poke(&yoke_local.self->waits[slot], 0);
    }
}
#endif
