/* The calls on watches. */
#include "counters/unit.h"

static struct yoke_probe *const probe = &yoke_counter_probe;

static bool is_valid(const yoke_watch_config *config)
{
    return config->kinds >= YOKE_WATCH_READ && config->kinds <= YOKE_WATCH_EXECUTE && config->address &&
           config->size <= UINTPTR_MAX - config->address && (unsigned)config->source <= YOKE_MODELLED_ONLY;
}

static void aim_model(struct probe_watch *watch, const yoke_watch_config *config)
{
    uint64_t end = (uint64_t)config->address + config->size;
    watch->address =
        config->kinds == YOKE_WATCH_EXECUTE ? yoke_counters_code_address(config->address) : config->address;
    watch->size = config->size > 1 && end > watch->address ? end - watch->address : 1;
    watch->kinds = (uint8_t)config->kinds;
}

static int set(unsigned channel, const yoke_watch_config *config)
{
    struct watch *watch = &yoke_counters.watches[channel];
    if (!is_valid(config))
        return YOKE_ERROR_ARGUMENT;
    int source = YOKE_ERROR_UNSUPPORTED;
    if (config->callback)
        yoke_counters_expect_interrupts();
    if (config->source != YOKE_MEASURED_ONLY && yoke_counters_start_model()) {
        source = YOKE_SOURCE_MODEL;
        aim_model(&probe->watches[channel], config);
        probe->watching |= 1u << channel;
    } else if (config->source != YOKE_MODELLED_ONLY) {
        source = yoke_meter_open_watch(&watch->meter, config);
    }
    if (source < 0)
        return source;
    watch->source = (yoke_counter_source)source;
    watch->pc = config->kinds == YOKE_WATCH_EXECUTE ? config->address : 0;
    watch->callback = (struct callback){config->callback, config->context, 0};
    probe->watches[channel].takes_snapshot = config->takes_snapshot;
    probe->watches[channel].interrupts = config->callback != NULL;
    return source;
}

int yoke_watch_set(unsigned channel, const yoke_watch_config *config)
{
    if (channel >= YOKE_WATCHES)
        return YOKE_ERROR_ARGUMENT;
    yoke_counters_enter();
    yoke_meter_close(&yoke_counters.watches[channel].meter);
    yoke_counters.watches[channel] = (struct watch){0};
    probe->watches[channel] = (struct probe_watch){0};
    probe->watching &= ~(1u << channel);
    return yoke_counters_leave_with(config ? set(channel, config) : YOKE_OK);
}

int yoke_watch_hits(unsigned channel, uint64_t *hits)
{
    if (channel >= YOKE_WATCHES || !hits)
        return YOKE_ERROR_ARGUMENT;
    yoke_counters_enter();
    yoke_counter_source source = yoke_counters.watches[channel].source;
    if (source)
        *hits = probe->watches[channel].alarm.times;
    return yoke_counters_leave_with(source ? (int)source : YOKE_ERROR_STATE);
}
