/* Gates as a member's own threads see them: who holds one, how deeply, and who is next. gate_members.c
 * settles the rest among members. */
#include "base/gate.h"

#include <yoke/wait.h>

#include "base/ask.h"
#include "base/gate_members.h"

#define PRIVATE_PATIENCE_MS 1000U
#define MASKED_PATIENCE_MS 1U
#define FIRST_NAP_US 25U
#define LAST_NAP_US 1600U

/* Otherwise a view belongs to a gate only while it is pinned. */
#define EVERY_GATE_HAS_A_VIEW (YOKE_PORT_OBJECTS == YOKE_WIRE_INDEXES)

/* A thread in a member's own line. The first one alone deals with the other members. */
struct waiter {
    struct waiter *next;
    struct yoke_gate_view *view;
};

struct yoke_gate_view {
    yoke_gate handle;
    uint32_t pins;
    struct yoke_wire_gate *state;
    struct yoke_tenure tenure;
    uintptr_t holder; /* a caller(), or 0 */
    uint32_t depth;
    bool atomic;
    struct waiter *line;
    struct waiter holding; /* stands first in line while a software gate is held */
    yoke_lock lock;        /* for the line */
};

static struct yoke_gate_view views[YOKE_PORT_OBJECTS];
static const struct yoke_module module = {.table = views, .size = sizeof views};

struct yoke_wire_gate *yoke_gate_state(yoke_gate gate)
{
    uint32_t size = 0;
    struct yoke_wire_gate *state = yoke_object_state(gate, YOKE_KIND_GATE, &size);
    return state && size >= yoke_gate_state_bytes() ? state : NULL;
}

static struct yoke_gate_view *slot_for(yoke_gate gate)
{
    if (EVERY_GATE_HAS_A_VIEW)
        return &views[yoke_handle_index(gate) % YOKE_PORT_OBJECTS];
    struct yoke_gate_view *unpinned = NULL;
    for (struct yoke_gate_view *view = views; view < views + YOKE_PORT_OBJECTS; view++) {
        if (view->handle == gate)
            return view;
        if (!view->pins)
            unpinned = view;
    }
    return unpinned;
}

YOKE_HOT bool shows(const struct yoke_gate_view *view, yoke_gate gate)
{
    return __atomic_load_n(&view->handle, __ATOMIC_ACQUIRE) == gate && gate != YOKE_NO_HANDLE &&
           yoke_tenure_goes_on(&view->tenure);
}

static int fill(struct yoke_gate_view *view, yoke_gate gate, struct yoke_wire_gate *state,
                struct yoke_tenure tenure)
{
    uint32_t method = yoke_peek(&state->method);
    if (method != YOKE_GATE_ATOMIC && method != YOKE_GATE_SOFTWARE)
        return YOKE_ERROR_CORRUPT;
    if (method == YOKE_GATE_ATOMIC && !YOKE_PORT_ATOMICS)
        return YOKE_ERROR_UNSUPPORTED;
    yoke_local.modules[YOKE_KIND_GATE] = &module;
    view->state = state;
    view->atomic = method == YOKE_GATE_ATOMIC;
    __atomic_store_n(&view->holder, 0, __ATOMIC_RELAXED);
    yoke_tenure_publish(&view->tenure, tenure);
    __atomic_store_n(&view->handle, gate, __ATOMIC_RELEASE);
    return YOKE_OK;
}

YOKE_COLD int pin_slowly(yoke_gate gate, struct yoke_gate_view **pinned)
{
    struct yoke_tenure tenure;
    struct yoke_wire_gate *state = yoke_tenure_of(gate, &tenure) ? yoke_gate_state(gate) : NULL;
    if (!state)
        return yoke_local.header ? YOKE_ERROR_BAD_HANDLE : YOKE_ERROR_NOT_ATTACHED;
    yoke_port_key key = yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
    struct yoke_gate_view *view = *pinned = slot_for(gate);
    int result = YOKE_ERROR_LIMIT;
    if (view)
        result = shows(view, gate) ? YOKE_OK : fill(view, gate, state, tenure);
    if (result == YOKE_OK && !EVERY_GATE_HAS_A_VIEW)
        view->pins++;
    yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
    return result;
}

