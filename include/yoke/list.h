/* Lists: doubly linked, of elements that you keep anywhere in the regions, and that any core adds and
 * removes.
 *
 * A list allocates nothing and notifies nobody. Each call takes the list's gate: your own for as long as that
 * takes, else a private one for up to a second, after which it fails with YOKE_ERROR_TIMEOUT. To make several
 * calls one step, give the list a gate of your own and hold it around them.
 *
 * Every link is checked before anything changes. So a call also fails with YOKE_ERROR_CORRUPT, _UNREACHABLE
 * (a neighbour is in a region that this core does not see), _FOREIGN (the element is misaligned or outside
 * the regions), _ARGUMENT or _BAD_HANDLE. If a member dies in the middle of a call, its element ends up in
 * the list. All but the set-up calls are interrupt-safe.
 *
 * In a `cached` region, the list does the cache upkeep for the element's line. Do not write to that line
 * while the element is in a list. */
#ifndef YOKE_LIST_H
#define YOKE_LIST_H

#include <yoke/gate.h>
#include <yoke/region.h>

YOKE_BEGIN_DECLARATIONS

typedef yoke_handle yoke_list;

/* Put one in your own structure. It needs no initialising, and is in at most one list at a time. */
typedef struct yoke_list_element {
    volatile yoke_pointer next;
    volatile yoke_pointer previous;
} yoke_list_element;

/* Creates and opens an empty list. `name` may be NULL, and `gate` YOKE_NO_HANDLE for a private one. If the
 * list's creator has left while others keep it open, creating it again with the same name and gate adopts it.
 * Fails with YOKE_ERROR_EXISTS, _LIMIT, _BAD_HANDLE (the gate), _TOO_BIG (the name) or _ARGUMENT. Asks the
 * supervisor. */
int yoke_list_create(const char *name, yoke_gate gate, yoke_list *list);

/* Opens a list, waiting until the deadline for it to be created. Opens are counted. Fails with
 * YOKE_ERROR_NOT_FOUND. Asks the supervisor. */
int yoke_list_open(const char *name, yoke_time deadline, yoke_list *list);

/* Opens a list whose handle another member passed on. Fails with YOKE_ERROR_BAD_HANDLE. Asks the supervisor.
 */
int yoke_list_open_handle(yoke_list list);

/* Undoes a create or an open. The list goes with the last close; its elements stay yours. Fails with
 * YOKE_ERROR_BAD_HANDLE. Asks the supervisor. */
int yoke_list_close(yoke_list list);

/* The gate that the list was created with. YOKE_NO_HANDLE for a private one, and on failure. Never waits. */
yoke_gate yoke_list_gate(yoke_list list);

/* The number of elements. Never waits. */
int yoke_list_count(yoke_list list);

/* Add an element at the head, at the tail, or in front of `before`, where NULL means at the tail. Fail with
 * YOKE_ERROR_EXISTS if it is in this list already, or _NOT_FOUND if `before` is in none. */
int yoke_list_put_head(yoke_list list, yoke_list_element *element);
int yoke_list_put_tail(yoke_list list, yoke_list_element *element);
int yoke_list_insert(yoke_list list, yoke_list_element *element, yoke_list_element *before);

/* Remove the first or the last element. Fail with YOKE_ERROR_NOT_FOUND if the list is empty. Any failure sets
 * *element to NULL. */
int yoke_list_take_head(yoke_list list, yoke_list_element **element);
int yoke_list_take_tail(yoke_list list, yoke_list_element **element);

/* Removes an element of this list. Fails with YOKE_ERROR_NOT_FOUND if it was removed already. */
int yoke_list_remove(yoke_list list, yoke_list_element *element);

/* Give an element's neighbour, or for NULL the first or the last element. Past the end they fail with
 * YOKE_ERROR_END, and with _NOT_FOUND if the element was removed. Any failure sets *neighbour to NULL. */
int yoke_list_next(yoke_list list, const yoke_list_element *element, yoke_list_element **neighbour);
int yoke_list_previous(yoke_list list, const yoke_list_element *element, yoke_list_element **neighbour);

/* Empties the list without touching its elements, so it also mends a corrupt one. If the caller dies
 * meanwhile, the list may be corrupt until it is cleared again. */
int yoke_list_clear(yoke_list list);

/* Follows and verifies every link, and the count. */
int yoke_list_check(yoke_list list);

YOKE_END_DECLARATIONS

#endif
