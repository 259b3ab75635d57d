/* What host.c asks of core.c, through the queue "core". Each order that the core survives comes back. */
#ifndef LINUX_ORDERS_H
#define LINUX_ORDERS_H

#include <yoke/yoke.h>

enum {
    ORDER_ECHO,   /* adds one to `value` */
    ORDER_VISITS, /* gives the number of systems that this boot has joined */
    ORDER_PRINT,  /* `value` numbered lines */
    ORDER_COUNT,  /* adds one to `counter`, `value` times, inside the gate "gate" */
    ORDER_STREAM, /* reads `value` bytes of the stream "bytes", and gives their sum */
    ORDER_FRAMES, /* takes `value` frames from "down", inverts each byte, and puts them into "up" */
    ORDER_FAULT,
    ORDER_PANIC, /* tells the kernel's driver that the core has crashed */
    ORDER_HANG,
    ORDER_EXIT, /* with the status `value` */
};

struct order {
    uint32_t kind;
    uint32_t value;
    yoke_queue reply;
    yoke_pointer counter;
};

#endif
