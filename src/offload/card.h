/* What a host shows of a context to `yoke top`, which finds the context's memory file among its descriptors.
 */
#ifndef YOKE_OFFLOAD_CARD_H
#define YOKE_OFFLOAD_CARD_H

#include "offload/wire.h"

#define OFFLOAD_MEMORY_NAME "yoke-context"
#define OFFLOAD_CARD_OFFSET (OFFLOAD_WIRE_END - sizeof(struct offload_card))

struct offload_card {
    uint32_t version; /* OFFLOAD_VERSION */
    int32_t host;     /* the core, and the host's forks, have the file too */
    int32_t process;  /* the core's, or 0 */
    uint32_t starts;
    uint32_t target; /* of the last start */
    uint32_t ending; /* its yoke_stop_reason, once `process` is 0 again */
};

static inline struct offload_card *offload_card_in(char *memory)
{
    return (struct offload_card *)(memory + OFFLOAD_CARD_OFFSET);
}

#endif
