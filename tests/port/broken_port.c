/* Wraps a good port in the mistakes that porters make, to see the self-test name each. */
#include "defect.h"
#include "port/port.h"

static uint32_t self;
static void (*served)(yoke_time deadline);

WRAP(int, yoke_port_attach, (struct yoke_port_boot * boot))
{
    int result = __real_yoke_port_attach(boot);
    self = boot->member;
    return result;
}

WRAP(void, yoke_port_detach, (void))
{
    if (!has_defect("detach-keeps-handler"))
        __real_yoke_port_detach();
}

WRAP(void *, yoke_port_map, (uint32_t offset, uint32_t size))
{
    if (has_defect("map-ignores-size"))
        size = 0;
    char *address = __real_yoke_port_map(offset, size);
    return address && has_defect("map-ignores-offset") ? address - offset : address;
}

WRAP(yoke_time, yoke_port_now, (void))
{
    yoke_time now = __real_yoke_port_now();
    if (has_defect("clock-wraps"))
        return (now & 0xFFFFFF) + 1;
    if (has_defect("clock-stands"))
        return 1;
    return has_defect("clock-fast") ? now + now / 4 : now;
}

WRAP(void, yoke_port_ring, (uint32_t member, uint32_t channels))
{
    if (!has_defect(member == self ? "ring-skips-self" : "ring-skips-others"))
        __real_yoke_port_ring(member, channels);
}

WRAP(uint32_t, yoke_port_ticket, (void))
{
    return has_defect("ticket-stands") ? 0 : __real_yoke_port_ticket();
}

WRAP(yoke_port_key, yoke_port_lock, (void))
{
    return has_defect("lock-does-nothing") ? 0 : __real_yoke_port_lock();
}

/* What the lock gives when it was not held. */
static yoke_port_key open_key;

WRAP(void, yoke_port_unlock, (yoke_port_key key))
{
    if (!has_defect("lock-does-nothing"))
        __real_yoke_port_unlock(has_defect("unlock-always-opens") ? open_key : key);
}

__attribute__((constructor)) static void learn_open_key(void)
{
    open_key = __real_yoke_port_lock();
    __real_yoke_port_unlock(open_key);
}

static bool in_handler;

WRAP(void, yoke_port_sleep, (uint32_t ticket, uint32_t channels, yoke_time deadline))
{
    if (has_defect("sleep-ignores-deadline"))
        deadline = YOKE_FOREVER;
    if (has_defect("sleep-ignores-ticket"))
        ticket = __real_yoke_port_ticket();
    if (has_defect("sleep-ignores-ring") && ticket == __real_yoke_port_ticket())
        while (__real_yoke_port_now() < deadline)
            continue;
    __real_yoke_port_sleep(ticket, channels, deadline);
    if (has_defect("sleep-opens-lock"))
        __real_yoke_port_unlock(open_key);
    if (has_defect("sleep-calls-handler") && in_handler)
        served(YOKE_NO_WAIT);
}

static void serve(yoke_time deadline)
{
    in_handler = true;
    served(deadline);
    in_handler = false;
}

WRAP(int, yoke_port_serve, (void (*handler)(yoke_time deadline)))
{
    served = handler;
    return has_defect("serve-does-nothing") ? 0 : __real_yoke_port_serve(serve);
}
