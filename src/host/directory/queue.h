/* What the directory knows of queues. */
#ifndef YOKE_HOST_DIRECTORY_QUEUE_H
#define YOKE_HOST_DIRECTORY_QUEUE_H

#include "host/directory/internal.h"

struct queue {
    yoke_handle handle;
    uint32_t reader;
    uint32_t core; /* stays after the queue is deleted */
    char name[YOKE_NAME_MAX + 1];

    /* See queue_peers.c. */
    bool openers[YOKE_WIRE_MEMBERS_MAX];
    uint64_t ties; /* a bit per core */
    struct clues { /* gathered during one departure */
        bool lost_request;
        bool freed_request; /* by the member, as the last thing that it freed */
        bool open_request;  /* another member has one, and may yet answer */
    } clues;
    uint32_t losses;
    uint32_t last_loss;         /* what the reader is shown */
    uint32_t last_certain_loss; /* what that falls back to */
};

/* The living queue with this handle, or NULL. */
struct queue *queue_find(yoke_handle handle);

/* Goes through the living queues: pass NULL for the first. */
struct queue *queue_next(struct queue *queue);

/* tracing.c */
void tracing_note_queue(const struct queue *queue);

/* queue_peers.c */
void peers_note_open(struct queue *queue, uint32_t member);
int peers_tie(struct queue *queue, const struct request *request);
void peers_note_lost_request(yoke_handle reply, uint32_t departed);
/* A message with this reply address is held by `member`, or waits in a queue of its. */
void peers_note_open_request(yoke_handle reply, uint32_t member);

#endif