/* The gate's view if it has one that is ready for use, else NULL. */
YOKE_HOT struct yoke_gate_view *known_view(yoke_gate gate)
{
    struct yoke_gate_view *view = slot_for(gate);
    return YOKE_LIKELY(view && shows(view, gate)) ? view : NULL;
}

YOKE_HOT void unpin(struct yoke_gate_view *view)
{
    if (EVERY_GATE_HAS_A_VIEW)
        return;
    yoke_port_key key = yoke_lock_enter(&yoke_local.lock, YOKE_LOCK_MEMBER);
    view->pins--;
    yoke_lock_leave(&yoke_local.lock, YOKE_LOCK_MEMBER, key);
}

/* Puts `replacement`, which may be NULL, where `waiter` stands in the line; for a NULL `waiter`, at the end.
 * Returns who is first then. */
YOKE_HOT struct waiter *change_line(struct yoke_gate_view *view, struct waiter *waiter,
                                    struct waiter *replacement)
{
    yoke_port_key key = yoke_lock_enter(&view->lock, YOKE_LOCK_MEMBER);
    struct waiter **link = &view->line;
    while (*link != waiter)
        link = &(*link)->next;
    struct waiter *rest = waiter ? waiter->next : NULL;
    if (replacement)
        replacement->next = rest;
    __atomic_store_n(link, replacement ? replacement : rest, __ATOMIC_RELEASE);
    struct waiter *first = view->line;
    yoke_lock_leave(&view->lock, YOKE_LOCK_MEMBER, key);
    return first;
}

YOKE_HOT void leave_line(struct yoke_gate_view *view, struct waiter *waiter)
{
    if (change_line(view, waiter, NULL))
        yoke_member_wake(yoke_local.member);
}

