/* The tables of a running system, from its status. */
#include <sys/param.h>

#include <yoke/core.h>

#include "cli/top_sample.h"
#include "memory/message.h"

struct traffic {
    json_int_t sent, received, waiting;
};

static json_int_t number(const json_t *row, const char *key)
{
    return json_integer_value(json_object_get(row, key));
}

static json_t *describe_queue(struct meter *meter, const json_t *queue, const json_t *flow,
                              struct traffic *cores)
{
    uint32_t handle = (uint32_t)number(flow, "handle");
    json_int_t puts = 0, depth = number(queue, "messages");
    const json_t *senders = json_object_get(flow, "senders");
    for (size_t index = 0; index < json_array_size(senders); index++) {
        const json_t *sender = json_array_get(senders, index);
        uint32_t rise = meter_rise(meter, (uint32_t)number(sender, "puts"), UINT32_MAX / YOKE_SEQUENCE_STEP,
                                   "puts %u %d", handle, (int)number(sender, "member"));
        cores[(size_t)number(sender, "core") % YOKE_CORES_MAX].sent += rise;
        puts += rise;
    }
    /* What was put and does not wait has been got. */
    json_int_t deeper = meter_rise(meter, (uint32_t)depth, UINT32_MAX, "deeper %u", handle);
    json_int_t shallower = meter_rise(meter, -(uint32_t)depth, UINT32_MAX, "shallower %u", handle);
    json_int_t gets = MAX(puts - deeper + shallower, 0);
    struct traffic *reader = &cores[(size_t)number(flow, "core") % YOKE_CORES_MAX];
    reader->received += gets;
    reader->waiting += depth;
    return json_pack("{sO sO sI so so}", "name", json_object_get(queue, "name"), "reader",
                     json_object_get(queue, "reader"), "depth", depth, "puts/s", meter_rate(meter, puts),
                     "gets/s", meter_rate(meter, gets));
}

static json_t *describe_core(struct meter *meter, const json_t *status, const json_t *core,
                             struct traffic traffic)
{
    json_t *name = json_object_get(core, "name");
    json_int_t busy = meter_process(meter, (pid_t)number(core, "process"));
    bool has_process = number(core, "process");
    const json_t *members = json_object_get(status, "members");
    for (size_t index = 0; index < json_array_size(members); index++) {
        const json_t *member = json_array_get(members, index);
        if (json_equal(json_object_get(member, "core"), name) && number(member, "process")) {
            busy += meter_process(meter, (pid_t)number(member, "process"));
            has_process = true;
        }
    }
    return json_pack("{sO sO sO so so so sI sI}", "name", name, "target", json_object_get(core, "target"),
                     "state", json_object_get(core, "state"), "load",
                     has_process ? meter_load(meter, busy) : json_null(), "sent/s",
                     meter_rate(meter, traffic.sent), "received/s", meter_rate(meter, traffic.received),
                     "waiting", traffic.waiting, "restarts", MAX(number(core, "boots") - 1, 0));
}

void top_describe_system(struct meter *meter, const json_t *status, json_t *tables)
{
    struct traffic traffic[YOKE_CORES_MAX] = {0};
    json_t *core_rows = json_array(), *queue_rows = json_array();
    const json_t *cores = json_object_get(status, "cores"), *queues = json_object_get(status, "queues");
    for (size_t index = 0; index < json_array_size(queues); index++)
        json_array_append_new(
            queue_rows, describe_queue(meter, json_array_get(queues, index),
                                       json_array_get(json_object_get(status, "flows"), index), traffic));
    for (size_t index = 0; index < json_array_size(cores) && index < YOKE_CORES_MAX; index++)
        json_array_append_new(core_rows,
                              describe_core(meter, status, json_array_get(cores, index), traffic[index]));
    json_object_set_new(tables, "cores", core_rows);
    json_object_set_new(tables, "queues", queue_rows);
    for (const char *const *title =
             (const char *[]){"pools", "frame_pools", "frame_queues", "streams", "inboxes", NULL};
         *title; title++)
        json_object_set(tables, *title, json_object_get(status, *title));
}
