/* Sorted lines of tasks or of timers. A line is a pointer to its first element, or NULL. The last element's
 * `next` is NULL, and the first one's `previous` is the last. */
#ifndef YOKE_TASKS_LINE_H
#define YOKE_TASKS_LINE_H

#define LINE_REMOVE(line, element)                                                       \
    do {                                                                                 \
        ((element)->next ? (element)->next : *(line))->previous = (element)->previous;   \
        *(*(line) == (element) ? (line) : &(element)->previous->next) = (element)->next; \
    } while (0)

/* Puts the element in front of the first for which `overtakes(element, other)` holds. The search closes in
 * from both ends, so a place near either is found at once however long the line is. */
#define LINE_INSERT(line, element, overtakes)                                        \
    do {                                                                             \
        __typeof__(element) first = *(line), behind = first;                         \
        __typeof__(element) last = first ? first->previous : (element);              \
        for (__typeof__(element) back = last; behind && !overtakes(element, behind); \
             back = back->previous) {                                                \
            if (!overtakes(element, back)) {                                         \
                behind = back->next;                                                 \
                break;                                                               \
            }                                                                        \
            behind = behind->next;                                                   \
        }                                                                            \
        (element)->next = behind;                                                    \
        (element)->previous = behind ? behind->previous : last;                      \
        *(behind == first ? (line) : &(element)->previous->next) = (element);        \
        (behind ? behind : *(line))->previous = (element);                           \
    } while (0)

#endif
