/* Events: 32 numbered signals from each core to each core, itself included, with a 32-bit payload.
 *
 * An event holds one payload per sending member until the listener takes it. Of the pending events the lowest
 * id runs first, and the search starts again after each callback. Callbacks run one at a time: in the
 * doorbell interrupt on firmware, and on a thread of the library on Linux. If several members of a core
 * listen to an event, each gets it. */
#ifndef YOKE_EVENT_H
#define YOKE_EVENT_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_EVENTS 32

typedef void yoke_event_callback(int sender, unsigned id, uint32_t payload, void *context);

/* You supply the memory, and keep it until yoke_event_unlisten() or detach. The fields are Yoke's. */
typedef struct yoke_listener {
    struct yoke_listener *next;
    yoke_event_callback *callback;
    void *context;
    uint8_t sender;
    uint8_t id;
    bool masked;
} yoke_listener;

/* Calls `callback` for each event `id` that core `sender` sends to this core from now on. Fails with
 * YOKE_ERROR_EXISTS if this member already listens to it or uses `listener`, _ARGUMENT or _SYSTEM.
 * Never waits; interrupt-safe. */
int yoke_event_listen(yoke_listener *listener, int sender, unsigned id, yoke_event_callback *callback,
                      void *context);

/* Stops listening; a pending payload is dropped. On return the callback is not running, unless it is the
 * caller. Fails with YOKE_ERROR_NOT_FOUND. Interrupt-safe. */
int yoke_event_unlisten(yoke_listener *listener);

/* A masked event stays pending, and runs once it is unmasked. Masks do not nest. Fail with
 * YOKE_ERROR_NOT_FOUND if the listener is not listening. Never wait; interrupt-safe. */
int yoke_event_mask(yoke_listener *listener);
int yoke_event_unmask(yoke_listener *listener);

/* While a listener refuses, senders find no listener, but a payload that is pending still runs. Fails with
 * YOKE_ERROR_NOT_FOUND. Never waits; interrupt-safe. */
int yoke_event_refuse(yoke_listener *listener, bool refuse);

/* Lossless: waits until `core` listens and has taken this member's previous payload, then sends. At the
 * deadline it fails with YOKE_ERROR_NO_LISTENER or _TIMEOUT, having sent nothing. Also fails with _ARGUMENT,
 * and with _PEER_GONE instead of sleeping if the listener has died and its core has not come back. What you
 * wrote to a region beforehand is visible to the callback. Interrupt-safe. */
int yoke_event_send(int core, unsigned id, uint32_t payload, yoke_time deadline);

/* The same, but fails with YOKE_ERROR_NO_LISTENER as soon as there is none, instead of waiting for one. */
int yoke_event_offer(int core, unsigned id, uint32_t payload, yoke_time deadline);

/* Merging: replaces a payload that has not been taken, so the listener may skip values, but always gets the
 * last. Fails with YOKE_ERROR_NO_LISTENER or _ARGUMENT. Never waits; interrupt-safe. */
int yoke_event_post(int core, unsigned id, uint32_t payload);

YOKE_END_DECLARATIONS

#endif
