#include <yoke/yoke.h>

#include "port/port.h"
#include "storm.h"

#define RINGS_PER_POST 8

int main(void)
{
    if (yoke_attach() != YOKE_OK)
        return 1;
    int core = yoke_core_id("DSP");
    if (yoke_event_send(core, STORM_EVENT, 0, YOKE_FOREVER) != YOKE_OK)
        return 1;
    for (uint32_t post = 1; post <= STORM_POSTS; post++) {
        for (int ring = 0; ring < RINGS_PER_POST; ring++)
            yoke_port_ring((uint32_t)core, UINT32_MAX);
        if (yoke_event_send(core, STORM_EVENT, post, YOKE_FOREVER) != YOKE_OK)
            return 1;
    }
    return 0;
}
