/* Shared lists. Before a change, the gate's holder notes the element and its neighbours. If the next holder
 * finds such a note, it links the element in, which completes an insertion and undoes a removal. */
#include "base/ask.h"
#include "base/gate.h"
#include "ipc/list_wire.h"

#define END YOKE_NULL_POINTER

enum direction {
    FORWARD,
    BACKWARD
};

/* An element whose address has been checked, or the list's end, which links to the first and the last. */
struct node {
    yoke_pointer pointer;
    yoke_word *links; /* by direction */
};

/* An element and its neighbours. */
struct place {
    struct node previous;
    struct node element;
    struct node next;
};

struct held_list {
    struct yoke_wire_list *state;
    struct yoke_guard guard;
};

static enum direction opposite(enum direction direction)
{
    return direction == FORWARD ? BACKWARD : FORWARD;
}

/* The element's line may also hold what its owner has just written, so it is written back before it is
 * dropped. */
static uint32_t link_of(struct node node, enum direction direction)
{
    yoke_word *link = &node.links[direction];
    if (node.pointer == END)
        return yoke_peek(link);
    yoke_region_refresh(node.pointer, link, sizeof *link);
    return *link;
}

static void set_link(struct node node, enum direction direction, yoke_pointer target)
{
    yoke_word *link = &node.links[direction];
    link_of(node, direction); /* so that the rest of the line is fresh when it goes back */
    if (node.pointer == END) {
        yoke_poke(link, target);
        return;
    }
    *link = target;
    yoke_region_write_back(node.pointer, link, sizeof *link);
}

static int node_at(const struct held_list *list, yoke_pointer pointer, struct node *node)
{
    node->pointer = pointer;
    node->links = pointer == END ? &list->state->first : yoke_bytes_at(pointer, sizeof(yoke_list_element));
    if (pointer == END || (node->links && pointer % sizeof(yoke_word) == 0))
        return YOKE_OK;
    bool unseen = pointer >> yoke_local.layout.region_shift < yoke_local.layout.regions &&
                  !yoke_region_at(pointer)->size;
    return unseen ? YOKE_ERROR_UNREACHABLE : YOKE_ERROR_CORRUPT;
}

/* NULL gives the list's end. */
static int node_of(const struct held_list *list, const yoke_list_element *element, struct node *node)
{
    yoke_pointer pointer = element ? yoke_pointer_to(element) : END;
    return (element && pointer == END) || node_at(list, pointer, node) < 0 ? YOKE_ERROR_FOREIGN : YOKE_OK;
}

/* Follows a link, if the neighbour links back. A removed element links to the end both ways. */
static int step(const struct held_list *list, struct node from, enum direction direction, struct node *to)
{
    int result = node_at(list, link_of(from, direction), to);
    if (result < 0 || link_of(*to, opposite(direction)) == from.pointer)
        return result;
    bool removed = from.pointer != END && to->pointer == END && link_of(from, opposite(direction)) == END;
    return removed ? YOKE_ERROR_NOT_FOUND : YOKE_ERROR_CORRUPT;
}

static int find_neighbours(const struct held_list *list, struct place *place)
{
    int result = step(list, place->element, BACKWARD, &place->previous);
    return result < 0 ? result : step(list, place->element, FORWARD, &place->next);
}

/* Counts the elements, or fails with YOKE_ERROR_EXISTS at `sought`. As each has to link back to the one
 * before, the walk cannot run in a circle. */
static int walk(const struct held_list *list, yoke_pointer sought, uint32_t *count)
{
    struct node node;
    node_at(list, END, &node);
    for (*count = 0; *count < INT32_MAX; ++*count) {
        int result = step(list, node, FORWARD, &node);
        if (result < 0)
            return result == YOKE_ERROR_NOT_FOUND ? YOKE_ERROR_CORRUPT : result;
        if (node.pointer == END)
            return YOKE_OK;
        if (node.pointer == sought)
            return YOKE_ERROR_EXISTS;
    }
    return YOKE_ERROR_CORRUPT;
}

static void begin_change(struct yoke_wire_list *state, const struct place *place, uint32_t count_with_it)
{
    yoke_poke(&state->moving_previous, place->previous.pointer);
    yoke_poke(&state->moving_next, place->next.pointer);
    yoke_poke(&state->moving_count, count_with_it);
    yoke_store(&state->moving, place->element.pointer);
    yoke_release(); /* the note before the links */
}

