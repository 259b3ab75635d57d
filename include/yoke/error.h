/* Error values. All are negative, so that a result can also carry a count or an id. */
#ifndef YOKE_ERROR_H
#define YOKE_ERROR_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

typedef enum yoke_error {
    YOKE_OK = 0,
    YOKE_ERROR_TIMEOUT = -1,  /* the deadline passed; with YOKE_NO_WAIT, the call would have had to wait */
    YOKE_ERROR_ARGUMENT = -2, /* an argument is NULL or out of range */
    YOKE_ERROR_NOT_ATTACHED = -3, /* yoke_attach() has not succeeded */
    YOKE_ERROR_NOT_FOUND = -4,    /* nothing has that name */
    YOKE_ERROR_EXISTS = -5,       /* the name or the role is taken */
    YOKE_ERROR_NO_MEMORY = -6,    /* the region or heap has no room */
    YOKE_ERROR_LIMIT = -7,        /* one of the system file's `limits`, or a table of the port, is used up */
    YOKE_ERROR_TOO_BIG = -8,      /* larger than the pool, buffer or field can ever hold */
    YOKE_ERROR_BAD_HANDLE = -9,   /* the object is gone, of another kind, or not this member's */
    YOKE_ERROR_FOREIGN = -10,     /* the pointer is not one that Yoke handed out */
    YOKE_ERROR_NOT_OWNER = -11,   /* already freed or sent, or another member holds it */
    YOKE_ERROR_UNREACHABLE = -12, /* the memory is in a region that one of the cores does not see */
    YOKE_ERROR_UNBLOCKED = -13,   /* yoke_queue_unblock() ended the wait */
    YOKE_ERROR_NO_LISTENER = -14, /* no member of that core listens to the event */
    YOKE_ERROR_CORRUPT = -15,     /* shared state holds an impossible value */
    YOKE_ERROR_VERSION = -16,     /* this program and the supervisor use different wire formats */
    YOKE_ERROR_SUPERVISOR = -17,  /* the supervisor is gone, or cannot be started or reached */
    YOKE_ERROR_STATE = -18,       /* the core or object is in the wrong state for this call */
    YOKE_ERROR_IMAGE = -19,       /* the image is missing, damaged or for another target */
    YOKE_ERROR_SYSTEM = -20,      /* the operating system refused */
    YOKE_ERROR_UNSUPPORTED = -21, /* this target cannot do it */
    YOKE_ERROR_END = -22,         /* the writer has ended the stream and all of it was read */
    YOKE_ERROR_PEER_GONE = -23,   /* only a member that has left could have ended the wait */
    YOKE_ERROR_ATTRIBUTE = -24,   /* an attribute comes before the next byte of the stream */
    YOKE_ERROR_STAGE = -25,       /* the function of a worker or a stage returned an error */
    YOKE_ERROR_DEADLY = -26,      /* the item has killed every worker that tried it */
} yoke_error;

/* A sentence fragment for any result; never NULL. Interrupt-safe. */
const char *yoke_error_text(int result);

YOKE_END_DECLARATIONS

#endif
