/* What the subject does with a message in its queue "subject". */
#ifndef RECOVERY_ORDERS_H
#define RECOVERY_ORDERS_H

#include <yoke/recovery.h>

enum order {
    ORDER_ECHO,   /* sends it back, with the subject's boot number in it */
    ORDER_HOLD,   /* keeps it, and then posts EVENT_DONE */
    ORDER_FREE,   /* frees it, likewise */
    ORDER_SHARE,  /* makes it a raw block, likewise */
    ORDER_ALLOC,  /* frees it and takes a raw block from region 0's heap; likewise */
    ORDER_LISTEN, /* frees it and listens to EVENT_MASKED, but never takes one; likewise */
    ORDER_GATE,   /* frees it and enters the gate "gate"; likewise */
    ORDER_WATCH,  /* frees it, and from now on counts HOST's changes; likewise */
    ORDER_COUNT,  /* sends it back with that count */
    ORDER_CRASH,
};

enum {
    EVENT_DONE = 3,
    EVENT_MASKED
};

#endif
