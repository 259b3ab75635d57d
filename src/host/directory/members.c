/* Members' numbers, and taking over from a member that has left. */
#include "host/directory/internal.h"

static uint32_t supervisor(void)
{
    return yoke_local.layout.cores;
}

bool member_is_firmware(uint32_t member)
{
    return member < supervisor() && directory.system->cores[member].target != TARGET_NATIVE;
}

bool member_is_of(uint32_t member, uint32_t core)
{
    return directory.members[member].present && directory.members[member].core == core;
}

bool member_sees(uint32_t member, uint32_t region)
{
    return directory.system->regions[region].cores >> directory.members[member].core & 1;
}

uint32_t member_regions(uint32_t member)
{
    uint32_t regions = 0;
    for (uint32_t region = 0; region < yoke_local.layout.regions; region++)
        regions |= (uint32_t)member_sees(member, region) << region;
    return regions;
}

bool region_has_firmware(uint32_t region)
{
    for (uint32_t core = 0; core < supervisor(); core++) {
        if (member_is_firmware(core) && member_sees(core, region))
            return true;
    }
    return false;
}

const char *member_core_name(uint32_t member)
{
    return member == NO_MEMBER ? "" : directory.system->cores[directory.members[member].core].name;
}

static void use_members_up_to(uint32_t member)
{
    if (member >= directory.members_used)
        directory.members_used = member + 1;
    yoke_store(&yoke_local.header->members_used, directory.members_used);
}

/* Its signals are only ever notified with a real fence, so its waiters need no heavy one. */
static void prepare(uint32_t member)
{
    struct yoke_wire_member *wire = yoke_member(member);
    yoke_poke(&wire->core, directory.members[member].core);
    yoke_poke(&wire->firmware, member_is_firmware(member));
    yoke_poke(&wire->hidden, member == supervisor() ? 0 : ~member_regions(member));
    yoke_poke(&wire->general.fenced, 1);
    yoke_poke(&wire->events.fenced, 1);
}

void members_open(void)
{
    for (uint32_t member = 0; member < yoke_local.layout.members; member++)
        directory.members[member].core = member < supervisor() ? member : NO_MEMBER;
    for (uint32_t member = 0; member <= supervisor(); member++)
        prepare(member);
    use_members_up_to(supervisor());
}

/* Prefers a number that the core has had, then a fresh one: events may still be pending under a used one. */
static uint32_t free_number(uint32_t core)
{
    const uint32_t preferences[] = {core, NO_MEMBER};
    for (size_t preference = 0; preference < 2; preference++) {
        for (uint32_t member = 0; member < yoke_local.layout.members; member++) {
            const struct member *entry = &directory.members[member];
            if (!entry->present && member != supervisor() && entry->core == preferences[preference])
                return member;
        }
    }
    for (uint32_t member = supervisor() + 1; member < yoke_local.layout.members; member++) {
        if (!directory.members[member].present)
            return member;
    }
    return NO_MEMBER;
}

static void drop_events_from(uint32_t sender)
{
    for (uint32_t listener = 0; listener < directory.members_used; listener++) {
        struct yoke_wire_events *pair = yoke_events_between(sender, listener);
        for (uint32_t id = 0; id < YOKE_EVENTS; id++)
            yoke_poke(&pair->sent[id].count, yoke_peek(&pair->taken[id]));
    }
}

static void show_listener_dead(uint32_t core, bool dead)
{
    uint32_t *deaths = &directory.cores[core].deaths;
    *deaths += *deaths % 2 != dead;
    yoke_store(&yoke_member(core)->deaths, *deaths);
}

int members_join(int core, int process, struct problem *problem)
{
    uint32_t member = free_number((uint32_t)core);
    if (member == NO_MEMBER || (member != (uint32_t)core && member_is_firmware((uint32_t)core)))
        return problem_set(problem, YOKE_ERROR_LIMIT,
                           "no room for another process on %s: the system takes %u members; raise "
                           "`limits: {members: N}` in the system file",
                           directory.system->cores[core].name, yoke_local.layout.members - 1);
    struct member *entry = &directory.members[member];
    struct yoke_wire_member *wire = yoke_member(member);
    if (entry->core != (uint32_t)core)
        drop_events_from(member);
    entry->present = true;
    entry->core = (uint32_t)core;
    entry->process = process;
    YOKE_CHECK(yoke_check_joined(entry->core));
    entry->detaches = false;
    show_listener_dead(entry->core, false);
    yoke_poke(&wire->watchdog, directory.system->cores[core].watchdog);
    entry->strays = yoke_peek(&wire->strays);
    yoke_poke(&wire->request.sequence, entry->answered);
    yoke_poke(&wire->answer.sequence, entry->answered);
    yoke_poke(&wire->generation, ++entry->generation);
    prepare(member);
    use_members_up_to(member);
    return (int)member;
}

