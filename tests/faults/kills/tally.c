#include "scenario.h"

#define NUMBERS 1024

struct tally {
    struct {
        uint32_t offered;
        uint32_t last[YOKE_PRIORITY_URGENT];
        bool accepted[NUMBERS];
        bool received[NUMBERS];
    } senders[SEATS];
    uint32_t readers;
    uint32_t taking;
    uint32_t excused;
};
_Static_assert(sizeof(struct tally) <= LEDGER_BYTES / 2, "the tally has half of the ledger");

#define TALLY ((struct tally *)ledger)

void *tally_spare(void)
{
    return (char *)ledger + LEDGER_BYTES / 2;
}

struct ticket tally_offer(yoke_priority priority)
{
    uint32_t number = ++TALLY->senders[seat].offered;
    REQUIRE(number < NUMBERS);
    return (struct ticket){(uint16_t)seat, (uint16_t)priority, number};
}

void tally_accept(struct ticket ticket)
{
    TALLY->senders[seat].accepted[ticket.number] = true;
}

void tally_open_reader(void)
{
    TALLY->readers++;
    TALLY->excused += TALLY->taking;
    TALLY->taking = 0;
}

void tally_taking(uint32_t most)
{
    TALLY->taking = most;
}

void tally_receive(struct ticket ticket)
{
    REQUIRE(ticket.sender < SEATS && ticket.number && ticket.number <= TALLY->senders[ticket.sender].offered);
    bool *received = &TALLY->senders[ticket.sender].received[ticket.number];
    REQUIRE(!*received);
    *received = true;
    if (ticket.priority < YOKE_PRIORITY_URGENT) {
        uint32_t *last = &TALLY->senders[ticket.sender].last[ticket.priority];
        REQUIRE(ticket.number > *last);
        *last = ticket.number;
    }
}

uint32_t tally_check(uint32_t dropped)
{
    uint32_t missing = 0;
    uint32_t lost = 0;
    for (uint32_t sender = 0; sender < SEATS; sender++) {
        for (uint32_t number = 1; number <= TALLY->senders[sender].offered; number++) {
            missing += !TALLY->senders[sender].received[number];
            lost += !TALLY->senders[sender].received[number] && TALLY->senders[sender].accepted[number];
        }
    }
    REQUIRE(lost <= (TALLY->readers > 1 ? TALLY->excused + dropped : 0));
    return missing;
}
