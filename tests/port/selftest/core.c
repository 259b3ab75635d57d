/* The firmware side of the port self-test: link it with the port. The host side judges, and notices hangs. */
#include "exchange.h"
#include "port/port.h"

static struct exchange *exchange;
static uint32_t self;
static uint32_t command;

static volatile uint32_t handled;
static volatile bool inside_handler;
static volatile bool handler_nested;
static volatile bool handler_should_sleep;

static uint32_t load(yoke_word *word)
{
    yoke_port_invalidate(word, sizeof *word);
    return *word;
}

static void store(yoke_word *word, uint32_t value)
{
    yoke_port_fence();
    *word = value;
    yoke_port_write_back(word, sizeof *word);
}

static void say_ready(void)
{
    store(&exchange->ready, command);
}

static void wait_for_go(void)
{
    say_ready();
    while (load(&exchange->go) != command)
        continue;
    yoke_port_fence();
}

/* Gives an interrupt that should not come the time to do so. */
static void linger(void)
{
    for (yoke_time end = yoke_port_now() + 10 * MILLISECOND; yoke_port_now() < end;)
        continue;
}

static void handler(yoke_time deadline)
{
    (void)deadline;
    if (inside_handler)
        handler_nested = true;
    inside_handler = true;
    if (handler_should_sleep) {
        handler_should_sleep = false;
        uint32_t ticket = yoke_port_ticket();
        yoke_port_ring(self, ALL_CHANNELS);
        yoke_port_sleep(ticket, ALL_CHANNELS, YOKE_FOREVER);
        linger();
    }
    inside_handler = false;
    handled++;
}

static void wait_for_handler(uint32_t before, uint32_t runs)
{
    while (handled - before < runs)
        continue;
}

static enum flaw echo(void)
{
    return FLAW_NONE;
}

/* Caches the pattern, lets the host change it, and hands it back inverted. */
static enum flaw pattern(void)
{
    for (uint32_t i = 0; i < PATTERN_WORDS; i++)
        (void)exchange->pattern[i];
    wait_for_go();
    yoke_port_invalidate(&exchange->pattern[PATTERN_FIRST], (PATTERN_END - PATTERN_FIRST) * sizeof(uint32_t));
    for (uint32_t i = PATTERN_FIRST; i < PATTERN_END; i++) {
        if (exchange->pattern[i] != i)
            return FLAW_INVALIDATE_RANGE;
        exchange->pattern[i] = ~i;
    }
    yoke_port_write_back(&exchange->pattern[PATTERN_FIRST], (PATTERN_END - PATTERN_FIRST) * sizeof(uint32_t));
    return FLAW_NONE;
}

static enum flaw watch_clock(void)
{
    yoke_time last = yoke_port_now();
    if (last == 0)
        return FLAW_CLOCK_ZERO;
    for (yoke_time end = last + 20 * MILLISECOND, now; last < end; last = now) {
        now = yoke_port_now();
        if (now < last)
            return FLAW_CLOCK_BACK;
    }
    return FLAW_NONE;
}

static enum flaw clock_order(void)
{
    enum flaw flaw = watch_clock();
    yoke_port_key key = yoke_port_lock();
    if (flaw == FLAW_NONE)
        flaw = watch_clock();
    yoke_port_unlock(key);
    return flaw;
}

static enum flaw clock_read(void)
{
    yoke_time now = yoke_port_now();
    store(&exchange->time_low, (uint32_t)now);
    store(&exchange->time_high, (uint32_t)(now >> 32));
    return FLAW_NONE;
}

static enum flaw deadline(void)
{
    yoke_port_sleep(yoke_port_ticket(), ALL_CHANNELS, YOKE_NO_WAIT);
    for (yoke_time wait = 1; wait < 50 * MILLISECOND; wait *= 4) {
        yoke_time end = yoke_port_now() + wait;
        do
            yoke_port_sleep(yoke_port_ticket(), ALL_CHANNELS, end);
        while (yoke_port_now() < end);
    }
    return FLAW_NONE;
}

static enum flaw ticket_changes(void)
{
    uint32_t ticket = yoke_port_ticket();
    say_ready();
    while (yoke_port_ticket() == ticket)
        continue;
    return FLAW_NONE;
}

static enum flaw early_ring(void)
{
    uint32_t ticket = yoke_port_ticket();
    ticket_changes();
    yoke_port_sleep(ticket, ALL_CHANNELS, YOKE_FOREVER);
    return FLAW_NONE;
}

static enum flaw sleep_until_rung(void)
{
    uint32_t ticket = yoke_port_ticket();
    say_ready();
    while (yoke_port_ticket() == ticket)
        yoke_port_sleep(ticket, ALL_CHANNELS, YOKE_FOREVER);
    return FLAW_NONE;
}

static enum flaw ring_host(void)
{
    yoke_port_ring(HOST_MEMBER, ALL_CHANNELS);
    return FLAW_NONE;
}

static enum flaw handler_runs(void)
{
    if (yoke_port_serve(handler) != 0)
        return FLAW_SERVE;
    uint32_t before = handled;
    say_ready();
    wait_for_handler(before, 1);
    return FLAW_NONE;
}

