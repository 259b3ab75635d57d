/* The image readers. Each parse gets a heap block of the exact size, so that ASan sees any read beyond it. */
#include <stdlib.h>
#include <string.h>

#include "../control/scratch.h"
#include "host/image.h"
#include "samples.h"

static struct problem problem;

static uint64_t symbol(const struct image *image, const char *name)
{
    uint64_t address = 0;
    return image_symbol(image, name, &address) ? address : UINT64_MAX;
}

static void expect_in_file(const struct image *image, const void *bytes, uint64_t size)
{
    uint64_t offset = (uintptr_t)bytes - (uintptr_t)image->bytes;
    assert_true(offset <= image->size && size <= image->size - offset);
}

static void use_everything(const struct image *image)
{
    for (size_t index = 0; index < image->segment_count; index++) {
        const struct image_segment *segment = &image->segments[index];
        expect_in_file(image, segment->bytes, segment->file_size);
        assert_true(segment->file_size <= segment->memory_size);
        assert_true(segment->address + segment->memory_size > segment->address);
    }
    for (size_t index = 0; index < image->section_count; index++) {
        const struct image_section *section = &image->sections[index];
        assert_true(strlen(section->name) < image->size);
        if (section->bytes)
            expect_in_file(image, section->bytes, section->size);
    }
    assert_int_equal(symbol(image, "a name that no sample has"), UINT64_MAX);
}

static bool is_accepted(const void *bytes, size_t size)
{
    void *copy = memcpy(malloc(size ? size : 1), bytes, size);
    problem.text[0] = '\0';
    struct image *image = image_parse("sample", copy, size, &problem);
    bool accepted = image;
    if (accepted)
        use_everything(image);
    else
        assert_true(strlen(problem.text) > strlen("sample: "));
    image_close(image);
    free(copy);
    return accepted;
}

static void each_format_gives_the_same_contents(void **state)
{
    (void)state;
    for (enum sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        struct sample sample = sample_make(kind);
        struct image *image = image_parse("sample", sample.bytes, sample.size, &problem);
        if (!image) {
            fail_msg("%s", problem.text);
            return;
        }
        assert_non_null(strstr(image->processor, "C6000"));
        assert_int_equal(image_check_runnable(image, &problem), YOKE_ERROR_UNSUPPORTED);
        assert_int_equal(image->entry, SAMPLE_TEXT);
        assert_int_equal(image->segment_count, 3);
        assert_int_equal(symbol(image, "main"), SAMPLE_TEXT);
        assert_int_equal(symbol(image, "counter"), SAMPLE_BSS);
        assert_int_equal(symbol(image, "a_long_named_table"), SAMPLE_DATA);
        assert_int_equal(symbol(image, "_counter"), kind < SAMPLE_ELF ? SAMPLE_BSS : UINT64_MAX);
        assert_int_equal(symbol(image, "absent"), UINT64_MAX);
        assert_int_equal(symbol(image, ""), UINT64_MAX);
        const struct image_section *data = image_section(image, ".initialised_data");
        assert_int_equal(data->address, SAMPLE_DATA);
        assert_int_equal(data->physical_address, SAMPLE_DATA_PHYSICAL);
        assert_memory_equal(data->bytes, SAMPLE_DATA_BYTES, data->size);
        assert_null(image_section(image, ".bss")->bytes);
        assert_false(image_section(image, ".comment")->in_memory);
        assert_null(image_section(image, ".commen"));
        image_close(image);
    }
}

static void every_truncation_is_refused(void **state)
{
    (void)state;
    for (enum sample_kind kind = 0; kind < SAMPLE_KINDS; kind++) {
        struct sample sample = sample_make(kind);
        for (size_t size = 0; size < sample.size; size++) {
            assert_false(is_accepted(sample.bytes, size));
            assert_non_null(strstr(problem.text, size == 0 ? "empty" : size < 4 ? "" : "truncated"));
        }
    }
}

static void expect_refusal(enum sample_kind kind, size_t offset, size_t width, uint32_t value,
                           const char *cause)
{
    struct sample sample = sample_make(kind);
    sample_set(&sample, offset, width, value);
    assert_false(is_accepted(sample.bytes, sample.size));
    assert_string_equal(strstr(problem.text, cause) ? cause : problem.text, cause);
}

