#include "port/remoteproc/doorbell.h"

#include "port/remoteproc/doorbell_wire.h"

#define LOOK_NANOSECONDS 5000000u /* for a host that comes without a kick */

volatile uint32_t yoke_doorbell_session;

/* All of it changes under the lock. */
static struct {
    yoke_rpmsg_endpoint endpoint;
    char *shared;
    uint32_t size;
    uint32_t member;
    uint32_t sessions;
    uint32_t attachments;
    uint16_t host;   /* the device's session in which the supervisor last spoke */
    bool owes_free;  /* a DISMISS is unanswered */
    bool owes_rings; /* they found no buffer; the host kicks when it returns one */
    struct yoke_wire_doorbell rings;
} own;

static bool send(const struct yoke_wire_doorbell *message)
{
    return yoke_rpmsg_send(&own.endpoint, own.endpoint.peer, message, sizeof *message) == YOKE_OK;
}

static void send_what_is_owed(void)
{
    if (own.owes_rings && (!yoke_doorbell_session || send(&own.rings))) {
        own.owes_rings = false;
        own.rings = (struct yoke_wire_doorbell){.kind = YOKE_DOORBELL_RING};
    }
    if (own.owes_free && own.attachments == 0) {
        own.owes_free = !send(&(struct yoke_wire_doorbell){
            .kind = YOKE_DOORBELL_FREE,
            .built_for = {YOKE_WIRE_VERSION, (uint32_t)(uintptr_t)own.shared, own.size}});
    }
}

static yoke_rpmsg_verdict hear(yoke_rpmsg_endpoint *endpoint, const yoke_rpmsg_buffer *buffer)
{
    if (buffer->size != sizeof(struct yoke_wire_doorbell))
        return YOKE_RPMSG_DONE;
    const volatile struct yoke_wire_doorbell *shared = buffer->data;
    struct yoke_wire_doorbell message = {.kind = shared->kind, .member = shared->member};
    if (message.kind == YOKE_DOORBELL_DISMISS) {
        yoke_doorbell_session = 0;
        own.owes_free = true;
        own.host = endpoint->device->session;
    } else if (message.kind == YOKE_DOORBELL_WELCOME && own.attachments == 0 &&
               message.member < YOKE_CORES_MAX) {
        own.member = message.member;
        own.sessions += own.sessions == UINT32_MAX ? 2 : 1;
        yoke_doorbell_session = own.sessions;
    }
    return YOKE_RPMSG_DONE;
}

int yoke_doorbell_open(yoke_rpmsg_device *device, void *shared, uint32_t size)
{
    own.shared = shared;
    own.size = size;
    own.rings.kind = YOKE_DOORBELL_RING;
    return yoke_rpmsg_open(device, &own.endpoint, YOKE_DOORBELL_SERVICE, YOKE_RPMSG_ANY, hear);
}

void yoke_doorbell_poll(void)
{
    yoke_rpmsg_device *device = own.endpoint.device;
    for (int result = YOKE_OK; result == YOKE_OK;) {
        yoke_port_key key = yoke_port_lock();
        result = yoke_rpmsg_poll(device);
        /* The supervisor's endpoint does not outlast a reset of the host's driver. */
        if ((result != YOKE_OK && result != YOKE_ERROR_TIMEOUT) || own.host != device->session) {
            yoke_doorbell_session = 0;
            own.owes_free = false;
        }
        send_what_is_owed();
        yoke_port_unlock(key);
    }
}

int yoke_doorbell_attach(struct yoke_port_boot *boot)
{
    for (;;) {
        uint32_t ticket = yoke_port_ticket();
        yoke_port_key key = yoke_port_lock();
        bool is_welcome = yoke_doorbell_session != 0;
        own.attachments += is_welcome;
        *boot = (struct yoke_port_boot){own.shared, own.member};
        yoke_port_unlock(key);
        if (is_welcome)
            return YOKE_OK;
        yoke_doorbell_poll();
        if (!yoke_doorbell_session) {
            bool has_host = own.endpoint.device->state == YOKE_OK;
            yoke_port_sleep(ticket, UINT32_MAX, has_host ? YOKE_FOREVER : yoke_port_now() + LOOK_NANOSECONDS);
        }
    }
}

bool yoke_doorbell_detach(void)
{
    yoke_port_key key = yoke_port_lock();
    bool is_last = --own.attachments == 0;
    send_what_is_owed();
    yoke_port_unlock(key);
    return is_last;
}

void *yoke_doorbell_map(uint32_t offset, uint32_t size)
{
    return offset <= own.size && size <= own.size - offset ? own.shared + offset : NULL;
}

bool yoke_doorbell_ring(uint32_t member)
{
    yoke_port_fence(); /* the caller's stores, before the doorbell */
    if (member == own.member)
        return false;
    yoke_port_key key = yoke_port_lock();
    if (member < YOKE_WIRE_MEMBERS_MAX) {
        own.rings.members[member / 32] |= 1u << member % 32;
        own.owes_rings = true;
    }
    send_what_is_owed();
    yoke_port_unlock(key);
    return true;
}
