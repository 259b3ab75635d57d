/* Time and waiting.
 *
 * Every wait in Yoke first spins for as long as spinning has lately paid off, then on Linux gives way to
 * other processes unless that has lately been slow, and then sleeps. Signals do not end a wait. Any wait
 * fails with YOKE_ERROR_SUPERVISOR once the supervisor is gone. */
#ifndef YOKE_WAIT_H
#define YOKE_WAIT_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

/* The time now, and deadlines from now. Interrupt-safe; they work without attaching. */
yoke_time yoke_now(void);
yoke_time yoke_after_us(uint32_t microseconds);
yoke_time yoke_after_ms(uint32_t milliseconds);

/* Sleeps until the deadline. Event callbacks still run. Works without attaching. */
void yoke_sleep_until(yoke_time deadline);

typedef enum yoke_wait_policy {
    YOKE_WAIT_ADAPTIVE, /* the default */
    YOKE_WAIT_SLEEP,    /* sleep at once: least power, most latency */
} yoke_wait_policy;

/* Sets how this member's threads wait. Interrupt-safe. */
void yoke_wait_set_policy(yoke_wait_policy policy);

/* Waits until one of `sources` is ready, and returns its index:
 *  - a queue of this member, once it has a message or is unblocked;
 *  - an inbox that this member reads, once it has a message;
 *  - an end of a stream, as yoke_stream_set_watermark() describes;
 *  - a reader of a frame queue, or a frame pool, as yoke_frame_set_watermark() describes;
 *  - an RPMsg service, once it has a message or has ended.
 * It takes nothing: follow it with a get, an acquire or an alloc. Successive calls start their search at
 * different sources, so a busy one cannot starve the rest. Fails with YOKE_ERROR_TIMEOUT, _BAD_HANDLE,
 * _CORRUPT or _ARGUMENT. Interrupt-safe. */
int yoke_wait_any(const yoke_handle *sources, size_t count, yoke_time deadline);

#ifdef __linux__
/* A descriptor for your own poll or epoll loop, or YOKE_ERROR_NOT_ATTACHED. There is one per process, for
 * one loop. Only wait for it to be readable: do not read, write or close it.
 *
 *     for (;;) {
 *         int ready;
 *         while ((ready = yoke_descriptor_next(queues, count)) >= 0)
 *             serve(queues[ready]);
 *         epoll_wait(...);
 *     }
 */
int yoke_descriptor(void);

/* Like yoke_wait_any() with YOKE_NO_WAIT. When it gives YOKE_ERROR_TIMEOUT, the descriptor has been cleared,
 * and becomes readable once one of these sources is ready or the supervisor is gone (and, rarely, for
 * nothing). */
int yoke_descriptor_next(const yoke_handle *sources, size_t count);
#endif

YOKE_END_DECLARATIONS

#endif
