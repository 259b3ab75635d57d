/* Requests to the supervisor, which alone changes the tables of names and objects. A member that dies while
 * asking therefore leaves nothing half made. */
#ifndef YOKE_BASE_ASK_H
#define YOKE_BASE_ASK_H

#include "base/wait.h"

struct yoke_ask {
    uint8_t operation;  /* enum yoke_operation */
    uint8_t kind;       /* enum yoke_kind */
    uint16_t size;      /* of `data`, up to YOKE_VALUE_MAX */
    yoke_handle handle; /* replaced by the answer's */
    const char *name;   /* or NULL */
    const void *data;
    void *reply; /* if not NULL, a positive result is the number of bytes that are copied here */
    size_t capacity;
};

/* Return the supervisor's result. The first is a weak name of the second, and the task scheduler replaces it.
 */
int yoke_ask(struct yoke_ask *ask);
int yoke_ask_alone(struct yoke_ask *ask);

/* Repeats a request until its result is not YOKE_ERROR_NOT_FOUND or the deadline passes. */
int yoke_ask_until_found(struct yoke_ask *ask, yoke_time deadline);

/* What the create, open and close calls of every kind come down to. The first two clear *handle on failure.
 */
int yoke_ask_create(enum yoke_kind kind, const char *name, const void *parameters, size_t size,
                    yoke_handle *handle);
int yoke_ask_open(enum yoke_kind kind, const char *name, yoke_time deadline, yoke_handle *handle);
int yoke_ask_open_handle(enum yoke_kind kind, yoke_handle handle);
int yoke_ask_close(enum yoke_kind kind, yoke_handle handle);

/* Has the supervisor look for messages that nobody else will free. Never waits; interrupt-safe. */
void yoke_ask_for_sweep(void);

#endif
