/* What the parts of the SPU's side share. */
#ifndef YOKE_COMPAT_SPU_H
#define YOKE_COMPAT_SPU_H

#include <spu_mfcio.h>
#include <yoke/offload_core.h>

/* commands.c */
unsigned yoke_spu_free_slots(void);
uint32_t yoke_spu_busy_tags(void);
void yoke_spu_resume_lists(unsigned tag);
/* True once for each reservation that another context has broken. */
bool yoke_spu_lost_reservation(void);
bool yoke_spu_has_reservation(void);

/* channels.c: what the commands report. */
void yoke_spu_report_atomic(unsigned status);
void yoke_spu_report_stall(unsigned tag);
void yoke_spu_report_progress(void);

/* events.c */
void yoke_spu_raise(uint32_t events);
/* The program has used a mailbox or a signal, so its being ready is news again. */
void yoke_spu_rearm(yoke_ready source);
uint32_t yoke_spu_event_mask(void);
void yoke_spu_set_event_mask(uint32_t mask);
void yoke_spu_acknowledge(uint32_t events);
uint32_t yoke_spu_poll_events(void);
uint32_t yoke_spu_wait_for_events(void);
uint32_t yoke_spu_decrementer(void);
void yoke_spu_set_decrementer(uint32_t value);

/* Also for a wait that only the waiting program itself could end, where a Cell would hang. */
static inline _Noreturn void spu_channel_fault(void)
{
    yoke_host_fault(YOKE_FAULT_CHANNEL, 0);
}

static inline unsigned spu_checked(int result)
{
    if (result < 0)
        spu_channel_fault();
    return (unsigned)result;
}

/* The yoke_ready bits among `wanted` that hold by the deadline. */
static inline unsigned spu_ready(unsigned wanted, yoke_time deadline)
{
    int ready = yoke_host_wait(wanted, deadline);
    return ready == YOKE_ERROR_TIMEOUT ? 0 : spu_checked(ready);
}

#endif
