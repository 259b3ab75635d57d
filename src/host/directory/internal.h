/* Shared among the directory's files. Everything here runs with the directory's mutex held, and must never
 * wait long for a member, which may be stopped or dead. The directory keeps the truth in private memory: what
 * it reads from shared memory it checks like any other member. */
#ifndef YOKE_HOST_DIRECTORY_INTERNAL_H
#define YOKE_HOST_DIRECTORY_INTERNAL_H

#include <sys/queue.h>

#include "base/wait.h"
#include "host/directory/directory.h"
#include "host/json_text.h"
#include "host/layout.h"
#include "memory/message.h"

#define NO_MEMBER UINT32_MAX

/* How long the directory waits for a gate before it puts the job off. */
#define DIRECTORY_PATIENCE UINT64_C(20000000)

struct member {
    bool present;
    bool detaches;
    uint32_t core; /* stays after it has left; NO_MEMBER for a number that was never used */
    int process;
    uint32_t generation;
    uint32_t answered; /* its last request's sequence */
    uint32_t strays;
};

extern struct directory {
    const struct system *system;
    struct layout layout;
    struct member members[YOKE_WIRE_MEMBERS_MAX];
    uint32_t members_used;
    struct {
        uint32_t changes, deaths, undelivered;
    } cores[YOKE_CORES_MAX]; /* the originals of the wire's */
    bool unfinished;         /* a job was put off: sweep and reclaim again soon */
    uint64_t undelivered;    /* messages that were freed because their queue had gone */
} directory;

/* A private copy of a member's request, and its answer. */
struct request {
    uint32_t member;
    uint32_t operation;
    uint32_t kind;
    yoke_handle handle; /* goes back in the answer */
    char name[YOKE_NAME_MAX + 1];
    uint32_t size;
    _Alignas(8) uint8_t data[YOKE_VALUE_MAX]; /* a positive result sends this many bytes back */
};

/* members.c */
void members_open(void);
int members_join(int core, int process, struct problem *problem);
void members_release(uint32_t member, bool died);
void members_show_core(uint32_t core, bool up, yoke_core_state state);
bool member_is_of(uint32_t member, uint32_t core); /* and present */
uint64_t members_leave(uint32_t member);
void members_post_for(uint32_t member, uint32_t core, uint32_t id, uint32_t payload); /* an event */
bool member_is_firmware(uint32_t member);
bool member_sees(uint32_t member, uint32_t region);
uint32_t member_regions(uint32_t member);      /* those that it sees, a bit each */
const char *member_core_name(uint32_t member); /* "" for NO_MEMBER */
bool region_has_firmware(uint32_t region);
json_t *members_describe(void);

/* names.c. An empty name stands for none: it is never found, and adding or removing it does nothing. */
int names_add(uint32_t kind, const char *name, yoke_handle handle);
yoke_handle names_find(uint32_t kind, const char *name);
void names_remove(uint32_t kind, const char *name);
void names_note_miss(const char *name); /* a member may now be waiting for it */
int names_answer(struct request *request);
void names_release(uint32_t member);
uint32_t names_count(void);
void names_close(void);

/* handles.c: hands out the index that has been unused the longest, with its next generation. */
struct handles {
    uint32_t capacity;
    uint32_t first;
    uint32_t unused;
    uint32_t *ring; /* of handles without their kind */
};
bool handles_open(struct handles *handles, uint32_t capacity);
yoke_handle handles_take(struct handles *handles, uint32_t kind); /* 0 if none is left */
yoke_handle handles_successor(yoke_handle handle);                /* the same index in its next generation */
void handles_give(struct handles *handles, yoke_handle handle);
void handles_close(struct handles *handles);

/* storage.c: zeroed state in the area, and space from the regions' heaps. */
int storage_open(void);
void storage_close(void);
int storage_take_state(uint32_t size, void **state); /* fails with YOKE_ERROR_LIMIT */
void storage_give_state(void *state);
int storage_take(uint32_t region, uint32_t size, uint32_t alignment, yoke_pointer *pointer);
void storage_give(yoke_pointer pointer);
json_t *storage_describe(void);

/* queue.c */
bool queues_open(void);
void queues_close(void);
int queues_answer(struct request *request);
void queues_delete_those_of(uint32_t member);
void queues_settle_puts_of(uint32_t member);
json_t *queues_describe(void);

/* queue_peers.c */
void queues_note_last_free(const struct yoke_wire_message *header, uint32_t departed);
void queues_report_departure(uint32_t member, bool died);
void queues_report_change(uint32_t core, bool up);

