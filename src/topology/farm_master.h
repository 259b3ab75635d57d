/* What a farm's master knows. All of it is private memory.
 *
 * Each item in flight has a slot, which holds its bytes and later those of its result. A slot is on one list:
 * `free`, `waiting`, `suspects`, a seat's `items`, or `done` (on none instead, if results are ordered). */
#ifndef YOKE_TOPOLOGY_FARM_MASTER_H
#define YOKE_TOPOLOGY_FARM_MASTER_H

#include <yoke/farm.h>

#include "topology/farm_wire.h"

#define YOKE_FARM_BATCHES_OUT 2u /* for each worker: one to work on, and the next */
#define YOKE_FARM_LOOKS_PER_ROLL_CALL 64u

struct yoke_farm_slot {
    uint64_t index;
    uint32_t next;
    int32_t size;    /* of the item; once it is done, of the result, or YOKE_ERROR_STAGE or _DEADLY */
    int32_t error;   /* of the function */
    uint32_t deaths; /* during its trials */
    uint8_t core;
    bool done;
    uint64_t bytes[];
};

/* Slots by number, first in, first out. */
struct yoke_farm_list {
    uint32_t first;
    uint32_t last;
    uint32_t count;
};

struct yoke_farm_seat {
    yoke_queue queue; /* YOKE_NO_HANDLE if the seat is empty */
    struct yoke_farm_list items;
    uint32_t counts[YOKE_FARM_BATCHES_OUT]; /* of the batches that it has, oldest first */
    uint32_t allowance;                     /* the items that its next batch may have */
    uint8_t batches;
    uint8_t core;
    bool quick; /* its last batch was soon done, so that the next may wait behind another */
    bool begun; /* it is in the function, with its first item on trial */
    bool gone;
};

struct yoke_farm {
    struct yoke_wire_farm shape;
    yoke_farm_config config; /* with the defaults filled in */
    char *slots;
    uint32_t slot_bytes;
    uint32_t oldest; /* the slot of the next result, if they are ordered */
    uint64_t puts;
    struct yoke_farm_list free, waiting, suspects, done;
    uint32_t workers;
    uint32_t batches; /* with all workers */
    uint32_t idle;    /* workers that have none */
    uint32_t turn;    /* the seat that is offered work first */
    uint32_t looks;   /* since the last roll call */
    uint32_t lost;
    uint64_t resent;
    yoke_time looked;   /* when a put last heard from the workers */
    yoke_time deserted; /* since when items have waited with no worker, or 0 */
    int broken;         /* YOKE_ERROR_CORRUPT, once a message has been damaged */
    char name[YOKE_TOPOLOGY_NAME_MAX + 1];
    struct yoke_farm_seat seats[YOKE_FARM_WORKERS_MAX];
};

YOKE_HOT struct yoke_farm_slot *yoke_farm_slot(const yoke_farm *farm, uint32_t number)
{
    return (struct yoke_farm_slot *)(farm->slots + (size_t)number * farm->slot_bytes);
}

YOKE_HOT void yoke_farm_append(const yoke_farm *farm, struct yoke_farm_list *list, uint32_t number)
{
    if (list->count++)
        yoke_farm_slot(farm, list->last)->next = number;
    else
        list->first = number;
    list->last = number;
}

YOKE_HOT uint32_t yoke_farm_take(const yoke_farm *farm, struct yoke_farm_list *list)
{
    uint32_t number = list->first;
    list->first = yoke_farm_slot(farm, number)->next;
    list->count--;
    return number;
}

/* farm_seats.c: the master's dealings with its workers. */

/* Hands out what is waiting to those that can take it. */
void yoke_farm_scatter(yoke_farm *farm);

/* Takes in what the workers have sent and scatters again, waiting a short while at most if there is nothing.
 * YOKE_OK means that something may have changed, and YOKE_ERROR_TIMEOUT that the deadline has passed. */
int yoke_farm_gather(yoke_farm *farm, yoke_time deadline);

/* Tells every worker that the farm is closed. */
void yoke_farm_dismiss(yoke_farm *farm);

#endif
