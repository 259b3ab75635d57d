/* The RPMsg device side on a core of a Yoke system: a port made of Yoke's, and waits. */
#include <yoke/rpmsg.h>

#include "base/wait.h"
#include "ipc/pace.h"
#include "rpmsg/wire.h"
#include "service/region.h"

static yoke_lock device_lock;

static uintptr_t lock(void)
{
    return yoke_lock_enter(&device_lock, YOKE_LOCK_OBJECT);
}

static void unlock(uintptr_t key)
{
    yoke_lock_leave(&device_lock, YOKE_LOCK_OBJECT, key);
}

/* The driver makes its member number the notify id. */
static void kick(uint32_t member)
{
    yoke_port_ring(member, UINT32_MAX);
}

int yoke_rpmsg_system_port(yoke_rpmsg_port *port, volatile yoke_resource_vdev *vdev)
{
    static yoke_rpmsg_window window;
    int id = yoke_local.header ? yoke_service_region(yoke_local.core) : YOKE_ERROR_NOT_ATTACHED;
    if (id < 0)
        return id;
    window.base = yoke_local.regions[id].base;
    window.size = yoke_local.regions[id].size;
    window.physical = YOKE_PORT_THREADS ? SERVICE_PROCESS_PHYSICAL : (uint32_t)(uintptr_t)window.base;
    *port = (yoke_rpmsg_port){
        .vdev = vdev, .windows = &window, .window_count = 1, .kick = kick, .lock = lock, .unlock = unlock};
    return YOKE_OK;
}

struct call {
    yoke_rpmsg_device *device;
    yoke_rpmsg_endpoint *sender; /* NULL to poll */
    uint32_t destination;
    const void *data;
    size_t size;
    bool wants_kicks;
    bool will_spin;
};

/* A host seldom changes its descriptors from lap to lap, so this is a good guess. */
static const char *next_buffer(const yoke_rpmsg_device *device, unsigned direction)
{
    const struct yoke_rpmsg_ring *ring = &device->rings[direction];
    const volatile struct rpmsg_available *available = ring->available;
    const volatile struct rpmsg_descriptor *descriptors = ring->descriptors;
    const yoke_rpmsg_window *window = device->port->windows;
    uint32_t mask = ring->slots - 1u;
    uint32_t address = descriptors[available->descriptors[ring->taken & mask] & mask].address_low;
    return (const char *)((uintptr_t)window->base + (address - window->physical));
}

/* A message travels beside the index, and the buffer for the next answer is fetched while the host is at
 * work. */
static int poll_at_pace(const struct call *call)
{
    yoke_rpmsg_device *device = call->device;
    if (yoke_pace.looks && device->state == YOKE_OK)
        rpmsg_prefetch(next_buffer(device, RPMSG_FROM_HOST));
    int result = yoke_rpmsg_poll(device);
    if (result < 0) {
        pace_found_empty(call->will_spin);
        return result;
    }
    const char *answer = next_buffer(device, RPMSG_TO_HOST);
    yoke_pace.next_slot = answer;
    yoke_port_prefetch((const void *)((uintptr_t)answer + PACE_LINE));
    pace_received((struct pace_lines){device, device, NULL, 0});
    return result;
}

static int attempt(void *context, uint32_t *channels)
{
    struct call *call = context;
    if (channels) {
        *channels = UINT32_MAX;
        call->wants_kicks = true;
        yoke_rpmsg_want_kicks(call->device, true);
    }
    if (call->sender)
        return yoke_rpmsg_send(call->sender, call->destination, call->data, call->size);
    int result = YOKE_PORT_FAST_PATHS && !channels ? poll_at_pace(call) : yoke_rpmsg_poll(call->device);
    return result == YOKE_ERROR_PEER_GONE ? YOKE_ERROR_TIMEOUT : result;
}

/* Another thread may be asleep and rely on the kicks, so it is woken to ask for them again. */
static int wait_for(struct call *call, yoke_time deadline)
{
    uint16_t session = call->device->session;
    /* The wait's first look is then the one that pacing aims at a message. */
    int result = YOKE_PORT_FAST_PATHS && call->will_spin ? attempt(call, NULL) : YOKE_ERROR_TIMEOUT;
    if (result == YOKE_ERROR_TIMEOUT)
        result = yoke_wait_for(attempt, call, NULL, deadline);
    if (call->wants_kicks || session != call->device->session) {
        yoke_rpmsg_want_kicks(call->device, false);
        yoke_port_ring(yoke_local.member, UINT32_MAX);
    }
    return result;
}

int yoke_rpmsg_poll_until(yoke_rpmsg_device *device, yoke_time deadline)
{
    return wait_for(
        &(struct call){.device = device, .will_spin = deadline != YOKE_NO_WAIT && yoke_may_spin()}, deadline);
}

int yoke_rpmsg_send_until(yoke_rpmsg_endpoint *endpoint, uint32_t destination, const void *data, size_t size,
                          yoke_time deadline)
{
    int result = yoke_rpmsg_send(endpoint, destination, data, size);
    if (result != YOKE_ERROR_TIMEOUT)
        return result;
    return wait_for(&(struct call){endpoint->device, endpoint, destination, data, size, false, false},
                    deadline);
}
