/* What the parts of libspe2 share. */
#ifndef YOKE_COMPAT_SPE_H
#define YOKE_COMPAT_SPE_H

#include <libspe2.h>
#include <stdatomic.h>
#include <yoke/offload.h>

struct stop_record {
    struct stop_record *next;
    spe_stop_info_t info;
};

struct spe_context {
    yoke_context *_Atomic native; /* NULL unless the context is live */
    atomic_uint users;            /* one for being live, one for a run; the place is free at 0 */
    unsigned flags;
    atomic_uint finished_tags; /* of proxy DMA, until their status is read */
    atomic_uint resume_entry;  /* SPE_DEFAULT_ENTRY unless the program can go on */
    atomic_uint mail_waiters;  /* threads in a blocking mailbox call */
    atomic_bool loaded;
    atomic_bool crashed; /* the last run ended without an exit */
    /* Under the lock of events.c. */
    struct stop_record *first_stop, *last_stop;
    unsigned stop_watchers;
};

/* NULL, and ESRCH, unless `spe` is live. */
yoke_context *yoke_spe_native(spe_context_ptr_t spe);

/* Returns a result that is not negative; turns any other into -1 and errno. */
int yoke_spe_result(int result);

/* Runs the callback. Returns its result, or -1 if there is none. */
int yoke_spe_call_back(unsigned number, void *store, unsigned offset);

void yoke_spe_record_stop(spe_context_ptr_t spe, const spe_stop_info_t *info);

/* Ends the blocking mailbox calls of a context that is no longer live, before its memory goes. */
void yoke_spe_dismiss_waiters(spe_context_ptr_t spe, yoke_context *native);

/* Drops the records and registrations of a context that is no longer live. */
void yoke_spe_forget(spe_context_ptr_t spe);

static inline int spe_fail(int error)
{
    errno = error;
    return -1;
}

static inline void *spe_fail_null(int error)
{
    errno = error;
    return NULL;
}

#endif
