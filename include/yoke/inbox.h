/* Inboxes: small messages by value, from several senders to one reader. They need no pool, and for up to a
 * few cache lines they are faster than a queue. Each sender has a ring of its own, so a full one holds only
 * that sender back. Its messages arrive in the order in which its threads sent them; there is no order
 * between members, and no priority.
 *
 * A message that was sent arrives even if its sender then dies. If the reader dies while senders keep the
 * inbox open, its next boot adopts the inbox by creating it again, and gets what had not been received. */
#ifndef YOKE_INBOX_H
#define YOKE_INBOX_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

typedef yoke_handle yoke_inbox;

#define YOKE_INBOX_SIZE_MAX 1024
#define YOKE_INBOX_DEPTH_MAX 65536

/* Fields that you leave zero take their default. It takes about size * depth * senders bytes of the system
 * file's `limits: state`. */
typedef struct yoke_inbox_config {
    uint32_t size;    /* the longest message; 64 */
    uint32_t depth;   /* messages that one sender can have waiting, rounded up to a power of two; 256 */
    uint32_t senders; /* members that have it open at once; the number of cores, but at most 8 */
} yoke_inbox_config;

/* Creates an inbox that this member reads. `name` and `config` may be NULL. Fails with YOKE_ERROR_EXISTS,
 * _LIMIT, _TOO_BIG or _ARGUMENT. Asks the supervisor. */
int yoke_inbox_create(const char *name, const yoke_inbox_config *config, yoke_inbox *inbox);

/* Open an inbox for sending: by name, waiting until the deadline for it to be created, or by a handle that
 * was passed on. The reader may too. Opens are counted. Fail with YOKE_ERROR_NOT_FOUND, _BAD_HANDLE, or
 * _LIMIT if it has all its senders. Ask the supervisor. */
int yoke_inbox_open(const char *name, yoke_time deadline, yoke_inbox *inbox);
int yoke_inbox_open_handle(yoke_inbox inbox);

/* Undoes a create or an open; the inbox goes with the last. No other thread of this member may be using it
 * during the member's last close. Fails with YOKE_ERROR_BAD_HANDLE. Asks the supervisor. */
int yoke_inbox_close(yoke_inbox inbox);

/* Copies a message in, waiting until the deadline for room. Fails with YOKE_ERROR_TIMEOUT, _TOO_BIG,
 * _BAD_HANDLE (not open), _CORRUPT, or _PEER_GONE if there is no room and no reader. Interrupt-safe. */
int yoke_inbox_send(yoke_inbox inbox, const void *data, size_t size, yoke_time deadline);

/* Copies the next message out and returns its size, waiting until the deadline. The inbox is also a source
 * for yoke_wait_any(). Fails with YOKE_ERROR_TIMEOUT, _BAD_HANDLE, with _TOO_BIG if the message exceeds
 * `capacity`, which leaves it there, or with _CORRUPT when it has dropped a damaged one. Interrupt-safe. */
int yoke_inbox_receive(yoke_inbox inbox, void *buffer, size_t capacity, yoke_time deadline);

YOKE_END_DECLARATIONS

#endif
