/* The device side of RPMsg: what a core runs to talk to Linux's stock drivers, or to OpenAMP as a host.
 *
 * It needs nothing else of Yoke, no C library and no attach: only a yoke_rpmsg_port. Up to the last part, no
 * function waits. All are interrupt-safe if the port has a lock; without one, use them from a single task or
 * handler.
 *
 * Calls that move a message fail with
 *   YOKE_ERROR_PEER_GONE  while no host is ready, or with a buffer from before the host's last reset;
 *   YOKE_ERROR_CORRUPT    once the host has written an impossible value, until it resets the device.
 */
#ifndef YOKE_RPMSG_H
#define YOKE_RPMSG_H

#include <yoke/error.h>
#include <yoke/rpmsg_table.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_RPMSG_NAME_SERVICE 53u /* open an endpoint here to get the host's announcements */
#define YOKE_RPMSG_FIRST_DYNAMIC 1024u

/* Memory in which the host may put rings and buffers. Nothing outside the windows is ever touched. */
typedef struct yoke_rpmsg_window {
    uint32_t physical; /* the host's address */
    void *base;        /* this core's; both are multiples of 4 */
    uint32_t size;
} yoke_rpmsg_window;

typedef struct yoke_rpmsg_port {
    volatile yoke_resource_vdev *vdev; /* in the resource table that the host edits */
    const yoke_rpmsg_window *windows;
    size_t window_count;

    /* Interrupts the host. Called with the lock held. */
    void (*kick)(uint32_t notify_id);

    /* Keep out everything else on this core that uses the device. Both NULL if there is nothing. */
    uintptr_t (*lock)(void);
    void (*unlock)(uintptr_t key);

    /* Both NULL, and `line` 0, unless this core has a data cache in front of the windows or the table. They
     * act on every line that the bytes touch, and return when that is done. No variable may share a line with
     * the table. */
    void (*write_back)(const volatile void *address, size_t size);
    void (*invalidate)(const volatile void *address, size_t size);
    uint32_t line;
} yoke_rpmsg_port;

/* A message's bytes, in the host's memory. `data` is a multiple of 4. The memory may allow only aligned
 * accesses. */
typedef struct yoke_rpmsg_buffer {
    void *data;
    uint32_t size;   /* of a received message; of a claimed buffer, what it can hold */
    uint32_t source; /* the sender's address, in a received message */
    uint32_t length; /* this and the rest are Yoke's */
    uint16_t descriptor;
    uint16_t session;
} yoke_rpmsg_buffer;

typedef struct yoke_rpmsg_endpoint yoke_rpmsg_endpoint;

typedef enum yoke_rpmsg_verdict {
    YOKE_RPMSG_DONE, /* the buffer goes back to the host */
    YOKE_RPMSG_KEEP, /* the callback has copied `*message`, for yoke_rpmsg_release() */
} yoke_rpmsg_verdict;

/* Runs in yoke_rpmsg_poll(), outside the lock. It must not write to the message's bytes. */
typedef yoke_rpmsg_verdict yoke_rpmsg_callback(yoke_rpmsg_endpoint *endpoint,
                                               const yoke_rpmsg_buffer *message);

struct yoke_rpmsg_ring {
    const volatile void *descriptors;
    const volatile void *available;
    volatile void *used;
    uint32_t notify_id;
    uint16_t slots;
    uint16_t flags; /* of every descriptor */
    uint16_t taken;
    uint16_t returned;
    uint16_t offered; /* the host's index as last seen */
};

/* You supply the memory. Only read `dropped` and `session`. */
typedef struct yoke_rpmsg_device {
    const yoke_rpmsg_port *port;
    yoke_rpmsg_endpoint *endpoints;
    int state;
    bool announces;
    uint16_t session; /* changes whenever a host becomes ready */
    uint32_t dropped; /* messages for addresses with no endpoint */
    volatile uint16_t *mark;
    struct yoke_rpmsg_ring rings[2];
} yoke_rpmsg_device;

/* You supply the memory, and keep it until it is closed. `context` is yours; only read the rest. */
struct yoke_rpmsg_endpoint {
    yoke_rpmsg_endpoint *next;
    yoke_rpmsg_device *device;
    const char *name;
    yoke_rpmsg_callback *callback;
    void *context;
    uint32_t address;
    uint32_t peer; /* who sent to it last; YOKE_RPMSG_ANY at first and after the host's reset */
    bool announced;
};

