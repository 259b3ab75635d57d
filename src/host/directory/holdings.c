/* Who has which blocks, for the status. */
#include <stdio.h>

#include "host/directory/internal.h"

/* Blocks that lie together are mostly alike, and finding a row costs twenty times as much as looking at one.
 */
static struct last_row {
    const struct object *object;
    const char *use;
    uint32_t core, boot;
    json_t *blocks;
} last;

/* Gives a row's count. `rows` is an object, so that blocks which are alike share a row. A `boot` of 0 is not
 * known. */
static json_t *find_row(json_t *rows, const struct object *object, const char *use, uint32_t core,
                        uint32_t boot)
{
    char key[64];
    snprintf(key, sizeof key, "%x %s %u %u", object->handle, use, core, boot);
    uint32_t changes = directory.cores[core].changes;
    bool ended = boot ? changes != 2 * boot - 1 : changes % 2 == 0;
    if (!json_object_get(rows, key))
        json_object_set_new(rows, key,
                            json_pack("{so ss ss so? so? si}", "from", json_text(object->name), "use", use,
                                      "core", directory.system->cores[core].name, "boot",
                                      boot ? json_integer(boot) : NULL, "ended",
                                      boot || ended ? json_boolean(ended) : NULL, "blocks", 0));
    return json_object_get(json_object_get(rows, key), "blocks");
}

static void count(json_t *rows, const struct object *object, const char *use, uint32_t core, uint32_t boot)
{
    if (core >= yoke_local.layout.cores)
        return;
    if (object != last.object || use != last.use || core != last.core || boot != last.boot)
        last = (struct last_row){object, use, core, boot, find_row(rows, object, use, core, boot)};
    json_integer_set(last.blocks, json_integer_value(last.blocks) + 1);
}

void holdings_count_raw(json_t *rows, const struct object *object, uint32_t core)
{
    count(rows, object, "raw", core, 0);
}

void holdings_count_held(json_t *rows, const struct object *object, uint32_t member)
{
    if (member >= directory.members_used || !directory.members[member].present)
        return;
    uint32_t core = directory.members[member].core;
    count(rows, object, "held", core, (directory.cores[core].changes + 1) / 2);
}

void holdings_count_message(json_t *rows, const struct object *object, const struct yoke_wire_message *header)
{
    uint32_t state = header->state;
    if (state == YOKE_MESSAGE_SHARED) {
        uint32_t sharer = header->sharer;
        count(rows, object, "raw", sharer % YOKE_CORES_MAX, (sharer / YOKE_CORES_MAX + 1) / 2);
    } else {
        holdings_count_held(rows, object, state - YOKE_MESSAGE_HELD);
    }
}

json_t *holdings_describe(void)
{
    json_t *by_key = json_object(), *rows = json_array(), *row;
    last = (struct last_row){0};
    for (struct object *object = object_next(NULL); object; object = object_next(object)) {
        if (object->kind->count_blocks)
            object->kind->count_blocks(object, by_key);
    }
    const char *key;
    json_object_foreach(by_key, key, row) json_array_append(rows, row);
    json_decref(by_key);
    return rows;
}