static void inconsistent_coff_is_refused_with_its_cause(void **state)
{
    (void)state;
    const enum sample_kind kind = SAMPLE_COFF;
    struct sample sample = sample_make(kind);
    expect_refusal(kind, 2, 2, 0xFFFF, "section table ends after");
    expect_refusal(kind, 8, 4, 0, "no symbol table");
    expect_refusal(kind, 12, 4, 0xFFFFFFFF, "symbol table ends after");
    expect_refusal(kind, 16, 2, 0, "object file");
    expect_refusal(kind, 20, 2, 0x9D, "processor 0x009d");
    expect_refusal(kind, 22, 2, 0x0109, "magic");
    expect_refusal(kind, sample.sections + 16, 4, 0xFFFFFFF0, "section 1 ends after");
    expect_refusal(kind, sample.sections + 48 + 4, 4, 5000, "name of section 2");
    expect_refusal(kind, sample.sections + 48 + 12, 4, SAMPLE_TEXT + 15, "overlap");
    expect_refusal(kind, sample.sections + 96 + 12, 4, 0xF0000000, "impossible size");
    expect_refusal(kind, sample.symbols + 12, 2, 5, "section that does not exist");
    expect_refusal(kind, sample.symbols + 17, 1, 6, "symbol 0 ends after");
    expect_refusal(kind, sample.strings, 4, 0xFFFFFFFF, "string table ends after");
    expect_refusal(kind, sample.size - 1, 1, 'x', "not terminated");
}

static void inconsistent_elf_is_refused_with_its_cause(void **state)
{
    (void)state;
    const enum sample_kind kind = SAMPLE_ELF;
    struct sample sample = sample_make(kind);
    expect_refusal(kind, 16, 2, 1, "object file");
    expect_refusal(kind, 42, 2, 1, "wrong size");
    expect_refusal(kind, 44, 2, 0, "nothing to load");
    expect_refusal(kind, 44, 2, 0xFFF0, "tables end after");
    expect_refusal(kind, 50, 2, 99, "name of section 1");
    expect_refusal(kind, 52 + 4, 4, 0xFFFFFFF8, "segment ends after");
    expect_refusal(kind, 52 + 20, 4, 15, "impossible size");
    expect_refusal(kind, 84 + 12, 4, SAMPLE_TEXT + 15, "overlap");
    expect_refusal(kind, sample.sections + 40 + 20, 4, 0xFFFFFFF, "section 1 ends after");
    expect_refusal(kind, sample.symbols + 16, 4, 5000, "name of symbol 1");
}

/* Else a small file could fill the supervisor's memory. */
static void bytes_are_not_loaded_many_times_over(void **state)
{
    (void)state;
    struct sample sample = sample_make(SAMPLE_COFF);
    for (size_t section = 0; section < 2; section++) {
        size_t record = sample.sections + 48 * section;
        sample_set(&sample, record + 12, 4, 0x1000 * (uint32_t)section);
        sample_set(&sample, record + 16, 4, (uint32_t)sample.size - 1);
        sample_set(&sample, record + 20, 4, 1);
    }
    assert_false(is_accepted(sample.bytes, sample.size));
    assert_non_null(strstr(problem.text, "more bytes than the file has"));
}

static void random_damage_is_refused_or_harmless(void **state)
{
    (void)state;
    static const uint32_t edges[] = {0, 1, 2, 4, 0x7F, 0x800, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF};
    unsigned seed = 20, accepted = 0, rounds = 20000;
    for (unsigned round = 0; round < rounds; round++) {
        struct sample sample = sample_make(round % SAMPLE_KINDS);
        for (int blows = rand_r(&seed) % 4; blows >= 0; blows--) {
            size_t width = 1u << rand_r(&seed) % 3;
            size_t offset = (size_t)rand_r(&seed) % (sample.size - width + 1);
            offset -= width > 1 ? offset % 2 : 0;
            uint32_t value = (uint32_t)rand_r(&seed);
            sample_set(&sample, offset, width, value & 1 ? value >> value % 31 : edges[value / 2 % 10]);
        }
        accepted += is_accepted(sample.bytes, sample.size);
    }
    assert_in_range(accepted, rounds / 10, rounds - rounds / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_format_gives_the_same_contents),
        cmocka_unit_test(every_truncation_is_refused),
        cmocka_unit_test(inconsistent_coff_is_refused_with_its_cause),
        cmocka_unit_test(inconsistent_elf_is_refused_with_its_cause),
        cmocka_unit_test(bytes_are_not_loaded_many_times_over),
        cmocka_unit_test(random_damage_is_refused_or_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
