/* TI's COFF2, in either byte order. Its records are packed, so they are read a field at a time. */
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "host/image_format.h"

/* Each record's fields by offset, and its size. */
enum {
    FILE_SECTION_COUNT = 2,
    FILE_SYMBOLS = 8,
    FILE_SYMBOL_COUNT = 12,
    FILE_OPTIONAL_BYTES = 16,
    FILE_PROCESSOR = 20,
    FILE_BYTES = 22,

    OPTIONAL_ENTRY = 16,
    OPTIONAL_BYTES = 28,

    SECTION_PHYSICAL = 8,
    SECTION_VIRTUAL = 12,
    SECTION_SIZE = 16,
    SECTION_DATA = 20,
    SECTION_FLAGS = 40,
    SECTION_BYTES = 48,

    SYMBOL_VALUE = 8,
    SYMBOL_SECTION = 12,
    SYMBOL_CLASS = 16,
    SYMBOL_AUXILIARIES = 17,
    SYMBOL_BYTES = 18,

    NAME_BYTES = 8, /* at the start of a section or a symbol */
};

enum {
    VERSION = 0xC2,
    OPTIONAL_MAGIC = 0x0108,
    FLAG_DUMMY = 0x01,
    FLAG_NO_LOAD = 0x02,
    FLAG_COPY = 0x10,
    FLAG_BSS = 0x80,
    IN_NO_SECTION = 0,
    IN_DEBUGGING = -2,
    CLASS_EXTERNAL = 2,
    CLASS_STATIC = 3,
    CLASS_LABEL = 6,
};

#define ADDRESS_SPACE (UINT64_C(1) << 32)

struct coff {
    bool big_endian;
    const unsigned char *symbols;
    uint32_t symbol_count;
    const char *strings; /* they start with their size, and end with a terminator */
    uint32_t strings_size;
};

static bool recognises(const unsigned char *bytes, size_t size)
{
    return size >= 2 && ((bytes[0] == VERSION && bytes[1] == 0) || (bytes[0] == 0 && bytes[1] == VERSION));
}

static uint32_t half_at(const struct coff *coff, const unsigned char *bytes)
{
    return (uint32_t)bytes[!coff->big_endian] << 8 | bytes[coff->big_endian];
}

static uint32_t word_at(const struct coff *coff, const unsigned char *bytes)
{
    uint32_t first = half_at(coff, bytes), second = half_at(coff, bytes + 2);
    return coff->big_endian ? first << 16 | second : second << 16 | first;
}

/* A short name is copied to `room`. NULL if a long one is not in the string table. */
static const char *name_of(const struct coff *coff, const unsigned char *record, char room[NAME_BYTES + 1])
{
    uint32_t offset = word_at(coff, record + 4);
    if (word_at(coff, record) == 0 && offset != 0)
        return offset >= sizeof offset && offset < coff->strings_size ? coff->strings + offset : NULL;
    room[NAME_BYTES] = '\0';
    return memcpy(room, record, NAME_BYTES);
}

/* TI's other processors count addresses and sizes in 16-bit words. */
static int find_processor(struct image *image, uint32_t id, struct problem *problem)
{
    const struct coff *coff = image->reader;
    const char *name = id == 0x99 ? "C6000" : id == 0x97 ? "TMS470" : id == 0xA0 ? "MSP430" : NULL;
    if (!name)
        return problem_set(
            problem, YOKE_ERROR_IMAGE,
            "the COFF2 image is for processor 0x%04x; Yoke reads those for C6000, TMS470 and MSP430", id);
    image->foreign = true;
    image->machine = id == 0x99 ? EM_TI_C6000 : 0;
    snprintf(image->processor, sizeof image->processor, "TI %s, COFF2, %s-endian", name,
             coff->big_endian ? "big" : "little");
    return 0;
}

static int read_headers(struct image *image, struct problem *problem)
{
    const struct coff *coff = image->reader;
    const unsigned char *file = image->bytes;
    if (image->size < FILE_BYTES)
        return image_damaged(problem, "its COFF header is incomplete");
    uint32_t optional_bytes = half_at(coff, file + FILE_OPTIONAL_BYTES);
    if (optional_bytes == 0)
        return problem_set(problem, YOKE_ERROR_IMAGE, "not a program but a COFF object file; link it");
    uint32_t sections = half_at(coff, file + FILE_SECTION_COUNT);
    if (!image_fits(FILE_BYTES, OPTIONAL_BYTES + (uint64_t)sections * SECTION_BYTES, image->size))
        return image_damaged(problem, "its section table ends after the file does");
    if (optional_bytes != OPTIONAL_BYTES || half_at(coff, file + FILE_BYTES) != OPTIONAL_MAGIC)
        return image_damaged(problem, "its optional header has the wrong size or magic number");
    image->entry = word_at(coff, file + FILE_BYTES + OPTIONAL_ENTRY);
    int result = find_processor(image, half_at(coff, file + FILE_PROCESSOR), problem);
    return result == 0 ? image_allocate(image, sections, problem) : result;
}