static int is_first(void *context, uint32_t *channels)
{
    const struct waiter *waiter = context;
    yoke_waiting_at(channels, waiter->view->state);
    return __atomic_load_n(&waiter->view->line, __ATOMIC_ACQUIRE) == waiter ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

YOKE_HOT uintptr_t caller(void)
{
    return yoke_task_caller && !yoke_port_in_interrupt() ? yoke_task_caller : yoke_port_caller();
}

YOKE_HOT bool in_interrupt(void)
{
    return caller() % 2;
}

static bool is_held_or_awaited_here(const struct yoke_gate_view *view)
{
    return __atomic_load_n(&view->line, __ATOMIC_RELAXED) ||
           (yoke_peek(&view->state->word) & YOKE_GATE_PLACE) == yoke_gate_own_place();
}

/* Nobody is interrupted at a private gate. */
YOKE_COLD int wait_in_line(struct yoke_gate_view *view, bool users_own, yoke_time deadline)
{
    if (users_own && in_interrupt() && is_held_or_awaited_here(view))
        return YOKE_ERROR_TIMEOUT; /* whoever is ahead cannot run before we return */
    struct waiter waiter = {.view = view};
    int result = YOKE_OK;
    if (change_line(view, NULL, &waiter) != &waiter)
        result = yoke_wait_for(is_first, &waiter, &yoke_local.self->general, deadline);
    if (result == YOKE_OK)
        result = view->atomic ? yoke_gate_enter_atomic(view->state, deadline)
                              : yoke_gate_enter_software(view->state, deadline);
    if (result >= 0 && !view->atomic)
        change_line(view, &waiter, &view->holding);
    else
        leave_line(view, &waiter);
    return result;
}

YOKE_HOT bool is_held_by_caller(const struct yoke_gate_view *view)
{
    return __atomic_load_n(&view->holder, __ATOMIC_RELAXED) == caller();
}

YOKE_HOT void become_holder(struct yoke_gate_view *view)
{
    __atomic_store_n(&view->holder, caller(), __ATOMIC_RELAXED);
    view->depth = 1;
    YOKE_TRACE(YOKE_TRACE_GATE_ENTER, view->handle, 0);
}

/* A word of 0 means that no thread of ours holds the gate either, so this needs no lock among them. */
YOKE_HOT bool enter_if_free(struct yoke_gate_view *view)
{
    if (!view->atomic || __atomic_load_n(&view->line, __ATOMIC_RELAXED) || yoke_peek(&view->state->word) ||
        yoke_port_compare_swap(&view->state->word, 0, yoke_gate_own_place()))
        return false;
    become_holder(view);
    return true;
}

static int try_free_gate(void *context, uint32_t *channels)
{
    (void)channels;
    struct yoke_gate_view *view = context;
    if (enter_if_free(view))
        return YOKE_OK;
    return yoke_peek(&view->state->word) == YOKE_GATE_NOTICE ? YOKE_ERROR_STATE : YOKE_ERROR_TIMEOUT;
}

/* With more processes than processors, a line feeds itself: each turn goes to a sleeper, and whoever has had
 * one lines up again long before the next has woken. A private gate promises no order, so its users stay out
 * of the line for a while, and take the gate when they find it free. */
YOKE_COLD bool enter_without_line(struct yoke_gate_view *view, yoke_time deadline)
{
    int result = YOKE_ERROR_TIMEOUT;
    for (uint32_t nap = FIRST_NAP_US; nap <= LAST_NAP_US && !yoke_expired(deadline); nap *= 2) {
        if (YOKE_PORT_THREADS) /* firmware lacks it, and an unoptimised build keeps this function */
            result = yoke_linger(try_free_gate, view, deadline);
        if (result != YOKE_ERROR_TIMEOUT)
            break;
        yoke_port_sleep(0, 0, yoke_after_us(nap));
    }
    return result == YOKE_OK;
}

/* On success the view stays pinned until the matching leave. */
YOKE_HOT int enter(yoke_gate gate, bool users_own, yoke_time deadline, struct yoke_gate_view **entered)
{
    struct yoke_gate_view *view = EVERY_GATE_HAS_A_VIEW ? known_view(gate) : NULL;
    int result = view ? YOKE_OK : pin_slowly(gate, entered);
    if (result < 0)
        return result;
    view = *entered = view ? view : *entered;
    if (is_held_by_caller(view)) {
        view->depth++;
        return YOKE_OK;
    }
    if (YOKE_LIKELY(enter_if_free(view)))
        return YOKE_OK;
    YOKE_TRACE(YOKE_TRACE_GATE_WAIT, gate, 0);
    if (YOKE_PORT_THREADS && !users_own && view->atomic && enter_without_line(view, deadline))
        return YOKE_OK;
    result = wait_in_line(view, users_own, deadline);
    if (result < 0) {
        YOKE_TRACE(YOKE_TRACE_GATE_GIVE_UP, gate, 0);
        unpin(view);
    } else {
        become_holder(view);
    }
    return result;
}

YOKE_COLD int leave_software(struct yoke_gate_view *view, uint32_t notice)
{
    int result = yoke_gate_leave_software(view->state, notice);
    leave_line(view, &view->holding);
    return result;
}

YOKE_HOT int leave(struct yoke_gate_view *view, uint32_t notice)
{
    int result = YOKE_OK;
    if (--view->depth == 0) {
        YOKE_TRACE(YOKE_TRACE_GATE_LEAVE, view->handle, 0);
        __atomic_store_n(&view->holder, 0, __ATOMIC_RELAXED);
        if (view->atomic) {
            uint32_t alone = yoke_gate_own_place();
            uint32_t word = yoke_peek(&view->state->word);
            if (word != alone || (word = yoke_port_compare_swap(&view->state->word, alone, notice)) != alone)
                result = yoke_gate_leave_atomic(view->state, word, notice);
        } else {
            result = leave_software(view, notice);
        }
    }
    unpin(view);
    return result;
}

static YOKE_THREAD_LOCAL bool end_is_watched;

/* Otherwise its gates would stay shut to all but the next thread that gets its address. */
static void abandon_gates(void)
{
    end_is_watched = false;
    for (uint32_t index = 0; index < yoke_local.layout.objects && index < YOKE_PORT_OBJECTS; index++) {
        if (is_held_by_caller(&views[index])) {
            views[index].depth = 1;
            leave(&views[index], YOKE_GATE_NOTICE);
        }
    }
}

YOKE_HOT int enter_for_user(yoke_gate gate, yoke_time deadline)
{
    struct yoke_gate_view *view = NULL;
    return enter(gate, true, deadline, &view);
}

YOKE_COLD int enter_first_time(yoke_gate gate, yoke_time deadline)
{
    end_is_watched = true;
    yoke_port_at_thread_end(abandon_gates);
    return enter_for_user(gate, deadline);
}

int yoke_gate_enter(yoke_gate gate, yoke_time deadline)
{
    if (YOKE_PORT_THREADS && YOKE_UNLIKELY(!end_is_watched))
        return enter_first_time(gate, deadline);
    return enter_for_user(gate, deadline);
}

int yoke_gate_leave(yoke_gate gate)
{
    struct yoke_gate_view *view = known_view(gate);
    if (YOKE_LIKELY(view && is_held_by_caller(view)))
        return leave(view, 0);
    return yoke_gate_state(gate) ? YOKE_ERROR_NOT_OWNER : YOKE_ERROR_BAD_HANDLE;
}

int yoke_guard_enter_until(struct yoke_guard *guard, yoke_time deadline)
{
    guard->key = yoke_port_mask_interrupts();
    int result = enter(guard->gate, guard->users_own, deadline, &guard->view);
    if (result < 0) {
        yoke_port_unmask_interrupts(guard->key);
        return result;
    }
    guard->keep_notice = result == YOKE_GATE_ABANDONED && guard->users_own;
    return YOKE_OK;
}

/* A user may hold a gate for long, and may need this core's interrupts to finish. */
static int await_users_gate(struct yoke_guard *guard)
{
    if (!YOKE_PORT_THREADS) {
        int result = yoke_guard_enter_until(guard, yoke_after_ms(MASKED_PATIENCE_MS));
        if (result != YOKE_ERROR_TIMEOUT)
            return result;
    }
    int result = enter(guard->gate, true, YOKE_FOREVER, &guard->view);
    if (result < 0)
        return result;
    guard->key = yoke_port_mask_interrupts();
    guard->keep_notice = result == YOKE_GATE_ABANDONED;
    return YOKE_OK;
}

int yoke_guard_enter(struct yoke_guard *guard)
{
    if (EVERY_GATE_HAS_A_VIEW && YOKE_PORT_THREADS) {
        guard->key = yoke_port_mask_interrupts();
        guard->view = known_view(guard->gate);
        if (guard->view && enter_if_free(guard->view))
            return YOKE_OK; /* without having read the clock */
        yoke_port_unmask_interrupts(guard->key);
    }
    if (guard->users_own && !in_interrupt())
        return await_users_gate(guard);
    return yoke_guard_enter_until(guard, yoke_after_ms(PRIVATE_PATIENCE_MS));
}

void yoke_guard_leave(const struct yoke_guard *guard)
{
    leave(guard->view, guard->keep_notice ? YOKE_GATE_NOTICE : 0);
    yoke_port_unmask_interrupts(guard->key);
}

int yoke_gate_describe(yoke_gate gate, yoke_gate_info *info)
{
    struct yoke_wire_gate *state = yoke_gate_state(gate);
    if (!state)
        return YOKE_ERROR_BAD_HANDLE;
    if (!info)
        return YOKE_ERROR_ARGUMENT;
    info->method = yoke_peek(&state->method) == YOKE_GATE_ATOMIC ? YOKE_GATE_ATOMIC : YOKE_GATE_SOFTWARE;
    info->label = yoke_peek(&state->label);
    int member = yoke_gate_holder(state, &info->waiting);
    uint32_t core = member < 0 ? UINT32_MAX : yoke_peek(&yoke_member((uint32_t)member)->core);
    info->holder = core < yoke_local.layout.cores ? (int)core : -1;
    return YOKE_OK;
}

int yoke_gate_create_with(const char *name, const yoke_gate_config *config, yoke_gate *gate)
{
    struct yoke_wire_gate_parameters parameters = {0};
    if (config)
        parameters = (struct yoke_wire_gate_parameters){.method = config->method, .label = config->label};
    return yoke_ask_create(YOKE_KIND_GATE, name, &parameters, sizeof parameters, gate);
}

int yoke_gate_create(const char *name, yoke_gate *gate)
{
    return yoke_gate_create_with(name, NULL, gate);
}

int yoke_gate_open(const char *name, yoke_time deadline, yoke_gate *gate)
{
    return yoke_ask_open(YOKE_KIND_GATE, name, deadline, gate);
}

int yoke_gate_open_handle(yoke_gate gate)
{
    return yoke_ask_open_handle(YOKE_KIND_GATE, gate);
}

int yoke_gate_close(yoke_gate gate)
{
    return yoke_ask_close(YOKE_KIND_GATE, gate);
}
