/* Two things are not as on the chip, and neither may lead to a report. Variables have other neighbours here,
 * so only a buffer's own bytes are judged. And no hook tells when a frame or a block ends, so a dirty byte
 * outside the static data may be a leftover that nobody wants.
 *
 * No lock is needed: each note stands alone, and two threads that race for one also race for its byte. */
#include "model/ordinary.h"

#include <sys/mman.h>

#include "port/memory_table.h"

#define WHOLE_CACHE ((size_t)1 << 30) /* upkeep for this many bytes or more is taken to mean all */
#define STACK_BYTES ((size_t)8 << 20)

extern const char __executable_start[], _end[]; /* from the linker */

static struct chunk *all_chunks;
static uint32_t line_size;
static bool started_afresh; /* the whole cache was invalidated at some time */

/* Bytes within one chunk. */
struct piece {
    struct chunk *chunk;
    size_t start, end;
};

void yoke_ordinary_open(uint32_t line)
{
    line_size = line;
    yoke_model.chunks = yoke_model_map_zeros(NULL, sizeof(void *) << (ORDINARY_ADDRESS_BITS - CHUNK_SHIFT));
}

bool yoke_ordinary_has(const volatile void *address)
{
    if (!yoke_model.chunks || span_at((uintptr_t)address, true))
        return false;
    for (uint32_t index = 0; index < yoke_memory_table.count; index++) {
        const yoke_memory *memory = &yoke_memory_table.memories[index];
        if ((uintptr_t)address - (uintptr_t)memory->start < (size_t)(memory->end - memory->start))
            return false;
    }
    return true;
}

