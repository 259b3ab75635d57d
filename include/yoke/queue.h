/* Queues: messages from any number of cores, processes and threads to one reader, with no copy.
 *
 * A queue has no depth limit, so a put never waits; a sender is held back by its pool running empty. Messages
 * of one priority from one member arrive in the order in which its threads put them (urgent ones newest
 * first). There is no order between members. Cache upkeep is automatic. */
#ifndef YOKE_QUEUE_H
#define YOKE_QUEUE_H

#include <yoke/message.h>

YOKE_BEGIN_DECLARATIONS

typedef yoke_handle yoke_queue;

/* Creates a queue that this member reads. `name` may be NULL: others then reach it by its handle, as a reply
 * address for instance. Fails with YOKE_ERROR_EXISTS, _LIMIT, _TOO_BIG (the name) or _ARGUMENT.
 * Asks the supervisor. */
int yoke_queue_create(const char *name, yoke_queue *queue);

/* Deletes a queue of this member and frees the messages in it. Threads that wait on it, and later puts, get
 * YOKE_ERROR_BAD_HANDLE, as does a second delete. Asks the supervisor. */
int yoke_queue_delete(yoke_queue queue);

/* Finds a queue, waiting until the deadline for it to be created. There is nothing to close. Fails with
 * YOKE_ERROR_NOT_FOUND. Asks the supervisor. */
int yoke_queue_open(const char *name, yoke_time deadline, yoke_queue *queue);

/* The core that reads the queue, or YOKE_ERROR_BAD_HANDLE. Never waits; interrupt-safe. */
int yoke_queue_core(yoke_queue queue);

/* Hands the message to the reader. On failure it stays yours: YOKE_ERROR_BAD_HANDLE (the queue is gone),
 * _UNREACHABLE, _FOREIGN, _NOT_OWNER, _SUPERVISOR. Never waits; interrupt-safe. */
int yoke_queue_put(yoke_queue queue, void *message);

/* Puts messages in order and wakes the reader once. Returns how many it put: it stops at the first that
 * fails, and gives that error only if it is the first of all. */
int yoke_queue_put_many(yoke_queue queue, void *const *messages, size_t count);

/* Puts `size` bytes that are not from an allocator: a static message. They must lie in a region, aligned to 8
 * (and, where it is cached, share no cache line with other data). Yoke overwrites the first 8 bytes, and does
 * not track the message: do not put it again until the reader has it. The reader gets the same bytes, for
 * which the yoke_message functions give YOKE_ERROR_FOREIGN, and does its own yoke_cache_invalidate() past the
 * first 8. Fails as yoke_queue_put() does, or with YOKE_ERROR_ARGUMENT. */
int yoke_queue_put_static(yoke_queue queue, void *bytes, size_t size, yoke_priority priority);

/* Takes the next message from a queue of this member, waiting until the deadline. You then hold it. Fails
 * with YOKE_ERROR_TIMEOUT, _UNBLOCKED, _BAD_HANDLE, or with _CORRUPT when it has dropped what a stray write
 * damaged; *message is then NULL. Interrupt-safe.
 *
 * If the queue is empty, one get fails with YOKE_ERROR_PEER_GONE after a message that had it as its reply
 * address was lost with its reader, or, if it has no name, after the last of its senders died and no other
 * member has such a message. */
int yoke_queue_get(yoke_queue queue, yoke_time deadline, void **message);

/* Waits for one message as yoke_queue_get() does, then takes those that are there, up to `capacity`. Returns
 * how many. Damage that it finds after the first ends the batch, and the next call reports it. */
int yoke_queue_get_many(yoke_queue queue, yoke_time deadline, void **messages, size_t capacity);

/* The messages in a queue of this member. Fails with YOKE_ERROR_BAD_HANDLE or _CORRUPT. Never waits;
 * interrupt-safe. */
int yoke_queue_count(yoke_queue queue);

/* From now on, a get that finds this member's queue empty fails with YOKE_ERROR_UNBLOCKED instead of waiting,
 * and so do those that are waiting. Fails with YOKE_ERROR_BAD_HANDLE. Never waits; interrupt-safe. */
int yoke_queue_unblock(yoke_queue queue);

/* Ties this member's queue to a core, or ends that; it may be tied to several. A get that finds it empty
 * fails with YOKE_ERROR_PEER_GONE while such a core has been up and is down, and at least once however
 * quickly it restarts. Fail with YOKE_ERROR_BAD_HANDLE or _ARGUMENT. Ask the supervisor. */
int yoke_queue_tie(yoke_queue queue, int core);
int yoke_queue_untie(yoke_queue queue, int core);

YOKE_END_DECLARATIONS

#endif
