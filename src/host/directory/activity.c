/* What members are doing, as far as shared memory shows: for the watchdog, and for the status. */
#include <stdio.h>

#include "host/directory/queue.h"
#include "ipc/lane.h"

static uint32_t queue_traffic(const struct queue *queue, uint32_t member)
{
    const struct yoke_wire_queue *wire = yoke_queue_at(yoke_handle_index(queue->handle));
    bool reads = queue->reader == member;
    uint32_t traffic = reads ? yoke_peek(&wire->listed) : 0;
    for (uint32_t sender = 0; sender < directory.members_used; sender++) {
        const struct yoke_wire_outlet *outlet = yoke_outlet(sender, queue->handle);
        if ((!reads && sender != member) || yoke_load(&outlet->queue) != queue->handle)
            continue;
        struct yoke_wire_lane *lane = yoke_lane(yoke_peek(&outlet->lane));
        if (reads)
            traffic += yoke_peek(&wire->inlets[sender].taken) + (lane ? yoke_peek(&lane->head) : 0);
        if (sender == member)
            traffic += yoke_peek(&outlet->count) + (lane ? yoke_lane_tail(lane) : 0);
    }
    return traffic;
}

/* Adds up the counts that a member advances anyway when it moves data. */
static uint32_t traffic_of(uint32_t member)
{
    uint32_t traffic = directory.members[member].answered;
    for (struct queue *queue = queue_next(NULL); queue; queue = queue_next(queue))
        traffic += queue_traffic(queue, member);
    for (uint32_t other = 0; other < directory.members_used; other++) {
        for (uint32_t id = 0; id < YOKE_EVENTS; id++)
            traffic += yoke_peek(&yoke_events_between(member, other)->sent[id].count) +
                       yoke_peek(&yoke_events_between(other, member)->taken[id]);
    }
    for (struct object *object = object_next(NULL); object; object = object_next(object)) {
        if (object->kind->traffic)
            traffic += object->kind->traffic(object, member);
    }
    return traffic;
}

struct pulse activity_take_pulse(uint32_t core)
{
    struct pulse pulse = {0};
    for (uint32_t member = 0; member < directory.members_used; member++) {
        struct yoke_wire_member *wire = yoke_member(member);
        if (!member_is_of(member, core))
            continue;
        if (yoke_peek(&wire->alive)) {
            pulse.alive = true;
            yoke_poke(&wire->alive, 0);
        }
        pulse.attached |= yoke_peek(&wire->attached) != 0;
        pulse.traffic += traffic_of(member);
    }
    return pulse;
}

json_t *activity_describe_flows(void)
{
    json_t *rows = json_array();
    for (struct queue *queue = queue_next(NULL); queue; queue = queue_next(queue)) {
        json_t *senders = json_array();
        for (uint32_t member = 0; member < directory.members_used; member++) {
            const struct yoke_wire_outlet *outlet = yoke_outlet(member, queue->handle);
            if (yoke_load(&outlet->queue) != queue->handle)
                continue;
            struct yoke_wire_lane *lane = yoke_lane(yoke_peek(&outlet->lane));
            uint32_t puts =
                yoke_peek(&outlet->count) / YOKE_SEQUENCE_STEP + (lane ? yoke_lane_tail(lane) : 0);
            json_array_append_new(senders,
                                  json_pack("{si si sI}", "member", (int)member, "core",
                                            (int)directory.members[member].core, "puts", (json_int_t)puts));
        }
        json_array_append_new(rows, json_pack("{sI si so}", "handle", (json_int_t)queue->handle, "core",
                                              (int)queue->core, "senders", senders));
    }
    return rows;
}

static json_t *wait_row(uint32_t member, const char *what, const char *name)
{
    return json_pack("{si ss ss so}", "member", (int)member, "core", member_core_name(member), "for", what,
                     "name", json_text(name));
}

static bool is_wait_within(uint32_t what, const volatile void *start, size_t size)
{
    size_t offset = (size_t)((const volatile char *)start - (const char *)yoke_area(0));
    return what >= YOKE_WAIT_PLACE && (size_t)(what - YOKE_WAIT_PLACE) * YOKE_WIRE_LINE - offset < size;
}

static const struct object *awaited_object(uint32_t what)
{
    for (struct object *object = object_next(NULL); object; object = object_next(object)) {
        if (object->handle == what ||
            (object->state && is_wait_within(what, object->state, object->state_size)))
            return object;
    }
    return NULL;
}

/* NULL if the word names nothing that exists. */
static json_t *describe_wait(uint32_t member, uint32_t what)
{
    const struct queue *queue = queue_find(what);
    const struct object *object = awaited_object(what);
    char name[YOKE_NAME_MAX + 1] = "";
    if (queue || object)
        return queue ? wait_row(member, "queues", queue->name)
                     : wait_row(member, object->kind->title, object->name);
    if (is_wait_within(what, &yoke_local.header->names_added, YOKE_WIRE_LINE)) {
        yoke_fetch(name, yoke_member(member)->request.name, YOKE_NAME_MAX);
        return wait_row(member, "names", name);
    }
    uint32_t event = what - YOKE_WAIT_EVENT;
    if (event / YOKE_EVENTS >= yoke_local.layout.cores)
        return NULL;
    snprintf(name, sizeof name, "%u of %s", event % YOKE_EVENTS,
             directory.system->cores[event / YOKE_EVENTS].name);
    return wait_row(member, "events", name);
}

json_t *activity_describe_handshakes(void)
{
    json_t *rows = json_array();
    for (uint32_t member = 0; member < directory.members_used; member++) {
        for (uint32_t peer = 0; directory.members[member].present && peer < yoke_local.layout.cores; peer++) {
            uint32_t notice =
                yoke_peek(&yoke_member(member)->shown[peer].notices[YOKE_WIRE_NOTICE_HANDSHAKE]);
            const char *stage = !(notice & YOKE_HANDSHAKE_JOINED)   ? "not attaching"
                                : notice & YOKE_HANDSHAKE_CONFIRMED ? "has seen the peer attach"
                                                                    : "waits for the peer to attach";
            if (notice && peer != directory.members[member].core)
                json_array_append_new(rows, json_pack("{si ss ss ss}", "member", (int)member, "core",
                                                      member_core_name(member), "peer",
                                                      directory.system->cores[peer].name, "stage", stage));
        }
    }
    return rows;
}

json_t *activity_describe_waits(void)
{
    json_t *rows = json_array();
    for (uint32_t member = 0; member < directory.members_used; member++) {
        for (uint32_t slot = 0; directory.members[member].present && slot < YOKE_WIRE_WAITS; slot++) {
            json_t *row = describe_wait(member, yoke_peek(&yoke_member(member)->waits[slot]));
            if (row)
                json_array_append_new(rows, row);
        }
    }
    return rows;
}