/* activity.c */
struct pulse activity_take_pulse(uint32_t core);
json_t *activity_describe_flows(void);
json_t *activity_describe_waits(void);
json_t *activity_describe_handshakes(void);

/* counters.c */
json_t *counters_describe(void);

/* holdings.c */
struct object;
void holdings_count_message(json_t *rows, const struct object *object,
                            const struct yoke_wire_message *header);
void holdings_count_held(json_t *rows, const struct object *object, uint32_t member);
void holdings_count_raw(json_t *rows, const struct object *object, uint32_t core); /* of any boot */
json_t *holdings_describe(void);

/* The header of a message, as memory has it now. The caller has checked that it lies in a region. */
struct yoke_wire_message *message_header_now(yoke_pointer pointer);

/* What a sweep does with each message. `departed` is the member that is being released, or NO_MEMBER. It
 * finishes a put that the member began, and returns true for a message that nobody will ever free: the caller
 * must then free it, or set directory.unfinished. Such a message is left held by the supervisor. */
bool message_is_abandoned(struct yoke_wire_message *header, yoke_pointer pointer, uint32_t departed);

/* objects.c: everything that is created, opened, counted and closed in the same way. */
struct object {
    yoke_handle handle;
    uint32_t serial;
    const struct kind *kind;
    char name[YOKE_NAME_MAX + 1];
    uint32_t creator; /* NO_MEMBER once it has closed the object or left */
    uint32_t opens[YOKE_WIRE_MEMBERS_MAX];
    uint32_t holds;  /* all opens, and object_hold() */
    uint32_t region; /* that a member has to see to open it; 0 unless create says otherwise */
    void *state;     /* in the area */
    uint32_t state_size;
    yoke_pointer storage; /* from storage_take(), given back with the object; or YOKE_NULL_POINTER */
    void *data;           /* the kind's own; free() goes with the object */
    uint32_t parameter_size;
    uint8_t parameters[YOKE_VALUE_MAX];
    LIST_ENTRY(object) entry;
    LIST_ENTRY(object) closed_entry;
};

/* All but `title` and `create` may be NULL. */
struct kind {
    const char *title; /* its array in the status */
    /* Checks the parameters and sets the object up. On failure `destroy` follows. */
    int (*create)(struct object *object, struct request *request);
    /* May refuse an open, or an adoption. */
    int (*open)(struct object *object, struct request *request);
    /* A member has closed the object for the last time, or has left with it open. */
    void (*close)(struct object *object, uint32_t member);
    int (*command)(struct object *object, struct request *request);
    /* A member has stopped for good, perhaps between any two stores; called whether it had the object open or
     * not. */
    void (*take_over)(struct object *object, uint32_t member);
    /* Shows each of its messages to message_is_abandoned(). */
    void (*sweep)(struct object *object, uint32_t departed);
    /* Whether an object that nobody has open must stay for now. */
    bool (*busy)(struct object *object);
    void (*destroy)(struct object *object);
    /* A sum of counts that only this member advances when it uses the object, for the watchdog. */
    uint32_t (*traffic)(struct object *object, uint32_t member);
    /* Shows each of its messages or frames to a holdings_count function. */
    void (*count_blocks)(struct object *object, json_t *rows);
    /* Adds to its row of the status. */
    void (*describe)(struct object *object, json_t *row);
};

extern const struct kind pool_kind;
extern const struct kind stream_kind;
extern const struct kind frame_pool_kind, frame_queue_kind, frame_end_kind;
extern const struct kind gate_kind;
extern const struct kind heap_kind;
extern const struct kind list_kind;
extern const struct kind inbox_kind;

bool objects_open(void);
void objects_close(void);
int objects_answer(struct request *request);
void objects_take_over(uint32_t member);
void objects_sweep(uint32_t departed);
void objects_close_those_of(uint32_t member);
void objects_reclaim(void);
void objects_describe(json_t *status);

/* The living object with this handle, or NULL. */
struct object *object_find(yoke_handle handle);

/* Goes through all objects: pass NULL for the first. */
struct object *object_next(struct object *object);

/* Makes an object on the directory's own account, held once. Set it up, then publish it or drop it. */
int object_make(enum yoke_kind kind, struct object **object);
int object_take_state(struct object *object, uint32_t size);
void object_publish(struct object *object);

/* Lets one object keep another alive. After the last drop or close it goes as soon as it is not busy. */
void object_hold(struct object *object);
void object_drop(struct object *object);

/* tracing.c */
int tracing_start(int *names, struct problem *problem);
void tracing_stop(void);
void tracing_note_object(const struct object *object);

/* timing.c */
bool timing_open(void);
void timing_close(void);

#endif