static struct chunk *add_chunk(struct chunk **entry, uintptr_t base)
{
    struct chunk *chunk = yoke_model_map_zeros(NULL, sizeof *chunk), *other = NULL;
    chunk->base = base;
    if (!__atomic_compare_exchange_n(entry, &other, chunk, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        munmap(chunk, sizeof *chunk);
        return other;
    }
    while (!__atomic_compare_exchange_n(&all_chunks, &chunk->next, chunk, true, __ATOMIC_RELEASE,
                                        __ATOMIC_RELAXED))
        continue;
    return chunk;
}

/* The first piece of the bytes from `address` up to `end`; without a chunk if there are none. */
YOKE_HOT struct piece piece_of(uintptr_t address, uintptr_t end)
{
    if (address >= end || (uint64_t)address >> ORDINARY_ADDRESS_BITS)
        return (struct piece){0};
    struct chunk **entry = &yoke_model.chunks[address >> CHUNK_SHIFT];
    struct chunk *chunk = __atomic_load_n(entry, __ATOMIC_ACQUIRE);
    uintptr_t base = address - address % CHUNK_BYTES;
    struct piece piece = {chunk ? chunk : add_chunk(entry, base), address - base,
                          end - base < CHUNK_BYTES ? end - base : CHUNK_BYTES};
    for (size_t page = piece.start >> PAGE_SHIFT; page << PAGE_SHIFT < piece.end; page++) {
        if (!piece.chunk->used[page])
            piece.chunk->used[page] = true;
    }
    return piece;
}

#define FOR_EACH_PIECE(piece, first, behind)                          \
    for (struct piece piece = piece_of(first, behind); (piece).chunk; \
         (piece) = piece_of((piece).chunk->base + (piece).end, behind))

static const uint8_t *byte_at(struct piece piece, size_t at)
{
    return (const uint8_t *)(piece.chunk->base + at);
}

/* A stale byte that no longer has DMA's value was stored to by code without hooks, or by the library. */
static void load(struct piece piece, uintptr_t after)
{
    struct chunk *chunk = piece.chunk;
    size_t stale = piece.end;
    bool replaced = false;
    for (size_t at = piece.start; at < piece.end; at++) {
        if (chunk->states[at] == BYTE_STALE) {
            stale = stale < at ? stale : at;
            replaced |= chunk->delivered[at] != *byte_at(piece, at);
        } else if (!(chunk->states[at] & BYTE_HELD)) {
            chunk->states[at] = BYTE_HELD;
        }
    }
    if (stale < piece.end && !replaced)
        yoke_model_report(REPORT_STALE, yoke_model_site(after, false), chunk->sites[stale],
                          byte_at(piece, stale));
}

void yoke_ordinary_access(uintptr_t address, size_t size, bool writes, uintptr_t after)
{
    uint16_t site = writes ? yoke_model_site(after, false) : SITE_UNKNOWN;
    FOR_EACH_PIECE(piece, address, address + size)
    {
        if (!writes)
            load(piece, after);
        for (size_t at = piece.start; writes && at < piece.end; at++) {
            piece.chunk->sites[at] = site;
            piece.chunk->states[at] = BYTE_HELD | BYTE_DIRTY;
        }
    }
}

/* Reports the first of the bytes that has all these flags. */
static void check_none(uintptr_t address, size_t size, uint8_t flags, enum report_kind kind, uint16_t site)
{
    FOR_EACH_PIECE(piece, address, address + size)
    {
        for (size_t at = piece.start; at < piece.end; at++) {
            if ((piece.chunk->states[at] & flags) == flags) {
                yoke_model_report(kind, site, piece.chunk->sites[at], byte_at(piece, at));
                return;
            }
        }
    }
}

static bool is_static(uintptr_t address)
{
    return address >= (uintptr_t)__executable_start && address < (uintptr_t)_end;
}

static bool may_be_on_stack(uintptr_t address)
{
    return address - (uintptr_t)__builtin_frame_address(0) < STACK_BYTES;
}

/* The engine misses a source's dirty bytes, and a destination's may land on what it writes. That holds for a
 * block's leftovers too, but on a stack they are everywhere. */
void yoke_ordinary_claim(const void *address, size_t size, bool writes, uint16_t site)
{
    if (!writes)
        check_none((uintptr_t)address, size, BYTE_DIRTY, REPORT_UNWRITTEN_FOR_DMA, site);
    else if (!may_be_on_stack((uintptr_t)address))
        check_none((uintptr_t)address, size, BYTE_HELD | BYTE_DIRTY, REPORT_UNWRITTEN_FOR_DMA, site);
}

static bool is_absent(struct piece piece, size_t at)
{
    uint8_t state = piece.chunk->states[at];
    if (state || started_afresh)
        return !state || state & BYTE_ABSENT;
    /* The call may have come through a 32-bit address before this chunk was there. */
    const struct chunk *low = yoke_model.chunks[(uint32_t)piece.chunk->base >> CHUNK_SHIFT];
    return low && low->states[at] & BYTE_ABSENT;
}

/* For bytes within one line, which the cache holds if it holds any of them. */
static void deliver(struct piece part, const uint8_t *from, uint16_t site)
{
    struct chunk *chunk = part.chunk;
    bool absent = true;
    for (size_t at = part.start; at < part.end; at++)
        absent &= is_absent(part, at);
    for (size_t at = part.start; at < part.end; at++, from++) {
        if (absent) {
            chunk->states[at] = BYTE_ABSENT;
        } else if (*from != *byte_at(part, at)) {
            chunk->sites[at] = site;
            chunk->delivered[at] = *from;
            chunk->states[at] = BYTE_STALE;
        } else if (chunk->states[at] != BYTE_STALE) {
            chunk->states[at] = BYTE_HELD;
        }
    }
}

void yoke_ordinary_deliver(const void *to, const void *from, size_t size, uint16_t site)
{
    FOR_EACH_PIECE(piece, (uintptr_t)to, (uintptr_t)to + size)
    {
        for (struct piece part = piece; part.start < piece.end; part.start = part.end) {
            size_t next_line = (part.start | (line_size - 1)) + 1;
            part.end = next_line < piece.end ? next_line : piece.end;
            deliver(part, (const uint8_t *)from + (part.chunk->base + part.start - (uintptr_t)to), site);
        }
    }
}

enum upkeep {
    WRITE_BACK,
    INVALIDATE,
    INVALIDATE_CLEAN /* for neighbours */
};

/* Stores only what changes, which keeps the notes of unused memory small. */
static void keep_up_piece(struct piece piece, enum upkeep upkeep)
{
    uint8_t *states = piece.chunk->states;
    for (size_t at = piece.start; at < piece.end; at++) {
        uint8_t dirty = states[at] & BYTE_DIRTY;
        if (upkeep == WRITE_BACK && dirty)
            states[at] &= (uint8_t)~BYTE_DIRTY;
        else if (upkeep == INVALIDATE || (upkeep == INVALIDATE_CLEAN && !dirty))
            states[at] = BYTE_ABSENT | dirty;
    }
}

static void keep_up_bytes(uintptr_t first, uintptr_t behind, enum upkeep upkeep)
{
    FOR_EACH_PIECE(piece, first, behind)
    keep_up_piece(piece, upkeep);
}

static void keep_up_lines(uintptr_t address, size_t size, enum upkeep upkeep)
{
    uintptr_t first = address - address % line_size, behind = ((address + size - 1) | (line_size - 1)) + 1;
    keep_up_bytes(first, behind, upkeep == WRITE_BACK ? WRITE_BACK : INVALIDATE_CLEAN);
    if (upkeep == INVALIDATE)
        keep_up_bytes(address, address + size, INVALIDATE);
}

static void keep_up_all(enum upkeep upkeep)
{
    started_afresh |= upkeep != WRITE_BACK;
    for (struct chunk *chunk = __atomic_load_n(&all_chunks, __ATOMIC_ACQUIRE); chunk; chunk = chunk->next) {
        for (size_t page = 0; page < CHUNK_BYTES >> PAGE_SHIFT; page++) {
            if (chunk->used[page])
                keep_up_piece((struct piece){chunk, page << PAGE_SHIFT, (page + 1) << PAGE_SHIFT}, upkeep);
        }
    }
}

void yoke_ordinary_refresh(const volatile void *address, size_t size)
{
    keep_up_lines((uintptr_t)address, size, WRITE_BACK);
    keep_up_lines((uintptr_t)address, size, INVALIDATE);
}

/* The vendors' programs pass addresses as 32 bits, which cuts those of the first stack and of large blocks.
 * So a low address also stands for each that it may have been cut from. */
static void keep_up_uncut(uintptr_t address, size_t size, enum upkeep upkeep)
{
    for (const struct chunk *chunk = __atomic_load_n(&all_chunks, __ATOMIC_ACQUIRE); chunk;
         chunk = chunk->next) {
        /* The bytes may begin in the chunk before. */
        uint32_t offset = (uint32_t)(address - chunk->base), before = (uint32_t)(chunk->base - address);
        if (chunk->base > UINT32_MAX && (offset < CHUNK_BYTES || before < size))
            keep_up_lines(offset < CHUNK_BYTES ? chunk->base + offset : chunk->base - before, size, upkeep);
    }
}

void yoke_check_ordinary_upkeep(const void *address, size_t size, bool invalidates)
{
    enum upkeep upkeep = invalidates ? INVALIDATE : WRITE_BACK;
    uintptr_t first = (uintptr_t)address;
    if (!yoke_model.chunks)
        return;
    if (size >= WHOLE_CACHE) {
        keep_up_all(upkeep);
        return;
    }
    if (invalidates && is_static(first) && !may_be_on_stack(first))
        check_none(first, size, BYTE_HELD | BYTE_DIRTY, REPORT_DROPPED, yoke_model_caller());
    keep_up_lines(first, size, upkeep);
    if (first <= UINT32_MAX)
        keep_up_uncut(first, size, upkeep);
}
