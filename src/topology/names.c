/* The entries of farms and pipelines in the name table. */
#include <yoke/name.h>

#include "topology/item.h"

#define STAGE_PREFIX "yoke/stage/NN/"
#define STAGE_DIGITS (sizeof STAGE_PREFIX - sizeof "NN/")
_Static_assert(sizeof STAGE_PREFIX + YOKE_TOPOLOGY_NAME_MAX <= YOKE_NAME_MAX, "an entry's name fits");

int yoke_topology_keep_name(char kept[YOKE_TOPOLOGY_NAME_MAX + 1], const char *name)
{
    if (!name || !*name)
        return YOKE_ERROR_ARGUMENT;
    for (size_t length = 0; length <= YOKE_TOPOLOGY_NAME_MAX; length++) {
        kept[length] = name[length];
        if (!name[length])
            return YOKE_OK;
    }
    return YOKE_ERROR_TOO_BIG;
}

static int spell(char entry[YOKE_NAME_MAX + 1], const char *name, uint32_t stage)
{
    size_t length = 0;
    for (const char *prefix = stage == YOKE_TOPOLOGY_FARM ? "yoke/farm/" : STAGE_PREFIX; *prefix; prefix++)
        entry[length++] = *prefix;
    if (stage != YOKE_TOPOLOGY_FARM) {
        entry[STAGE_DIGITS] = (char)('0' + stage / 10);
        entry[STAGE_DIGITS + 1] = (char)('0' + stage % 10);
    }
    return yoke_topology_keep_name(entry + length, name);
}

int yoke_topology_publish(const char *name, uint32_t stage, const void *value, size_t size)
{
    char entry[YOKE_NAME_MAX + 1];
    int result = spell(entry, name, stage);
    return result < 0 ? result : yoke_name_add(entry, value, size);
}

int yoke_topology_find(const char *name, uint32_t stage, void *value, size_t size, yoke_time deadline)
{
    char entry[YOKE_NAME_MAX + 1];
    int result = spell(entry, name, stage);
    if (result == YOKE_OK)
        result = yoke_name_find(entry, value, size, deadline);
    if (result < 0)
        return result;
    return (size_t)result == size ? YOKE_OK : YOKE_ERROR_CORRUPT;
}

void yoke_topology_withdraw(const char *name, uint32_t stage)
{
    char entry[YOKE_NAME_MAX + 1];
    if (spell(entry, name, stage) == YOKE_OK)
        yoke_name_remove(entry);
}
