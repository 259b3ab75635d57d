/* Messages. A message is a pointer to bytes in a region, all of them yours; Yoke's header lies in front.
 *
 * One member holds a message at a time: the one that allocated it or got it from a queue, until it frees or
 * puts it. Every function here is interrupt-safe, and fails with YOKE_ERROR_FOREIGN for a pointer that is not
 * a message and YOKE_ERROR_NOT_OWNER for one that this member does not hold. So a double free or a second put
 * does no harm, unless this member has meanwhile been handed the same block again. */
#ifndef YOKE_MESSAGE_H
#define YOKE_MESSAGE_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

typedef enum yoke_priority {
    YOKE_PRIORITY_NORMAL, /* in order */
    YOKE_PRIORITY_HIGH,   /* in order, ahead of all normal messages */
    YOKE_PRIORITY_URGENT, /* ahead of everything queued, earlier urgent messages included */
} yoke_priority;

/* Gives the message back to its allocator, which this member need not have opened. After hundreds of frees
 * in a row that nobody has reused, it briefly takes the pool's gate. */
int yoke_message_free(void *message);

/* The size in bytes: what was allocated, unless it was changed. */
int yoke_message_size(const void *message);

/* Changes the size, up to the block's capacity; beyond it fails with YOKE_ERROR_TOO_BIG. */
int yoke_message_resize(void *message, size_t size);

/* The priority travels with the message and starts out normal. Setting also fails with YOKE_ERROR_ARGUMENT.
 */
int yoke_message_priority(const void *message);
int yoke_message_set_priority(void *message, yoke_priority priority);

/* The queue that a reply should go to, which needs no open. It travels with the message and starts out as
 * YOKE_NO_HANDLE, which is also the result on failure. */
yoke_handle yoke_message_reply(const void *message);
int yoke_message_set_reply(void *message, yoke_handle queue);

/* Turns the message into a raw block, to be passed on by pointer. Every member then counts as its holder,
 * until one frees or puts it, and it is not freed when this member leaves. */
int yoke_message_share(void *message);

YOKE_END_DECLARATIONS

#endif
