/* The layout for people: a table and a drawing of each memory's pieces, with what the programs use of them.
 */
#include <inttypes.h>
#include <stdlib.h>

#include "host/image.h"
#include "host/map/write.h"
#include "host/markup.h"

enum piece_kind {
    PIECE_SLICE,
    PIECE_RESERVED,
    PIECE_REGION,
    PIECE_UNASSIGNED
};
static const char *const kind_names[] = {"slice", "reserved", "region", "unassigned"};

struct piece {
    enum piece_kind kind;
    const char *name;
    uint32_t offset, size;
    int64_t used; /* negative if it is not known */
};

struct pieces {
    int count;
    struct piece list[2 * (MEMORY_SLICES_MAX + YOKE_REGIONS_MAX) + 1];
};

/* Our own linker scripts mark a slice's use with symbols, wherever an emulated core has it. */
static int64_t use_of(const struct image *image, const struct system_memory *memory,
                      const struct memory_slice *slice, int core)
{
    char name[2 * MEMORY_NAME_BYTES];
    uint64_t start, end;
    snprintf(name, sizeof name, "_memmap_seg_%s_start", slice->segment);
    bool marked = image_symbol(image, name, &start);
    snprintf(name, sizeof name, "_memmap_seg_%s_end", slice->segment);
    if (marked && image_symbol(image, name, &end) && end >= start)
        return (int64_t)(slice->skip + end - start);
    if (!image->foreign)
        return -1;
    start = (uint64_t)memory->addresses[core] + slice->offset;
    end = start;
    for (const struct image_segment *segment = image->segments;
         segment < image->segments + image->segment_count; segment++) {
        if (segment->load_address - start < slice->usable &&
            segment->load_address + segment->memory_size > end)
            end = segment->load_address + segment->memory_size;
    }
    return (int64_t)(end - start);
}

void map_measure_programs(const struct system *system, map_usage used)
{
    for (int core = 0; core < system->core_count; core++) {
        struct problem unbuilt;
        const char *program = system->cores[core].program;
        struct image *image = program ? image_open(program, &unbuilt) : NULL;
        for (int index = 0; index < system->map->count; index++) {
            const struct system_memory *memory = &system->map->memories[index];
            const struct memory_slice *slice = memory_slice_of(memory, core);
            used[index][core] = image && slice ? use_of(image, memory, slice, core) : -1;
        }
        image_close(image);
    }
}

