/* The SPU's events and its decrementer. An event is raised when its source becomes ready, and stays until it
 * is acknowledged. */
#include "compat/spu/spu.h"

/* A PlayStation 3's time base, 79.8 MHz. */
enum {
    TICKS = 399,
    PER_NANOSECONDS = 5000
};

/* Nothing rings when a reservation is lost, so a wait for that looks again this often. */
enum {
    RESERVATION_MICROSECONDS = 200
};

static const struct {
    uint16_t ready, event;
} sources[] = {
    {YOKE_READY_IN, MFC_IN_MBOX_AVAILABLE_EVENT},
    {YOKE_READY_OUT, MFC_OUT_MBOX_AVAILABLE_EVENT},
    {YOKE_READY_INTERRUPT, MFC_OUT_INTR_MBOX_AVAILABLE_EVENT},
    {YOKE_READY_SIGNAL_0, MFC_SIGNAL_NOTIFY_1_EVENT},
    {YOKE_READY_SIGNAL_1, MFC_SIGNAL_NOTIFY_2_EVENT},
};

static uint32_t pending, enabled;
static unsigned armed = YOKE_READY_IN | YOKE_READY_SIGNAL_0 | YOKE_READY_SIGNAL_1;
static uint32_t start_value;
static yoke_time start_time, underflow = YOKE_FOREVER;

uint32_t yoke_spu_decrementer(void)
{
    return start_value - (uint32_t)((yoke_now() - start_time) * TICKS / PER_NANOSECONDS);
}

static yoke_time duration_of(uint64_t ticks)
{
    return (ticks * PER_NANOSECONDS + TICKS - 1) / TICKS;
}

void yoke_spu_set_decrementer(uint32_t value)
{
    start_value = value;
    start_time = yoke_now();
    underflow = start_time + duration_of((uint64_t)value + 1);
}

void yoke_spu_raise(uint32_t events)
{
    pending |= events;
}

void yoke_spu_rearm(yoke_ready source)
{
    armed |= source;
}

/* Waits for the mailboxes and signals behind `events`, and raises those that are ready. */
static void watch_sources(uint32_t events, yoke_time deadline)
{
    unsigned wanted = 0;
    for (size_t index = 0; index < sizeof sources / sizeof *sources; index++)
        wanted |= events & sources[index].event ? sources[index].ready & armed : 0;
    if (!wanted) {
        if (deadline == YOKE_FOREVER)
            spu_channel_fault();
        if (deadline != YOKE_NO_WAIT)
            yoke_sleep_until(deadline);
        return;
    }
    unsigned ready = spu_ready(wanted, deadline);
    armed &= ~ready;
    for (size_t index = 0; index < sizeof sources / sizeof *sources; index++)
        pending |= ready & sources[index].ready ? sources[index].event : 0;
}

static void collect(uint32_t events)
{
    watch_sources(events, YOKE_NO_WAIT);
    while (yoke_now() >= underflow) {
        pending |= MFC_DECREMENTER_EVENT;
        underflow += duration_of(UINT64_C(1) << 32);
    }
    if (events & MFC_LLR_LOST_EVENT && yoke_spu_lost_reservation())
        pending |= MFC_LLR_LOST_EVENT;
}

uint32_t yoke_spu_poll_events(void)
{
    collect(enabled);
    return pending & enabled;
}

uint32_t yoke_spu_wait_for_events(void)
{
    while (!yoke_spu_poll_events()) {
        yoke_time deadline = enabled & MFC_DECREMENTER_EVENT ? underflow : YOKE_FOREVER;
        yoke_time soon = yoke_after_us(RESERVATION_MICROSECONDS);
        if (enabled & MFC_LLR_LOST_EVENT && yoke_spu_has_reservation() && soon < deadline)
            deadline = soon;
        watch_sources(enabled, deadline);
    }
    return pending & enabled;
}

/* It collects nothing first: an event that the program has not been told of must not be lost. */
void yoke_spu_acknowledge(uint32_t events)
{
    pending &= ~events;
}

uint32_t yoke_spu_event_mask(void)
{
    return enabled;
}

void yoke_spu_set_event_mask(uint32_t mask)
{
    enabled = mask;
}
