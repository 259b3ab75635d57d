/* The members' counters, for the status. */
#include <stdio.h>
#include <string.h>

#include "counters/status_wire.h"
#include "host/directory/internal.h"

static const char *const cause_texts[COUNTER_CAUSES] = {
    [CAUSE_NOT_ENABLED] = "not enabled",
    [CAUSE_TASK_MISMATCH] = "task ID mismatch",
    [CAUSE_NO_START] = "start event never came",
    [CAUSE_WRONG_EVENT] = "wrong event: no such code",
    [CAUSE_NO_SOURCE] = "no source has the event: build with --instrument",
    [CAUSE_EXPIRED] = "one-shot expired",
    [CAUSE_EVENT_ABSENT] = "event absent in the region",
    [CAUSE_STOPPED_BY_ANOTHER] = "stopped by another source",
    [CAUSE_NOT_ROUTED] = "interrupt not routed",
    [CAUSE_NO_HANDLER] = "EPIC not set up",
    [CAUSE_THRESHOLD_NOT_REACHED] = "threshold never reached",
    [CAUSE_FLAG_NOT_CLEARED] = "flag cleared too late",
    [CAUSE_WRAPPED] = "unhandled wrap",
    [CAUSE_ACCUMULATED] = "regions accumulated",
    [CAUSE_READ_WHILE_RUNNING] = "read while running",
};

/* Has room for all causes at once. */
struct phrase {
    char text[512];
};

static void append(struct phrase *phrase, const char *part)
{
    size_t length = strlen(phrase->text);
    snprintf(phrase->text + length, sizeof phrase->text - length, "%s%s", length ? "; " : "", part);
}

static json_t *describe_state(unsigned state)
{
    if (state < COUNTER_STOPPED)
        return json_string(state == COUNTER_IDLE       ? "idle"
                           : state == COUNTER_COUNTING ? "counting"
                                                       : "frozen");
    unsigned trigger = state - COUNTER_STOPPED;
    if (trigger < YOKE_WATCHES)
        return json_sprintf("stopped by watch %u", trigger);
    return json_string(trigger == YOKE_WATCHES ? "stopped by the mark" : "stopped");
}

static json_t *describe(uint32_t member, const struct counter_row *row)
{
    char name[YOKE_COUNTER_NAME_MAX + 1] = "";
    memcpy(name, row->name, sizeof row->name);
    struct phrase events = {0}, sources = {0}, causes = {0};
    for (unsigned index = 0; index < YOKE_COUNTER_EVENTS; index++) {
        if (!row->figures[index])
            continue;
        append(&events, yoke_counter_event_text(row->figures[index] / FIGURE_SOURCES));
        append(&sources, yoke_counter_source_text(row->figures[index] % FIGURE_SOURCES));
    }
    for (unsigned cause = 0; cause < COUNTER_CAUSES; cause++) {
        if (row->causes >> cause & 1)
            append(&causes, cause_texts[cause]);
    }
    return json_pack("{si ss so ss ss so ss?}", "member", (int)member, "core", member_core_name(member),
                     "name", json_text(name), "events", events.text, "sources", sources.text, "state",
                     describe_state(row->state), "cause", *causes.text ? causes.text : NULL);
}

json_t *counters_describe(void)
{
    json_t *rows = json_array();
    for (uint32_t member = 0; member < directory.members_used; member++) {
        union counter_rows shown;
        if (!directory.members[member].present)
            continue;
        for (unsigned word = 0; word < YOKE_WIRE_COUNTER_WORDS; word++)
            shown.words[word] = yoke_peek(&yoke_member(member)->counters[word]);
        for (unsigned index = 0; index < COUNTER_ROWS; index++) {
            if (shown.rows[index].state != COUNTER_UNUSED)
                json_array_append_new(rows, describe(member, &shown.rows[index]));
        }
    }
    return rows;
}