static void end_change(struct yoke_wire_list *state, uint32_t count)
{
    yoke_poke(&state->count, count);
    yoke_store(&state->moving, END);
}

static void link_in(struct yoke_wire_list *state, const struct place *place, uint32_t count)
{
    set_link(place->element, FORWARD, place->next.pointer);
    set_link(place->element, BACKWARD, place->previous.pointer);
    set_link(place->previous, FORWARD, place->element.pointer);
    set_link(place->next, BACKWARD, place->element.pointer);
    end_change(state, count);
}

static bool links_to_either(struct node node, enum direction direction, struct node one, struct node other)
{
    yoke_pointer link = link_of(node, direction);
    return link == one.pointer || link == other.pointer;
}

static int repair(const struct held_list *list, yoke_pointer moving)
{
    struct place place;
    int result = node_at(list, moving, &place.element);
    if (result == YOKE_OK)
        result = node_at(list, yoke_peek(&list->state->moving_previous), &place.previous);
    if (result == YOKE_OK)
        result = node_at(list, yoke_peek(&list->state->moving_next), &place.next);
    if (result < 0)
        return result;
    if (!links_to_either(place.previous, FORWARD, place.element, place.next) ||
        !links_to_either(place.next, BACKWARD, place.element, place.previous))
        return YOKE_ERROR_CORRUPT;
    link_in(list->state, &place, yoke_peek(&list->state->moving_count));
    return YOKE_OK;
}

static struct yoke_wire_list *state_of(yoke_list handle)
{
    uint32_t size = 0;
    struct yoke_wire_list *state = yoke_object_state(handle, YOKE_KIND_LIST, &size);
    return state && size >= sizeof *state ? state : NULL;
}

static int release(const struct held_list *list, int result)
{
    yoke_guard_leave(&list->guard);
    return result;
}

static int hold(yoke_list handle, struct held_list *list)
{
    list->state = state_of(handle);
    if (!list->state)
        return YOKE_ERROR_BAD_HANDLE;
    list->guard = yoke_guard_from(&list->state->guard);
    int result = yoke_guard_enter(&list->guard);
    if (result < 0)
        return result;
    yoke_pointer moving = yoke_peek(&list->state->moving);
    result = moving == END ? YOKE_OK : repair(list, moving);
    return result < 0 ? release(list, result) : YOKE_OK;
}

/* Adds an element next to `beside`. */
static int add(const struct held_list *list, const yoke_list_element *element,
               const yoke_list_element *beside, enum direction side)
{
    struct place place;
    if (!element)
        return YOKE_ERROR_ARGUMENT;
    int result = node_of(list, element, &place.element);
    /* Links that agree may be left over from a list that is gone, so only the walk is proof. */
    uint32_t count = 0;
    if (result == YOKE_OK && find_neighbours(list, &place) == YOKE_OK)
        result = walk(list, place.element.pointer, &count);
    struct node *near = side == FORWARD ? &place.previous : &place.next;
    if (result == YOKE_OK)
        result = node_of(list, beside, near);
    if (result == YOKE_OK)
        result = step(list, *near, side, side == FORWARD ? &place.next : &place.previous);
    if (result < 0)
        return result;
    count = yoke_peek(&list->state->count) + 1;
    begin_change(list->state, &place, count);
    link_in(list->state, &place, count);
    return YOKE_OK;
}

static int unlink_node(const struct held_list *list, struct node element)
{
    struct place place = {.element = element};
    int result = find_neighbours(list, &place);
    if (result < 0)
        return result;
    uint32_t count = yoke_peek(&list->state->count);
    if (!count)
        return YOKE_ERROR_CORRUPT;
    begin_change(list->state, &place, count);
    set_link(place.previous, FORWARD, place.next.pointer);
    set_link(place.next, BACKWARD, place.previous.pointer);
    set_link(element, FORWARD, END);
    set_link(element, BACKWARD, END);
    end_change(list->state, count - 1);
    return YOKE_OK;
}

static int put(yoke_list handle, const yoke_list_element *element, const yoke_list_element *beside,
               enum direction side)
{
    struct held_list list;
    int result = hold(handle, &list);
    return result < 0 ? result : release(&list, add(&list, element, beside, side));
}

int yoke_list_put_head(yoke_list list, yoke_list_element *element)
{
    return put(list, element, NULL, FORWARD);
}

