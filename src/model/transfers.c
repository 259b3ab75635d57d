/* DMA as the checker sees it: an engine behind the cache, which owns its buffers until the program learns
 * that it has finished. */
#include <string.h>

#include "model/ordinary.h"

#define CLAIMS_MAX (1u << 20) /* untouched zero pages until they are used */

/* Rows of bytes that a transfer reads or writes. */
struct claim {
    uintptr_t start, extent; /* from the first byte to behind the last */
    size_t row, pitch;
    const void *transfer;
    uint16_t site;
    bool writes;
};

static struct claim *claims;

bool yoke_check_is_on(void)
{
    return yoke_model.shadow;
}

static bool overlaps(const struct claim *claim, uintptr_t address, size_t size)
{
    if (address >= claim->start + claim->extent || address + size <= claim->start)
        return false;
    if (address <= claim->start)
        return true;
    size_t into_row = (address - claim->start) % claim->pitch;
    return into_row < claim->row || into_row + size > claim->pitch;
}

void yoke_model_check_transfers(uintptr_t address, size_t size, bool writes, uintptr_t after)
{
    const struct claim *end = claims + __atomic_load_n(&yoke_model.transfers, __ATOMIC_ACQUIRE);
    for (const struct claim *claim = claims; claim < end; claim++) {
        if (!overlaps(claim, address, size) || !(writes || claim->writes) || !yoke_model_lock())
            continue;
        /* Again, since another thread may have been reusing the entry. */
        if (overlaps(claim, address, size) && (writes || claim->writes))
            yoke_model_report(REPORT_DMA_OWNS, yoke_model_site(after, false), claim->site,
                              (const void *)(address > claim->start ? address : claim->start));
        yoke_model_unlock();
    }
}

/* The engine will miss a source's dirty bytes, and a destination's dirty lines may land on what it writes. */
static void check_clean(const struct claim *claim, struct extent bytes)
{
    struct span *span = bytes.span;
    FOR_EACH_LINE (line, bytes) {
        if (!line_is_dirty(span, line))
            continue;
        struct extent part = claim->writes ? whole_line(span, line) : within_line(bytes, line);
        for (size_t at = part.start; at < part.end; at++) {
            if (span->stored[at] || span->view[at] != span->fetched[at]) {
                yoke_model_report(REPORT_UNWRITTEN_FOR_DMA, claim->site,
                                  span->stored[at] ? span->writers[at].site : SITE_UNKNOWN, span->view + at);
                return;
            }
        }
    }
}

static struct claim *free_claim(void)
{
    if (!claims)
        claims = yoke_model_map_zeros(NULL, CLAIMS_MAX * sizeof *claims);
    uint32_t index = yoke_model.transfers;
    return index < CLAIMS_MAX ? &claims[index] : NULL;
}

void yoke_check_dma_claims(const void *transfer, const void *address, size_t row, size_t rows, size_t pitch,
                           bool writes)
{
    if (!yoke_model.shadow || !row || !rows || !yoke_model_lock())
        return;
    struct claim claim = {.start = (uintptr_t)address,
                          .extent = (rows - 1) * pitch + row,
                          .row = row,
                          .pitch = pitch ? pitch : row,
                          .transfer = transfer,
                          .site = yoke_model_caller(),
                          .writes = writes};
    for (size_t index = 0; index < rows; index++) {
        const char *first = (const char *)address + index * pitch;
        struct extent bytes = extent_of(first, row);
        if (bytes.span && bytes.span->cached)
            check_clean(&claim, bytes);
        else if (yoke_ordinary_has(first))
            yoke_ordinary_claim(first, row, writes, claim.site);
    }
    struct claim *entry = free_claim();
    if (entry) {
        *entry = claim;
        __atomic_store_n(&yoke_model.transfers, yoke_model.transfers + 1, __ATOMIC_RELEASE);
    }
    yoke_model_unlock();
}

void yoke_check_dma_releases(const void *transfer)
{
    if (!yoke_model.transfers || !yoke_model_lock())
        return;
    uint32_t kept = 0;
    for (uint32_t index = 0; index < yoke_model.transfers; index++) {
        if (claims[index].transfer != transfer)
            claims[kept++] = claims[index];
    }
    __atomic_store_n(&yoke_model.transfers, kept, __ATOMIC_RELEASE);
    yoke_model_unlock();
}

static uint16_t site_of_writer(const void *address, size_t size)
{
    for (uint32_t index = 0; index < yoke_model.transfers; index++) {
        if (claims[index].writes && overlaps(&claims[index], (uintptr_t)address, size))
            return claims[index].site;
    }
    return SITE_UNKNOWN;
}

void yoke_check_dma_copies(void *to, const void *from, size_t size)
{
    if (yoke_ordinary_has(to) && yoke_model_lock()) {
        yoke_ordinary_deliver(to, yoke_check_behind(from), size, site_of_writer(to, size));
        yoke_model_unlock();
    }
    memmove(yoke_check_behind(to), yoke_check_behind(from), size);
    struct extent bytes = extent_of(to, size);
    if (!bytes.span || !bytes.span->cached || !yoke_model_lock())
        return;
    union shadow_mark writer = {.site = site_of_writer(to, size)};
    for (size_t at = bytes.start; at < bytes.end; at++)
        bytes.span->writers[at] = writer;
    FOR_EACH_LINE (line, bytes) {
        bytes.span->lines[line].written = true;
        if (bytes.span->states[line] == LINE_ABSENT && !line_is_dirty(bytes.span, line))
            yoke_cache_drop(bytes.span, line); /* for loads that no hook announces */
    }
    yoke_model_unlock();
}
