#include "base/bakery.h"

/* Places grow for as long as the line is never empty. Past this one, newcomers let it drain first. */
#define LAST_PLACE 0x7FFFFFFFu

/* Sets this member's word, and returns the highest word of the others. Only the first in line can go on, so
 * it wakes no other: of members that do this at once, the last sees all their words. */
static uint32_t announce(const struct yoke_bakery *bakery, uint32_t ticket)
{
    yoke_store(yoke_bakery_ticket(bakery, yoke_local.member), ticket);
    yoke_port_fence(); /* our word before theirs */
    uint32_t highest = YOKE_BAKERY_CHOOSING;
    uint32_t lowest = UINT32_MAX;
    uint32_t first = 0;
    for (uint32_t member = yoke_members_used(); member--;) {
        uint32_t theirs = yoke_peek(yoke_bakery_ticket(bakery, member));
        if (theirs <= YOKE_BAKERY_CHOOSING || member == yoke_local.member)
            continue;
        if (theirs > highest)
            highest = theirs;
        if (theirs <= lowest) {
            lowest = theirs;
            first = member;
        }
    }
    if (ticket != YOKE_BAKERY_CHOOSING && highest != YOKE_BAKERY_CHOOSING)
        yoke_member_wake(first);
    return highest;
}

struct place {
    const struct yoke_bakery *bakery;
    uint32_t ticket;
};

/* Somebody who is still choosing counts as being ahead. Equal tickets go by member number. */
static int at_the_front(void *context, uint32_t *channels)
{
    const struct place *place = context;
    yoke_waiting_at(channels, yoke_bakery_ticket(place->bakery, 0));
    for (uint32_t member = yoke_members_used(); member--;) {
        uint32_t theirs = yoke_load(yoke_bakery_ticket(place->bakery, member));
        if (theirs != YOKE_BAKERY_OUTSIDE && theirs < place->ticket + (member < yoke_local.member))
            return YOKE_ERROR_TIMEOUT;
    }
    return YOKE_OK;
}

int yoke_bakery_enter(const struct yoke_bakery *bakery, yoke_time deadline)
{
    uint32_t highest;
    while ((highest = announce(bakery, YOKE_BAKERY_CHOOSING)) >= LAST_PLACE) {
        yoke_bakery_leave(bakery);
        if (highest > LAST_PLACE)
            return YOKE_ERROR_CORRUPT;
        if (yoke_expired(deadline))
            return YOKE_ERROR_TIMEOUT;
    }
    struct place place = {bakery, highest + 1};
    announce(bakery, place.ticket);
    int result = yoke_wait_for(at_the_front, &place, &yoke_local.self->general, deadline);
    if (result < 0)
        yoke_bakery_leave(bakery);
    return result;
}

void yoke_bakery_leave(const struct yoke_bakery *bakery)
{
    announce(bakery, YOKE_BAKERY_OUTSIDE);
}
