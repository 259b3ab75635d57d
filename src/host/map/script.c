#include "host/map/script.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "host/map/fit.h"
#include "host/map/placement.h"

/* A slice has one output section of each kind, in this order. */
static const struct kind {
    const char *name;
    enum memory_holds needs; /* of the memory; constants suit any */
    enum memory_holds part;  /* of a placed file */
    const char *ordinary;    /* the compiler's own sections of this kind */
} kinds[] = {
    {"text", HOLDS_CODE, HOLDS_CODE, ".literal .literal.* .text .text.*"},
    {"rodata", 0, HOLDS_DATA, ".rodata .rodata.* .srodata .srodata.*"},
    {"data", HOLDS_DATA, HOLDS_DATA, ".data .data.* .sdata .sdata.*"},
    {"bss", HOLDS_DATA, HOLDS_DATA, ".bss .bss.* .sbss .sbss.* COMMON"},
};

static size_t stem_length(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

bool map_is_object_of(const struct placed_file *file, const char *object)
{
    const char *source = basename(file->path), *name = basename(object);
    size_t length = stem_length(name);
    return strcmp(name + length, ".o") == 0 && (length == strlen(source) || length == stem_length(source)) &&
           strncmp(name, source, length) == 0;
}

/* Matches filter.o and filter.c.o in any folder or archive, except in the libraries that come with every
 * program. A character that could mean something to the linker becomes a wildcard. */
static void write_placed_file(FILE *out, const struct placed_file *file, const char *sections)
{
    const char *name = basename(file->path);
    for (int form = 0; form < 4; form++) {
        size_t length = form & 1 ? strlen(name) : stem_length(name);
        fprintf(out, "        EXCLUDE_FILE(*/libyoke*.a:* */libc.a:* */libm.a:* */libgcc.a:*) %s",
                form & 2 ? "*/" : "");
        for (size_t index = 0; index < length; index++)
            fputc(isalnum((unsigned char)name[index]) || strchr("_-.", name[index]) ? name[index] : '?', out);
        fprintf(out, ".[o](%s)\n", sections); /* without a wildcard the linker would open the file */
    }
}

static void write_slice(FILE *out, const struct system *system, int core, const struct placed_slice *placed)
{
    const struct core_memory *settings = &system->map->cores[core];
    const char *prefix = placed->slice->sections, *segment = placed->slice->segment;
    uint64_t first = placed->start + placed->slice->skip;
    fprintf(out, "\n    /* %s: %u bytes at 0x%08X on the chip */\n", placed->memory->name,
            placed->slice->usable, placed->memory->addresses[core] + placed->slice->offset);
    fprintf(out, "    . = 0x%08" PRIX64 ";\n    _memmap_seg_%s_start = ABSOLUTE(.);\n", first, segment);
    for (const struct kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
        fprintf(out, "    .%s.%s . : {\n", prefix, kind->name);
        if (kind->needs == HOLDS_CODE)
            fprintf(out, "        *(.%s.literal .%s.literal.*)\n", prefix, prefix);
        fprintf(out, "        *(.%s.%s .%s.%s.*)\n", prefix, kind->name, prefix, kind->name);
        for (const struct placed_file *file = settings->files; file < settings->files + settings->file_count;
             file++) {
            if (&system->map->memories[file->memory] == placed->memory && file->parts & kind->part)
                write_placed_file(out, file, kind->ordinary);
        }
        if (system->cores[core].target == TARGET_NATIVE)
            fputs("    }\n", out);
        else
            fprintf(out, "    } :slice_%s\n", segment);
    }
    fprintf(out, "    _memmap_seg_%s_end = ABSOLUTE(ALIGN(., 8));\n", segment);
    fprintf(out, "    _memmap_seg_%s_max = 0x%08" PRIX64 ";\n", segment, placed->start + placed->size);
    fprintf(out, "    yoke_static_end_%s = ABSOLUTE(.);\n", segment);
    uint32_t heap =
        placed->slice->heap > placed->slice->offset ? placed->slice->heap - placed->slice->offset : 0;
    fprintf(out, "    yoke_free_start_%s = MIN(MAX(ABSOLUTE(.), 0x%08" PRIX64 "), _memmap_seg_%s_max);\n",
            segment, placed->start + heap, segment);
}

static void write_slice_checks(FILE *out, const struct system *system, int core,
                               const struct placed_slice *placed)
{
    const struct memory_slice *slice = placed->slice;
    const char *memory = placed->memory->name, *name = system->cores[core].name;
    fprintf(
        out,
        "ASSERT(yoke_static_end_%s <= _memmap_seg_%s_max, \"%s overflows: core %s has %u bytes there for its "
        ".%s sections%s; move some to another memory\")\n",
        slice->segment, slice->segment, memory, name,
        placed->size > slice->skip ? placed->size - slice->skip : 0, slice->sections,
        placed->size < slice->usable ? ", which is all that the emulated machine can spare" : "");
    for (const struct kind *kind = kinds; kind < kinds + sizeof kinds / sizeof *kinds; kind++) {
        if (kind->needs & ~placed->holds)
            fprintf(out,
                    "ASSERT(SIZEOF(.%s.%s) == 0, \"%s holds no %s%s; move .%s.%s of core %s to another "
                    "memory\")\n",
                    slice->sections, kind->name, memory, kind->needs == HOLDS_CODE ? "code" : "variables",
                    kind->needs & placed->memory->holds ? " under this ABI" : "", slice->sections, kind->name,
                    name);
    }
}

static void write_limit(FILE *out, const char *symbol, uint64_t limit, const char *what)
{
    fprintf(out,
            "ASSERT(%s <= 0x%08" PRIX64 ", \"the ordinary %s reach the memories at 0x%08" PRIX64
            "; move some into a memory\")\n",
            symbol, limit, what, limit);
}

bool map_write_linker_script(FILE *out, const struct system *system, int core)
{
    if (!map_has_core(system, core))
        return false;
    struct placement placement;
    placement_plan(system, core, &placement);
    const struct placed_slice *placed, *end = placement.slices + placement.count;
    bool is_native = system->cores[core].target == TARGET_NATIVE;

    fprintf(out,
            "/* The memories of core %s on target %s. Generated from the system file; do not edit.\n"
            " * It adds to the target's own script, and must come before that one. */\n",
            system->cores[core].name, target_name(system->cores[core].target));
    if (!is_native) {
        fprintf(out, "yoke_slices_start = 0x%08" PRIX64 ";\n\nPHDRS\n{\n", placement.ram_limit);
        for (placed = placement.slices; placed < end; placed++)
            fprintf(out, "    slice_%s PT_LOAD;\n", placed->slice->segment);
        fputs("}\n", out);
    }
    fputs("\nSECTIONS\n{\n    " MAP_LAYOUT_SECTION " 0 (INFO) : { KEEP(*(" MAP_LAYOUT_SECTION ")) }\n", out);
    for (placed = placement.slices; placed < end; placed++)
        write_slice(out, system, core, placed);
    if (placement.heap_floor)
        fprintf(out,
                "\n    /* Linux starts malloc()'s heap above the highest section. */\n"
                "    .yoke.top 0x%08" PRIX64 " : { BYTE(0) }\n",
                placement.heap_floor);
    fputs(is_native ? "}\nINSERT AFTER .comment;\n\n" : "}\n\n", out);

    for (placed = placement.slices; placed < end; placed++)
        write_slice_checks(out, system, core, placed);
    if (is_native) {
        write_limit(out, "_end", placement.program_limit, "code and variables");
    } else {
        write_limit(out, "__fini_array_end", placement.code_limit, "code and constants");
        write_limit(out, "__heap_start", placement.ram_limit, "variables");
    }
    return !ferror(out);
}

void map_write_link_options(FILE *out, const struct system *system, int core)
{
    if (!map_has_core(system, core))
        return;
    /* A memory that holds both code and data is writable and executable, as on the chip. */
    fputs("-Wl,--no-warn-rwx-segments\n", out);
    if (system->cores[core].target != TARGET_NATIVE)
        return;
    struct placement placement;
    placement_plan(system, core, &placement);
    fprintf(out, "-no-pie\n-Wl,-Ttext-segment=0x%" PRIX64 "\n", placement.program_start);
    /* The linker would shorten some addresses to 31 bits. */
    if (placement.heap_floor > INT32_MAX)
        fputs("-Wl,--no-relax\n", out);
}