static int by_offset(const void *left, const void *right)
{
    const struct piece *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void cut_into_pieces(const struct system *system, int index, map_usage used, struct pieces *pieces)
{
    const struct system_memory *memory = &system->map->memories[index];
    pieces->count = 0;
    for (const struct memory_slice *slice = memory->slices; slice < memory->slices + memory->slice_count;
         slice++) {
        struct piece piece = {slice->is_owned ? PIECE_SLICE : PIECE_RESERVED, slice->name, slice->offset,
                              slice->usable, -1};
        for (int core = 0; core < system->core_count; core++) {
            if (slice->cores >> core & 1 && used[index][core] > piece.used)
                piece.used = used[index][core]; /* in a local memory, the fullest */
        }
        if (piece.size)
            pieces->list[pieces->count++] = piece;
    }
    for (const struct system_region *region = system->regions;
         region < system->regions + system->region_count; region++) {
        if (region->memory == memory)
            pieces->list[pieces->count++] =
                (struct piece){PIECE_REGION, region->name, region->offset, region->size, -1};
    }
    qsort(pieces->list, (size_t)pieces->count, sizeof *pieces->list, by_offset);
    uint32_t reached = 0;
    for (int next = 0, assigned = pieces->count; next <= assigned; next++) {
        uint32_t start = next < assigned ? pieces->list[next].offset : memory->size;
        if (start > reached)
            pieces->list[pieces->count++] =
                (struct piece){PIECE_UNASSIGNED, "", reached, start - reached, -1};
        if (next < assigned && start + pieces->list[next].size > reached)
            reached = start + pieces->list[next].size;
    }
    qsort(pieces->list, (size_t)pieces->count, sizeof *pieces->list, by_offset);
}

void map_write_listing(FILE *out, const struct system *system, map_usage used)
{
    for (int index = 0; index < system->map->count; index++) {
        const struct system_memory *memory = &system->map->memories[index];
        struct pieces pieces;
        cut_into_pieces(system, index, used, &pieces);
        fprintf(out, "%s%s: 0x%X bytes at 0x%08X, %s%s\n", index ? "\n" : "", memory->name, memory->size,
                memory->address, memory->cached ? "cached" : "uncached",
                memory->local ? ", one per core" : "");
        fprintf(out, "  %-10s %-12s %-10s %-10s %-10s %-10s %s\n", "", "", "start", "end", "size", "used",
                "free");
        for (const struct piece *piece = pieces.list; piece < pieces.list + pieces.count; piece++) {
            uint64_t start = (uint64_t)memory->address + piece->offset;
            fprintf(out, "  %-10s %-12s 0x%08" PRIX64 " 0x%08" PRIX64 " 0x%08X", kind_names[piece->kind],
                    piece->name, start, start + piece->size, piece->size);
            if (piece->used > piece->size)
                fprintf(out, " 0x%08" PRIX64 " over by 0x%" PRIX64, piece->used, piece->used - piece->size);
            else if (piece->used >= 0)
                fprintf(out, " 0x%08" PRIX64 " 0x%08" PRIX64, piece->used, piece->size - piece->used);
            else if (piece->kind != PIECE_RESERVED && piece->kind != PIECE_REGION)
                fprintf(out, " %-10s 0x%08X", "-", piece->size);
            fputc('\n', out);
        }
    }
}

enum {
    COLUMN = 250,
    BOX = 150,
    LABEL = 85,
    TOP = 50,
    LEAST_HEIGHT = 24, /* so that the smallest piece can carry its name */
    SHARED_HEIGHT = 360
};

static void draw_piece(FILE *out, const struct piece *piece, uint32_t base, int x, int y, int height)
{
    static const char *const colours[] = {"#bcd9f2", "#d6d6d6", "#c4e6b8", "#ffffff"};
    fprintf(out, "<rect x='%d' y='%d' width='%d' height='%d' fill='%s' stroke='#444'/>\n", x + LABEL, y, BOX,
            height, colours[piece->kind]);
    if (piece->used > 0)
        fprintf(out, "<rect x='%d' y='%d' width='6' height='%d' fill='#1f5f99'/>\n", x + LABEL, y,
                piece->used >= piece->size ? height : 1 + (int)(piece->used * (height - 1) / piece->size));
    fprintf(out, "<text x='%d' y='%d'>0x%08X</text>\n<text x='%d' y='%d'>", x + 5, y + 10,
            base + piece->offset, x + LABEL + 10, y + 16);
    markup_write_text(out, *piece->name ? piece->name : kind_names[piece->kind]);
    fprintf(out, " %u%s</text>\n", piece->size % 1024 ? piece->size : piece->size / 1024,
            piece->size % 1024 ? " B" : "K");
}

void map_write_svg(FILE *out, const struct system *system, map_usage used)
{
    struct pieces pieces;
    int most = 0;
    for (int index = 0; index < system->map->count; index++) {
        cut_into_pieces(system, index, used, &pieces);
        most = pieces.count > most ? pieces.count : most;
    }
    fprintf(out,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='monospace' "
            "font-size='12'>\n<title>Memories of ",
            system->map->count * COLUMN, TOP + SHARED_HEIGHT + most * LEAST_HEIGHT + 10);
    markup_write_text(out, system->name);
    fputs("</title>\n<rect width='100%' height='100%' fill='white'/>\n", out);
    for (int index = 0; index < system->map->count; index++) {
        const struct system_memory *memory = &system->map->memories[index];
        cut_into_pieces(system, index, used, &pieces);
        int x = index * COLUMN, y = TOP;
        fprintf(out, "<text x='%d' y='%d' font-size='15' font-weight='bold'>", x + LABEL, TOP - 14);
        markup_write_text(out, memory->name);
        fputs("</text>\n", out);
        for (const struct piece *piece = pieces.list; piece < pieces.list + pieces.count; piece++) {
            int height = LEAST_HEIGHT + (int)((uint64_t)piece->size * SHARED_HEIGHT / memory->size);
            draw_piece(out, piece, memory->address, x, y, height);
            y += height;
        }
    }
    fputs("</svg>\n", out);
}