int yoke_list_put_tail(yoke_list list, yoke_list_element *element)
{
    return put(list, element, NULL, BACKWARD);
}

int yoke_list_insert(yoke_list list, yoke_list_element *element, yoke_list_element *before)
{
    return put(list, element, before, BACKWARD);
}

/* Gives the neighbour of `from`, and if `take`, removes it. */
static int visit(yoke_list handle, const yoke_list_element *from, enum direction direction, bool take,
                 yoke_list_element **neighbour)
{
    struct held_list list;
    struct node node;
    if (!neighbour)
        return YOKE_ERROR_ARGUMENT;
    *neighbour = NULL;
    int result = hold(handle, &list);
    if (result < 0)
        return result;
    result = node_of(&list, from, &node);
    if (result == YOKE_OK)
        result = step(&list, node, direction, &node);
    if (result == YOKE_OK && node.pointer == END)
        result = take ? YOKE_ERROR_NOT_FOUND : YOKE_ERROR_END;
    if (result == YOKE_OK && take)
        result = unlink_node(&list, node);
    if (result == YOKE_OK)
        *neighbour = yoke_bytes_at(node.pointer, sizeof **neighbour);
    return release(&list, result);
}

int yoke_list_take_head(yoke_list list, yoke_list_element **element)
{
    return visit(list, NULL, FORWARD, true, element);
}

int yoke_list_take_tail(yoke_list list, yoke_list_element **element)
{
    return visit(list, NULL, BACKWARD, true, element);
}

int yoke_list_next(yoke_list list, const yoke_list_element *element, yoke_list_element **neighbour)
{
    return visit(list, element, FORWARD, false, neighbour);
}

int yoke_list_previous(yoke_list list, const yoke_list_element *element, yoke_list_element **neighbour)
{
    return visit(list, element, BACKWARD, false, neighbour);
}

int yoke_list_remove(yoke_list list, yoke_list_element *element)
{
    struct held_list held;
    struct node node;
    int result = element ? hold(list, &held) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    result = node_of(&held, element, &node);
    return release(&held, result < 0 ? result : unlink_node(&held, node));
}

int yoke_list_clear(yoke_list list)
{
    struct yoke_wire_list *state = state_of(list);
    if (!state)
        return YOKE_ERROR_BAD_HANDLE;
    struct held_list held = {state, yoke_guard_from(&state->guard)};
    int result = yoke_guard_enter(&held.guard);
    if (result < 0)
        return result;
    yoke_store(&state->moving, END);
    yoke_poke(&state->first, END);
    yoke_poke(&state->last, END);
    end_change(state, 0);
    return release(&held, YOKE_OK);
}

int yoke_list_check(yoke_list list)
{
    struct held_list held;
    uint32_t count = 0;
    int result = hold(list, &held);
    if (result < 0)
        return result;
    result = walk(&held, END, &count);
    if (result == YOKE_OK && count != yoke_peek(&held.state->count))
        result = YOKE_ERROR_CORRUPT;
    return release(&held, result);
}

int yoke_list_count(yoke_list list)
{
    const struct yoke_wire_list *state = state_of(list);
    if (!state)
        return YOKE_ERROR_BAD_HANDLE;
    /* An element on the move counts, as it stays in the list should its mover die. */
    uint32_t count = yoke_peek(yoke_load(&state->moving) == END ? &state->count : &state->moving_count);
    return count <= INT32_MAX ? (int)count : YOKE_ERROR_CORRUPT;
}

yoke_gate yoke_list_gate(yoke_list list)
{
    const struct yoke_wire_list *state = state_of(list);
    return state ? yoke_guard_users_gate(&state->guard) : YOKE_NO_HANDLE;
}

int yoke_list_create(const char *name, yoke_gate gate, yoke_list *list)
{
    return yoke_ask_create(YOKE_KIND_LIST, name, &gate, sizeof gate, list);
}

int yoke_list_open(const char *name, yoke_time deadline, yoke_list *list)
{
    return yoke_ask_open(YOKE_KIND_LIST, name, deadline, list);
}

int yoke_list_open_handle(yoke_list list)
{
    return yoke_ask_open_handle(YOKE_KIND_LIST, list);
}

int yoke_list_close(yoke_list list)
{
    return yoke_ask_close(YOKE_KIND_LIST, list);
}
