#include "compat/keystone/controller.h"

#include <errno.h>
#include <unistd.h>

#include "window/window.h"

enum {
    EVENT_DROPPED = 96,
    /* Registers, by the offset of their first word. */
    EVTFLAG = 0x00,
    EVTSET = 0x20,
    EVTCLR = 0x40,
    EVTMASK = 0x80,
    MEVTFLAG = 0xA0,
    INTMUX = 0x100, /* a byte for each input; the first word does not exist */
    INTDMASK = 0x188
};

struct controller yoke_keystone_controller = {
    .ier = 1, .masks = {0xF}, .selected = {[4] = 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
static struct controller *const self = &yoke_keystone_controller;

static _Thread_local volatile sig_atomic_t holds, has_waited;
static volatile sig_atomic_t taken; /* counts interrupts */

static struct yoke_interrupt_line *own_line(void)
{
    return &yoke_keystone.chip->cores[yoke_keystone.number].line;
}

static uint32_t inputs_of(uint32_t event)
{
    uint32_t inputs = 0;
    for (uint32_t input = FIRST_MASKABLE; input < INPUTS; input++)
        inputs |= (uint32_t)(self->selected[input] == event) << input;
    return inputs;
}

/* Gives an event to the inputs that select it. True if one that watches for that was still pending. */
static bool route(uint32_t event)
{
    uint32_t inputs = inputs_of(event);
    if (inputs)
        return atomic_fetch_or(&self->ifr, inputs) & inputs & self->detects_drops;
    self->unselected[event / 32] |= 1U << event % 32;
    return false;
}

static void set_event(uint32_t event)
{
    uint32_t word = event / 32, bit = 1U << event % 32;
    /* Events 0 to 3 each stand for the unmasked ones of a word. */
    if (!(atomic_fetch_or(&self->flags[word], bit) & ~self->masks[word]) && bit & ~self->masks[word])
        route(word);
    if (route(event)) {
        self->flags[EVENT_DROPPED / 32] |= 1U << EVENT_DROPPED % 32;
        route(EVENT_DROPPED);
    }
}

void yoke_keystone_take_pulses(void)
{
    uint32_t pulses = yoke_line_take(own_line(), yoke_keystone.boot);
    if (pulses & PULSE_IPC)
        set_event(CSL_GEM_IPC_LOCAL);
    if (pulses & PULSE_GRANT)
        set_event(CSL_GEM_SEMINTN);
    if (pulses & PULSE_SEMAPHORE_ERROR)
        set_event(CSL_GEM_SEMERRN);
    if (pulses & PULSE_NMI)
        self->ifr |= NMI;
}

static uint32_t ready_inputs(void)
{
    uint32_t enabled = self->ier;
    return enabled & NMI ? self->ifr & enabled & (self->csr & GIE ? MASKABLE | NMI : NMI) : 0;
}

static void call_handler(uint32_t input)
{
    CSL_IntcEventHandlerRecord record = {0};
    if (input >= FIRST_MASKABLE)
        record = self->handlers[self->selected[input]];
    void (*routine)(void) = self->routines[input];
    void (*const *table)(void) = (void (*const *)(void))(uintptr_t)self->istp;
    static uint32_t reported;
    if (routine) {
        routine();
    } else if (record.handler) {
        record.handler(record.arg);
    } else if (table && table[input]) {
        table[input]();
    } else if (!(reported >> input & 1)) {
        reported |= 1U << input;
        yoke_keystone_report("interrupt %u was taken, but has no handler; plug one before you enable it",
                             input);
    }
}

static void take_interrupt(uint32_t input)
{
    self->ifr &= ~(1U << input);
    taken++;
    self->is_handling = true;
    if (1U << input == NMI) {
        self->ier &= ~(uint32_t)NMI;
        call_handler(input);
        self->ier |= NMI;
        return;
    }
    self->csr = PGIE;
    call_handler(input);
    self->csr = self->csr & PGIE ? PGIE | GIE : 0;
}

static void on_signal(int number)
{
    (void)number;
    if (holds) {
        has_waited = true;
        return;
    }
    int saved_errno = errno;
    /* A pulse that comes meanwhile brings a signal of its own. */
    yoke_keystone_take_pulses();
    for (uint32_t ready; (ready = ready_inputs());)
        take_interrupt((uint32_t)__builtin_ctz(ready));
    self->is_handling = false;
    errno = saved_errno;
}

static bool takes_ipc_interrupts(void)
{
    bool is_combined = !(self->masks[CSL_GEM_IPC_LOCAL / 32] >> CSL_GEM_IPC_LOCAL % 32 & 1);
    uint32_t inputs = inputs_of(CSL_GEM_IPC_LOCAL) | (is_combined ? inputs_of(CSL_GEM_IPC_LOCAL / 32) : 0);
    return self->csr & GIE && self->ier & NMI && self->ier & inputs;
}

void yoke_keystone_reconsider(void)
{
    if (!yoke_keystone.chip->cores[yoke_keystone.number].was_ready && takes_ipc_interrupts())
        yoke_keystone_announce_ready();
    if (ready_inputs())
        yoke_line_raise(own_line(), yoke_keystone.boot, 0);
}

void yoke_keystone_hold(void)
{
    holds++;
    atomic_signal_fence(memory_order_seq_cst);
}

void yoke_keystone_resume(void)
{
    atomic_signal_fence(memory_order_seq_cst);
    if (--holds == 0 && has_waited) {
        has_waited = false;
        yoke_line_raise(own_line(), yoke_keystone.boot, 0);
    }
}

void yoke_keystone_start_controller(void)
{
    yoke_line_connect(own_line(), on_signal);
    yoke_keystone_take_pulses();
}

void yoke_keystone_idle(void)
{
    yoke_keystone_announce_ready();
    sigset_t ours, before;
    sigemptyset(&ours);
    sigaddset(&ours, YOKE_LINE_SIGNAL);
    /* A program that tests a flag and then idles has a gap in between, which is nanoseconds on the chip but
     * may be a time slice here. So an interrupt since the last IDLE ends this one too. */
    static sig_atomic_t seen;
    pthread_sigmask(SIG_BLOCK, &ours, &before);
    while (seen == taken && !(self->ifr & self->ier) && !sigismember(&before, YOKE_LINE_SIGNAL) &&
           gettid() == getpid())
        sigsuspend(&before);
    seen = taken;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

uint32_t yoke_keystone_change(_Atomic uint32_t *which, uint32_t clear, uint32_t set)
{
    yoke_keystone_take_pulses();
    uint32_t before = *which;
    while (!atomic_compare_exchange_weak(which, &before, (before & ~clear) | set))
        continue;
    yoke_keystone_reconsider();
    return before;
}

uint32_t yoke_keystone_change_masks(uint32_t word, uint32_t clear, uint32_t set)
{
    uint32_t before = yoke_keystone_change(&self->masks[word], clear, word ? set : set | 0xF);
    if (self->flags[word] & before & ~self->masks[word])
        route(word);
    yoke_keystone_reconsider();
    return before;
}

void yoke_keystone_set_events(uint32_t word, uint32_t events)
{
    yoke_keystone_take_pulses();
    for (; events; events &= events - 1)
        set_event(word * 32 + (uint32_t)__builtin_ctz(events));
    yoke_keystone_reconsider();
}

void yoke_keystone_clear_events(uint32_t word, uint32_t events)
{
    yoke_keystone_change(&self->unselected[word], events, 0);
    self->flags[word] &= ~events;
    if (!(self->flags[word] & ~self->masks[word]))
        self->unselected[0] &= ~(1U << word);
}

void yoke_keystone_select(uint32_t input, uint32_t event)
{
    yoke_keystone_hold();
    yoke_keystone_take_pulses();
    self->selected[input] = (uint8_t)event;
    uint32_t bit = 1U << event % 32;
    if (atomic_fetch_and(&self->unselected[event / 32], ~bit) & bit)
        route(event);
    yoke_keystone_resume();
    yoke_keystone_reconsider();
}

static bool is_selector(uint32_t offset)
{
    return offset >= INTMUX + FIRST_MASKABLE && offset < INTMUX + INPUTS;
}

static uint32_t load(void *unused, uint32_t offset)
{
    (void)unused;
    yoke_keystone_take_pulses();
    yoke_keystone_reconsider();
    if (is_selector(offset)) {
        uint32_t value = 0;
        for (uint32_t byte = 0; byte < 4; byte++)
            value |= (uint32_t)self->selected[offset - INTMUX + byte] << 8 * byte;
        return value;
    }
    if (offset == INTDMASK)
        return ~self->detects_drops & MASKABLE;
    uint32_t word = offset / 4 % EVENT_WORDS;
    switch (offset - 4 * word) {
    case EVTFLAG:
        return self->flags[word];
    case EVTMASK:
        return self->masks[word];
    case MEVTFLAG:
        return self->flags[word] & ~self->masks[word];
    case EVTSET:
    case EVTCLR:
        return 0;
    default:
        return yoke_keystone_unmodelled(CSL_CGEM0_5_REG_BASE_ADDRESS_REGS + offset);
    }
}

static void store(void *unused, uint32_t offset, uint32_t value, uint32_t lanes)
{
    (void)unused;
    uint32_t word = offset / 4 % EVENT_WORDS, first = offset - 4 * word;
    if (is_selector(offset)) {
        for (uint32_t byte = 0; byte < 4; byte++) {
            if (lanes >> 8 * byte & 1)
                yoke_keystone_select(offset - INTMUX + byte, (value >> 8 * byte) % CSL_INTC_EVENTID_CNT);
        }
    } else if (offset == INTDMASK) {
        yoke_keystone_change(&self->detects_drops, lanes, ~value & lanes & MASKABLE);
    } else if (first == EVTSET) {
        yoke_keystone_set_events(word, value);
    } else if (first == EVTCLR) {
        yoke_keystone_clear_events(word, value);
    } else if (first == EVTMASK) {
        yoke_keystone_change_masks(word, lanes, value);
    } else if (first != EVTFLAG && first != MEVTFLAG) {
        yoke_keystone_unmodelled(CSL_CGEM0_5_REG_BASE_ADDRESS_REGS + offset);
    }
}

YOKE_WINDOW(yoke_keystone_controller_window, .name = "the interrupt controller",
            .address = CSL_CGEM0_5_REG_BASE_ADDRESS_REGS, .size = 0x200, .load = load, .store = store);