static int find_tables(struct image *image, struct problem *problem)
{
    struct coff *coff = image->reader;
    uint64_t symbols = word_at(coff, image->bytes + FILE_SYMBOLS);
    coff->symbol_count = word_at(coff, image->bytes + FILE_SYMBOL_COUNT);
    if (symbols == 0)
        return coff->symbol_count ? image_damaged(problem, "it has symbols but no symbol table") : 0;
    uint64_t strings = symbols + (uint64_t)coff->symbol_count * SYMBOL_BYTES;
    if (strings > image->size)
        return image_damaged(problem, "its symbol table ends after the file does");
    coff->symbols = image->bytes + symbols;
    if (strings == image->size)
        return 0; /* An image with short names alone needs no string table. */
    if (!image_fits(strings, sizeof coff->strings_size, image->size) ||
        !image_fits(strings, word_at(coff, image->bytes + strings), image->size))
        return image_damaged(problem, "its string table ends after the file does");
    coff->strings = (const char *)image->bytes + strings;
    coff->strings_size = word_at(coff, image->bytes + strings);
    if (coff->strings_size > sizeof coff->strings_size && coff->strings[coff->strings_size - 1] != '\0')
        return image_damaged(problem, "its string table is not terminated");
    return 0;
}

static int read_section(struct image *image, size_t index, struct problem *problem)
{
    const struct coff *coff = image->reader;
    const unsigned char *record = image->bytes + FILE_BYTES + OPTIONAL_BYTES + index * SECTION_BYTES;
    uint32_t flags = word_at(coff, record + SECTION_FLAGS), data = word_at(coff, record + SECTION_DATA);
    struct image_section *section = &image->sections[index];
    section->name = name_of(coff, record, section->short_name);
    section->address = word_at(coff, record + SECTION_VIRTUAL);
    section->physical_address = word_at(coff, record + SECTION_PHYSICAL);
    section->size = word_at(coff, record + SECTION_SIZE);
    section->in_memory = !(flags & (FLAG_DUMMY | FLAG_COPY));
    if (!section->name)
        return image_damaged(problem, "the name of section %zu is not in its string table", index + 1);
    if (data && section->size && !(flags & FLAG_BSS)) {
        if (!image_fits(data, section->size, image->size))
            return image_damaged(problem, "section %zu ends after the file does", index + 1);
        section->bytes = image->bytes + data;
    }
    if (!section->in_memory)
        return 0;
    /* SysLink's loader goes by the virtual address. A NOLOAD section has its memory, but gets no bytes. */
    struct image_segment segment = {.address = section->address,
                                    .load_address = section->address,
                                    .memory_size = section->size,
                                    .file_size =
                                        section->bytes && !(flags & FLAG_NO_LOAD) ? section->size : 0};
    return image_add_segment(image, segment, data, ADDRESS_SPACE, problem);
}

static const unsigned char *symbol_at(const struct coff *coff, uint64_t index)
{
    return coff->symbols + index * SYMBOL_BYTES;
}

static uint64_t next_symbol(const struct coff *coff, uint64_t index)
{
    return index + 1 + symbol_at(coff, index)[SYMBOL_AUXILIARIES];
}

static int section_of(const struct coff *coff, const unsigned char *symbol)
{
    return (int16_t)half_at(coff, symbol + SYMBOL_SECTION);
}

static int check_symbols(const struct image *image, struct problem *problem)
{
    const struct coff *coff = image->reader;
    for (uint64_t index = 0; index < coff->symbol_count; index = next_symbol(coff, index)) {
        char room[NAME_BYTES + 1];
        if (next_symbol(coff, index) > coff->symbol_count)
            return image_damaged(problem, "symbol %u ends after the symbol table does", (unsigned)index);
        if (!name_of(coff, symbol_at(coff, index), room))
            return image_damaged(problem, "the name of symbol %u is not in its string table",
                                 (unsigned)index);
        if (section_of(coff, symbol_at(coff, index)) > (int)image->section_count)
            return image_damaged(problem, "symbol %u is in a section that does not exist", (unsigned)index);
    }
    return 0;
}

static int open_coff(struct image *image, struct problem *problem)
{
    struct coff *coff = image->reader = calloc(1, sizeof *coff);
    if (!coff)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "out of memory");
    coff->big_endian = image->bytes[0] == 0;
    int result = read_headers(image, problem);
    if (result == 0)
        result = find_tables(image, problem);
    for (size_t index = 0; result == 0 && index < image->section_count; index++)
        result = read_section(image, index, problem);
    return result == 0 ? check_symbols(image, problem) : result;
}

static bool has_address(const struct coff *coff, const unsigned char *symbol)
{
    int section = section_of(coff, symbol), class = symbol[SYMBOL_CLASS];
    return section != IN_NO_SECTION && section != IN_DEBUGGING &&
           (class == CLASS_EXTERNAL || class == CLASS_STATIC || class == CLASS_LABEL);
}

/* The compiler puts an underscore before each C name, and either spelling finds it. An external symbol goes
 * before a static one, and then the exact spelling before the other. */
static bool find_symbol(const struct image *image, const char *name, uint64_t *address)
{
    const struct coff *coff = image->reader;
    int best = 0;
    for (uint64_t index = 0; index < coff->symbol_count; index = next_symbol(coff, index)) {
        const unsigned char *symbol = symbol_at(coff, index);
        char room[NAME_BYTES + 1];
        const char *text = name_of(coff, symbol, room);
        if (!text || !has_address(coff, symbol))
            continue;
        int match = strcmp(text, name) == 0 ? 2 : text[0] == '_' && strcmp(text + 1, name) == 0;
        int rank = match && symbol[SYMBOL_CLASS] == CLASS_EXTERNAL ? match + 2 : match;
        if (rank > best) {
            best = rank;
            *address = word_at(coff, symbol + SYMBOL_VALUE);
        }
    }
    return best > 0;
}

static void close_coff(struct image *image)
{
    free(image->reader);
}

const struct image_format image_coff = {recognises, open_coff, find_symbol, close_coff};
