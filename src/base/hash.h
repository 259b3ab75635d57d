/* FNV-1a, a byte at a time, so that one pass gives the hash of every prefix. */
#ifndef YOKE_BASE_HASH_H
#define YOKE_BASE_HASH_H

#include <stdint.h>

#define YOKE_HASH_START 2166136261u

static inline uint32_t yoke_hash_byte(uint32_t hash, uint8_t byte)
{
    return (hash ^ byte) * 16777619u;
}

static inline uint32_t yoke_hash_text(const char *text)
{
    uint32_t hash = YOKE_HASH_START;
    while (*text)
        hash = yoke_hash_byte(hash, (uint8_t)*text++);
    return hash;
}

#endif
