#include "samples.h"

#include <elf.h>
#include <string.h>

#define CONTENTS SAMPLE_TEXT_BYTES SAMPLE_DATA_BYTES SAMPLE_NOTE_BYTES

void sample_set(struct sample *sample, size_t offset, size_t width, uint32_t value)
{
    for (size_t index = 0; index < width; index++)
        sample->bytes[offset + (sample->big_endian ? width - 1 - index : index)] =
            (unsigned char)(value >> 8 * index);
}

/* `widths` has a digit for each value. */
static void add_fields(struct sample *sample, const char *widths, const uint32_t *values)
{
    for (; *widths; widths++, values++) {
        sample_set(sample, sample->size, (size_t)(*widths - '0'), *values);
        sample->size += (size_t)(*widths - '0');
    }
}
#define ADD(widths, ...) add_fields(sample, widths, (const uint32_t[sizeof(widths)]){__VA_ARGS__})

static void add_bytes(struct sample *sample, const char *bytes, size_t size)
{
    memcpy(sample->bytes + sample->size, bytes, size);
    sample->size += size;
}

static const char strings[] =
    "\0\0\0\0.initialised_data\0_a_long_named_table\0.text\0.bss\0.comment\0.symtab\0.strtab"
    "\0main\0counter\0absent\0\0";

static uint32_t string(const char *text)
{
    return (uint32_t)((const char *)memmem(strings, sizeof strings, text, strlen(text) + 1) - strings);
}

static void add_coff_name(struct sample *sample, const char *name)
{
    if (strlen(name) > 8) {
        ADD("44", 0, string(name));
        return;
    }
    char padded[8] = {0};
    memcpy(padded, name, strnlen(name, sizeof padded));
    add_bytes(sample, padded, sizeof padded);
}

static void make_coff(struct sample *sample)
{
    const uint32_t contents = 22 + 28 + 4 * 48, symbols = contents + sizeof CONTENTS - 1;
    ADD("22444222", 0xC2, 4, 0, symbols, 6, 28, 0x1103, 0x99);
    ADD("22444444", 0x0108, 1, 16, 8, SAMPLE_BSS_BYTES, SAMPLE_TEXT, SAMPLE_TEXT, SAMPLE_DATA);
    sample->sections = sample->size;
#define SECTION(name, physical, virtual, size, data, flags) \
    (add_coff_name(sample, name), ADD("44444444422", physical, virtual, size, data, 0, 0, 0, 0, flags))
    SECTION(".text", SAMPLE_TEXT, SAMPLE_TEXT, 16, contents, 0x520);
    SECTION(".initialised_data", SAMPLE_DATA_PHYSICAL, SAMPLE_DATA, 8, contents + 16, 0x340);
    SECTION(".bss", SAMPLE_BSS, SAMPLE_BSS, SAMPLE_BSS_BYTES, 0, 0x380);
    SECTION(".comment", 0, 0, 4, contents + 24, 0x10);
    add_bytes(sample, CONTENTS, sizeof CONTENTS - 1);
    sample->symbols = sample->size;
#define SYMBOL(name, ...) (add_coff_name(sample, name), ADD("42211", __VA_ARGS__))
    SYMBOL("_counter", SAMPLE_BSS + 64, 3, 0, 3, 1); /* a static one */
    SYMBOL("_main", 0xBAD, 1, 0, 2, 0);              /* its auxiliary entry, which only looks like a symbol */
    SYMBOL("_main", SAMPLE_TEXT, 1, 0, 2, 0);
    SYMBOL("_counter", SAMPLE_BSS, 3, 0, 2, 0);
    SYMBOL("_absent", 0, 0, 0, 2, 0);
    SYMBOL("_a_long_named_table", SAMPLE_DATA, 2, 0, 2, 0);
    sample->strings = sample->size;
    add_bytes(sample, strings, sizeof strings);
    sample_set(sample, sample->strings, 4, sizeof strings);
}

static void make_elf(struct sample *sample)
{
    const uint32_t contents = 52 + 3 * 32, symbols = contents + sizeof CONTENTS - 1, names = symbols + 6 * 16;
    const uint32_t sections = names + (sizeof strings + 3) / 4 * 4;
    add_bytes(sample, ELFMAG, SELFMAG);
    ADD("111144", ELFCLASS32, sample->big_endian ? ELFDATA2MSB : ELFDATA2LSB, EV_CURRENT);
    ADD("2244444222222", ET_EXEC, EM_TI_C6000, EV_CURRENT, SAMPLE_TEXT, 52, sections, 0, 52, 32, 3, 40, 7, 6);
    ADD("44444444", PT_LOAD, contents, SAMPLE_TEXT, SAMPLE_TEXT, 16, 16, PF_R | PF_X, 4);
    ADD("44444444", PT_LOAD, contents + 16, SAMPLE_DATA, SAMPLE_DATA_PHYSICAL, 8, 8, PF_R | PF_W, 4);
    ADD("44444444", PT_LOAD, 0, SAMPLE_BSS, SAMPLE_BSS, 0, SAMPLE_BSS_BYTES, PF_R | PF_W, 4);
    add_bytes(sample, CONTENTS, sizeof CONTENTS - 1);
    sample->symbols = sample->size;
    const uint32_t global = ELF32_ST_INFO(STB_GLOBAL, STT_OBJECT);
    ADD("444112", 0);
    ADD("444112", string("counter"), SAMPLE_BSS + 64, 4, STT_OBJECT, 0, 3);
    ADD("444112", string("main"), SAMPLE_TEXT, 16, global, 0, 1);
    ADD("444112", string("counter"), SAMPLE_BSS, 4, global, 0, 3);
    ADD("444112", string("absent"), 0, 0, global, 0, SHN_UNDEF);
    ADD("444112", string("a_long_named_table"), SAMPLE_DATA, 8, global, 0, 2);
    sample->strings = sample->size;
    add_bytes(sample, strings, sizeof strings);
    sample->sections = sample->size = sections;
    ADD("4444444444", 0);
    ADD("4444444444", string(".text"), SHT_PROGBITS, SHF_ALLOC, SAMPLE_TEXT, contents, 16);
    ADD("4444444444", string(".initialised_data"), SHT_PROGBITS, SHF_ALLOC, SAMPLE_DATA, contents + 16, 8);
    ADD("4444444444", string(".bss"), SHT_NOBITS, SHF_ALLOC, SAMPLE_BSS, 0, SAMPLE_BSS_BYTES);
    ADD("4444444444", string(".comment"), SHT_PROGBITS, 0, 0, contents + 24, 4);
    ADD("4444444444", string(".symtab"), SHT_SYMTAB, 0, 0, symbols, 6 * 16, 6, 2, 4, 16);
    ADD("4444444444", string(".strtab"), SHT_STRTAB, 0, 0, names, sizeof strings);
}

struct sample sample_make(enum sample_kind kind)
{
    struct sample sample = {.big_endian = kind == SAMPLE_COFF_BIG_ENDIAN || kind == SAMPLE_ELF_BIG_ENDIAN};
    if (kind < SAMPLE_ELF)
        make_coff(&sample);
    else
        make_elf(&sample);
    return sample;
}