/* Prepares a device. It touches no shared memory, so the host need not be there yet. Keep `port`. */
void yoke_rpmsg_init(yoke_rpmsg_device *device, const yoke_rpmsg_port *port);

/* Notices a host that has come or has reset, announces endpoints, and passes one received message to
 * its callback. Returns 0 if there was one, so repeat it until it fails; YOKE_ERROR_TIMEOUT says that all is
 * done. Call it from one task or handler at a time: on every kick, and also now and then while there is no
 * host, since a host need not kick when it comes.
 *
 * Also fails as above, or with YOKE_ERROR_UNSUPPORTED if the rings' alignment is less than the port's line.
 */
int yoke_rpmsg_poll(yoke_rpmsg_device *device);

/* Opens an endpoint at `address`; YOKE_RPMSG_ANY takes a free one. If it has a `name`, which you keep, the
 * next poll announces it, and so again to each new host. Linux makes a /dev/rpmsgN for the name "rpmsg-raw".
 * Fails with YOKE_ERROR_EXISTS, _TOO_BIG (the name) or _ARGUMENT. */
int yoke_rpmsg_open(yoke_rpmsg_device *device, yoke_rpmsg_endpoint *endpoint, const char *name,
                    uint32_t address, yoke_rpmsg_callback *callback);

/* Closes it and withdraws its name. Call it where you poll, or while no poll runs. Fails with
 * YOKE_ERROR_NOT_FOUND, or with _TIMEOUT, leaving it open, if no buffer is free for the withdrawal. */
int yoke_rpmsg_close(yoke_rpmsg_endpoint *endpoint);

/* Copies a message to the host's address `destination`. Fails with YOKE_ERROR_TIMEOUT if no buffer is free
 * (the host kicks when one is), _TOO_BIG (Linux's hold 496 bytes), or _ARGUMENT for YOKE_RPMSG_ANY. */
int yoke_rpmsg_send(yoke_rpmsg_endpoint *endpoint, uint32_t destination, const void *data, size_t size);

/* Sending without a copy: claim a buffer, fill it, submit it. Buffers may be submitted in any order, and only
 * that gives one back. They fail as yoke_rpmsg_send() does, and then the buffer is still yours; submitting
 * twice gives YOKE_ERROR_NOT_OWNER. */
int yoke_rpmsg_claim(yoke_rpmsg_device *device, yoke_rpmsg_buffer *buffer);
int yoke_rpmsg_submit(yoke_rpmsg_endpoint *endpoint, uint32_t destination, yoke_rpmsg_buffer *buffer,
                      size_t size);

/* Returns a message that a callback kept. Releasing it twice gives YOKE_ERROR_NOT_OWNER. */
int yoke_rpmsg_release(yoke_rpmsg_device *device, yoke_rpmsg_buffer *message);

/* Tells the host whether to kick. A core that polls all the time saves it the trouble. Each new host starts
 * out kicking. After turning kicks on, poll once more before you sleep. */
int yoke_rpmsg_want_kicks(yoke_rpmsg_device *device, bool wanted);

/* The trace buffer that the table names, which Linux shows in debugfs as trace0. Start with `used` 0. */
typedef struct yoke_rpmsg_trace {
    volatile char *text;
    uint32_t size;
    uint32_t used;
} yoke_rpmsg_trace;

/* Appends text. Linux cannot follow a wrap, so a full buffer drops its older half. */
void yoke_rpmsg_trace_write(const yoke_rpmsg_port *port, yoke_rpmsg_trace *trace, const char *text,
                            size_t size);

/* For a core of a Yoke system on a PC, whose host uses yoke/rpmsg_host.h. These need the rest of Yoke. */

/* Fills in a port for the region whose `rpmsg` key names this core. Fails with YOKE_ERROR_NOT_ATTACHED, or
 * _NOT_FOUND if there is no such region. */
int yoke_rpmsg_system_port(yoke_rpmsg_port *port, volatile yoke_resource_vdev *vdev);

/* yoke_rpmsg_poll() and yoke_rpmsg_send(), but they wait until the deadline: the first for a host and a
 * message, the second for a buffer. They ask for kicks only while they sleep. */
int yoke_rpmsg_poll_until(yoke_rpmsg_device *device, yoke_time deadline);
int yoke_rpmsg_send_until(yoke_rpmsg_endpoint *endpoint, uint32_t destination, const void *data, size_t size,
                          yoke_time deadline);

YOKE_END_DECLARATIONS

#endif
