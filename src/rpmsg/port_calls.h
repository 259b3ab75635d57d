/* Calls to the optional parts of a yoke_rpmsg_port. */
#ifndef YOKE_RPMSG_PORT_CALLS_H
#define YOKE_RPMSG_PORT_CALLS_H

#include <yoke/rpmsg.h>

static inline uintptr_t rpmsg_lock(const yoke_rpmsg_port *port)
{
    return port->lock ? port->lock() : 0;
}

static inline void rpmsg_unlock(const yoke_rpmsg_port *port, uintptr_t key)
{
    if (port->lock)
        port->unlock(key);
}

static inline void rpmsg_invalidate(const yoke_rpmsg_port *port, const volatile void *address, size_t size)
{
    if (port->invalidate)
        port->invalidate(address, size);
}

static inline void rpmsg_write_back(const yoke_rpmsg_port *port, const volatile void *address, size_t size)
{
    if (port->write_back)
        port->write_back(address, size);
}

#endif