static void release_events(uint32_t member, bool died)
{
    for (uint32_t sender = 0; sender <= supervisor(); sender++) {
        if (died && sender != supervisor() && yoke_peek(&yoke_member(member)->listens[sender]))
            show_listener_dead(directory.members[member].core, true);
        yoke_store(&yoke_member(member)->listens[sender], 0);
    }
    for (uint32_t listener = 0; listener < directory.members_used; listener++) {
        struct yoke_wire_events *pair = yoke_events_between(member, listener);
        for (uint32_t id = 0; id < YOKE_EVENTS; id++) {
            uint32_t count = yoke_peek(&pair->sent[id].count);
            if (count % 2)
                yoke_poke(&pair->sent[id].count, count - 1); /* undoes a send that was cut short */
        }
    }
}

static void withdraw_notices(uint32_t member)
{
    for (uint32_t core = 0; core < yoke_local.layout.cores; core++) {
        yoke_poke(&yoke_member(member)->shown[core].will, 0);
        for (uint32_t slot = 0; slot < YOKE_NOTICES; slot++)
            yoke_poke(&yoke_member(member)->shown[core].notices[slot], 0);
    }
}

static void withdraw_activity(uint32_t member)
{
    yoke_poke(&yoke_member(member)->attached, 0);
    for (uint32_t slot = 0; slot < YOKE_WIRE_WAITS; slot++)
        yoke_poke(&yoke_member(member)->waits[slot], 0);
    for (uint32_t word = 0; word < YOKE_WIRE_COUNTER_WORDS; word++)
        yoke_poke(&yoke_member(member)->counters[word], 0);
}

void members_release(uint32_t member, bool died)
{
    release_events(member, died);
    withdraw_activity(member);
    withdraw_notices(member);
    names_release(member);
    queues_delete_those_of(member);
    /* For puts that race with those deletions, and for a raid whose own heavy fence the member did not live
     * to run. */
    yoke_port_heavy_fence();
    objects_take_over(member);
    objects_sweep(member);
    queues_settle_puts_of(member);
    objects_close_those_of(member);
    queues_report_departure(member, died);

    /* It may have died between clearing a signal and ringing, so no signal can be relied on. */
    for (uint32_t other = 0; other < directory.members_used; other++) {
        if (directory.members[other].present && other != member)
            yoke_port_ring(other, UINT32_MAX);
    }
    yoke_port_ring(supervisor(), UINT32_MAX);
}

void members_post_for(uint32_t member, uint32_t core, uint32_t id, uint32_t payload)
{
    uint32_t listener = core;
    do {
        struct yoke_wire_events *pair = yoke_events_between(member, listener);
        uint32_t count = yoke_peek(&pair->sent[id].count) | 1;
        yoke_poke(&pair->sent[id].count, count);
        yoke_store(&pair->sent[id].payload, payload);
        yoke_store(&pair->sent[id].count, count + 1);
        yoke_signal_wake(&yoke_member(listener)->events, listener);
    } while ((listener = yoke_next_member(core, listener)));
}

uint64_t members_leave(uint32_t member)
{
    struct member *entry = &directory.members[member];
    if (!entry->present)
        return 0;
    entry->present = false;
    yoke_store(&yoke_member(member)->generation, ++entry->generation);
    *yoke_port_bell(member) = (struct yoke_wire_bell){0};
    YOKE_CHECK(yoke_check_left(member));

    /* Whoever gets the event should find the member's queues and buffers released already. */
    uint32_t wills[YOKE_CORES_MAX] = {0};
    for (uint32_t core = 0; core < yoke_local.layout.cores; core++)
        wills[core] = yoke_peek(&yoke_member(member)->shown[core].will);
    members_release(member, !entry->detaches);
    uint64_t halts = 0;
    for (uint32_t core = 0; core < yoke_local.layout.cores; core++) {
        halts |= (uint64_t)(wills[core] == YOKE_WIRE_WILL_HALT) << core;
        if ((wills[core] & (0x10000u - YOKE_EVENTS)) == YOKE_WIRE_WILL_POST)
            members_post_for(member, core, wills[core] % YOKE_EVENTS, wills[core] >> 16);
    }
    return halts;
}

void members_show_core(uint32_t core, bool up, yoke_core_state state)
{
    uint32_t *changes = &directory.cores[core].changes;
    yoke_poke(&yoke_core_at(core)->state, state);
    if (*changes % 2 == up)
        return;
    yoke_store(&yoke_core_at(core)->changes, ++*changes);
    queues_report_change(core, up);
    yoke_members_wake();
    for (uint32_t listener = 0; listener < yoke_local.layout.cores; listener++)
        members_post_for(supervisor(), listener, YOKE_WIRE_EVENT_LIFE, core);
}

json_t *members_describe(void)
{
    json_t *rows = json_array();
    for (uint32_t member = 0; member < directory.members_used; member++) {
        const struct member *entry = &directory.members[member];
        if (entry->present)
            json_array_append_new(rows, json_pack("{si ss si}", "member", (int)member, "core",
                                                  member_core_name(member), "process", entry->process));
    }
    return rows;
}
