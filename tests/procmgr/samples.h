/* Small C6000 executables, made a byte at a time, with the same contents in each format. */
#ifndef YOKE_TESTS_PROCMGR_SAMPLES_H
#define YOKE_TESTS_PROCMGR_SAMPLES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SAMPLE_TEXT 0x11800000u          /* .text, with the entry and `main` */
#define SAMPLE_DATA 0x11800010u          /* .initialised_data, right behind it, with `a_long_named_table` */
#define SAMPLE_DATA_PHYSICAL 0xC0000000u /* where that is stored */
#define SAMPLE_BSS 0x20000000u           /* .bss, with `counter` */
#define SAMPLE_BSS_BYTES 0x40000000u
#define SAMPLE_TEXT_BYTES "0123456789abcdef"
#define SAMPLE_DATA_BYTES "ABCDEFGH"
#define SAMPLE_NOTE_BYTES "note" /* .comment, which is not loaded */

enum sample_kind {
    SAMPLE_COFF,
    SAMPLE_COFF_BIG_ENDIAN,
    SAMPLE_ELF,
    SAMPLE_ELF_BIG_ENDIAN,
    SAMPLE_KINDS
};

struct sample {
    unsigned char bytes[1024];
    size_t size;
    bool big_endian;
    size_t sections, symbols, strings; /* the tables' offsets */
};

struct sample sample_make(enum sample_kind kind);

/* Overwrites a field in the sample's byte order. */
void sample_set(struct sample *sample, size_t offset, size_t width, uint32_t value);

#endif
