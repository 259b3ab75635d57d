/* The shape of one core's modelled caches, and the text in which the supervisor hands it to that core. */
#ifndef YOKE_MODEL_PROFILE_GEOMETRY_H
#define YOKE_MODEL_PROFILE_GEOMETRY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define GEOMETRY_VARIABLE "YOKE_CACHES"

enum {
    CACHE_LINE_MIN = 16,
    CACHE_LINE_MAX = 4096,
    CACHE_WAYS_MAX = 1024,
    CACHE_SIZE_MAX = 256 << 20
};

enum cache_id {
    CACHE_DATA,
    CACHE_INSTRUCTION,
    CACHE_L2, /* behind both */
    CACHES
};

struct cache_shape {
    uint32_t size; /* 0 for an L2 that the core does not have */
    uint32_t ways;
    uint32_t line;
    bool prefetch; /* a miss, and the first use of a prefetched line, fetch the next line */
};

struct geometry {
    struct cache_shape caches[CACHES];
};

static inline struct geometry geometry_default(void)
{
    return (struct geometry){{{32 << 10, 4, 64, false}, {32 << 10, 4, 64, true}, {512 << 10, 8, 64, false}}};
}

static inline const char *cache_name(enum cache_id cache)
{
    return cache == CACHE_DATA ? "data" : cache == CACHE_INSTRUCTION ? "instruction" : "l2";
}

static inline bool is_power_of_two(uint32_t number)
{
    return number && !(number & (number - 1));
}

static inline bool cache_shape_is_valid(const struct cache_shape *shape)
{
    return is_power_of_two(shape->line) && shape->line >= CACHE_LINE_MIN && shape->line <= CACHE_LINE_MAX &&
           shape->ways >= 1 && shape->ways <= CACHE_WAYS_MAX && shape->size <= CACHE_SIZE_MAX &&
           shape->size % (shape->ways * shape->line) == 0 &&
           is_power_of_two(shape->size / (shape->ways * shape->line));
}

/* Numbers that each end with a colon: nothing that QEMU's options would take apart. */
struct geometry_text {
    char text[CACHES * 40];
};

static inline struct geometry_text geometry_write(const struct geometry *geometry)
{
    struct geometry_text result;
    size_t length = 0;
    for (const struct cache_shape *shape = geometry->caches; shape < geometry->caches + CACHES; shape++)
        length += (size_t)snprintf(result.text + length, sizeof result.text - length,
                                   "%u:%u:%u:%d:", shape->size, shape->ways, shape->line, shape->prefetch);
    return result;
}

static inline bool geometry_read(const char *text, struct geometry *geometry)
{
    for (int cache = 0; cache < CACHES; cache++) {
        uint32_t numbers[4];
        for (int index = 0; index < 4; index++) {
            char *end;
            numbers[index] = (uint32_t)strtoul(text, &end, 10);
            if (*end != ':')
                return false;
            text = end + 1;
        }
        geometry->caches[cache] = (struct cache_shape){numbers[0], numbers[1], numbers[2], numbers[3]};
        if (!cache_shape_is_valid(&geometry->caches[cache]) && (cache != CACHE_L2 || numbers[0]))
            return false;
    }
    return !*text;
}

#endif
