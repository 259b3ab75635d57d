#include "host/system_caches.h"

#include <string.h>

#define SHAPE(field) .offset = offsetof(struct cache_shape, field)
static const struct key shape_keys[KEYS_MAX] = {
    {"size", value_size, SHAPE(size), .least = CACHE_LINE_MIN, .most = CACHE_SIZE_MAX},
    {"ways", value_number, SHAPE(ways), .least = 1, .most = CACHE_WAYS_MAX},
    {"line", value_size, SHAPE(line), .least = CACHE_LINE_MIN, .most = CACHE_LINE_MAX},
    {"prefetch", value_boolean, SHAPE(prefetch)},
};

static bool read_shape(const struct value *value)
{
    const struct cache_shape *shape = value->field;
    if (!value_mapping(value, shape_keys, "a cache"))
        return false;
    if (!is_power_of_two(shape->line))
        return VALUE_FAIL(value, "'line' cannot be %u; give a power of two, such as 32, 64 or 128",
                          shape->line);
    if (cache_shape_is_valid(shape))
        return true;
    uint32_t size = shape->ways * shape->line;
    while (2 * size <= shape->size)
        size *= 2;
    return VALUE_FAIL(value,
                      "the %s cache cannot have %u bytes in %u ways of %u-byte lines; its size is ways times "
                      "line times a power of two, such as %u",
                      value->key->name, shape->size, shape->ways, shape->line, size);
}

static bool read_l2(const struct value *value)
{
    if (value->node->type != YAML_SCALAR_NODE)
        return read_shape(value);
    if (strcmp(node_text(value->node), "none") != 0)
        return VALUE_FAIL(value, "'l2' cannot be '%.64s'; write none, or {size: 512K, ways: 8, line: 64}",
                          node_text(value->node));
    *(struct cache_shape *)value->field = (struct cache_shape){0};
    return true;
}

#define CACHE(id) .offset = offsetof(struct geometry, caches[id])
static const struct key cache_keys[KEYS_MAX] = {
    {"data", read_shape, CACHE(CACHE_DATA)},
    {"instruction", read_shape, CACHE(CACHE_INSTRUCTION)},
    {"l2", read_l2, CACHE(CACHE_L2)},
};

bool system_caches_read(const struct value *value)
{
    return value_mapping(value, cache_keys, "'caches'");
}