static enum flaw ring_self(void)
{
    uint32_t before = handled;
    yoke_port_ring(self, ALL_CHANNELS);
    wait_for_handler(before, 1);
    return FLAW_NONE;
}

static enum flaw lock(void)
{
    enum flaw flaw = FLAW_NONE;
    uint32_t before = handled;
    yoke_port_key outer = yoke_port_lock();
    yoke_port_ring(self, ALL_CHANNELS);
    wait_for_go(); /* the host has rung too */
    linger();
    if (handled != before)
        flaw = FLAW_LOCK_OPEN;
    yoke_port_unlock(yoke_port_lock());
    linger();
    if (flaw == FLAW_NONE && handled != before)
        flaw = FLAW_LOCK_NESTING;
    yoke_port_unlock(outer);
    wait_for_handler(before, 1);
    return flaw;
}

static enum flaw sleep_in_lock(void)
{
    yoke_port_key key = yoke_port_lock();
    uint32_t before = handled;
    uint32_t ticket = yoke_port_ticket();
    yoke_port_ring(self, ALL_CHANNELS);
    yoke_port_sleep(ticket, ALL_CHANNELS, YOKE_FOREVER);
    linger();
    bool ran = handled != before;
    yoke_port_unlock(key);
    wait_for_handler(before, 1);
    return ran ? FLAW_SLEEP_RUNS_HANDLER : FLAW_NONE;
}

static enum flaw sleep_in_handler(void)
{
    yoke_port_key key = yoke_port_lock();
    uint32_t before = handled;
    handler_should_sleep = true;
    yoke_port_ring(self, ALL_CHANNELS);
    yoke_port_unlock(key);
    wait_for_handler(before, 2);
    return handler_nested ? FLAW_HANDLER_NESTED : FLAW_NONE;
}

static enum flaw detach(void)
{
    yoke_port_detach();
    uint32_t before = handled;
    struct yoke_port_boot boot;
    if (yoke_port_attach(&boot) != 0)
        return FLAW_ATTACH;
    const struct yoke_wire_region *region = &((struct yoke_wire_header *)boot.area)->regions[EXCHANGE_REGION];
    exchange = yoke_port_map(region->offset, region->size);
    ticket_changes();
    linger();
    return handled != before ? FLAW_DETACH : FLAW_NONE;
}

/* This core's half of the store-buffering test, which host.c explains. */
static enum flaw race(void)
{
    store(&exchange->core_round, 0);
    wait_for_go();
    for (uint32_t round = 1; round <= RACE_ROUNDS; round++) {
        exchange->core_round = round;
        yoke_port_write_back(&exchange->core_round, sizeof exchange->core_round);
        yoke_port_fence();
        exchange->core_saw[round - 1] = load(&exchange->host_round);
    }
    yoke_port_write_back(exchange->core_saw, sizeof exchange->core_saw);
    return FLAW_NONE;
}

static enum flaw find_exchange(void)
{
    struct yoke_port_boot boot;
    if (yoke_port_attach(&boot) != 0)
        return FLAW_ATTACH;
    const struct yoke_wire_header *header = boot.area;
    yoke_port_invalidate(header, sizeof *header);
    if (header->layout.magic != YOKE_WIRE_MAGIC || boot.member == HOST_MEMBER ||
        boot.member >= header->layout.cores)
        return FLAW_ATTACH;
    self = boot.member;

    const struct yoke_wire_region *region = &header->regions[EXCHANGE_REGION];
    if (yoke_port_map(region->offset, 0 - region->offset + 1))
        return FLAW_MAP_OUTSIDE;
    yoke_word *words = yoke_port_map(region->offset, region->size);
    if (!words || load(words) != EXCHANGE_MARK || load(&words[region->size / 4 - 1]) != EXCHANGE_MARK)
        return FLAW_MAP;
    exchange = (struct exchange *)words;
    return FLAW_NONE;
}

int main(void)
{
    static enum flaw (*const steps[STEPS])(void) = {
        [STEP_ECHO] = echo,
        [STEP_PATTERN] = pattern,
        [STEP_CLOCK_ORDER] = clock_order,
        [STEP_CLOCK_READ] = clock_read,
        [STEP_DEADLINE] = deadline,
        [STEP_TICKET] = ticket_changes,
        [STEP_EARLY_RING] = early_ring,
        [STEP_SLEEP] = sleep_until_rung,
        [STEP_RING_HOST] = ring_host,
        [STEP_HANDLER] = handler_runs,
        [STEP_RING_SELF] = ring_self,
        [STEP_LOCK] = lock,
        [STEP_SLEEP_IN_LOCK] = sleep_in_lock,
        [STEP_SLEEP_IN_HANDLER] = sleep_in_handler,
        [STEP_DETACH] = detach,
        [STEP_RACE] = race,
    };
    enum flaw flaw = find_exchange();
    if (flaw != FLAW_NONE)
        return (int)flaw;
    store(&exchange->alive, 1);
    for (;;) {
        uint32_t next = load(&exchange->command);
        if (next == command)
            continue;
        command = next;
        store(&exchange->flaw, steps[command % STEPS]());
        store(&exchange->done, command);
    }
}
