/* The system file reader: what it makes of good files, and what it says about bad ones. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/layout.h"

#define HOST "cores: [{name: HOST}]\n"
#define TWO "cores: [{name: HOST}, {name: DSP}]\n"
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

static char folder[] = "/tmp/yoke-system-XXXXXX";
static struct problem problem;

static FILE *begin_file(const char *text)
{
    FILE *file = fopen("yoke.yaml", "wb");
    assert_non_null(file);
    fputs(text, file);
    return file;
}

static struct system *finish_file(FILE *file)
{
    assert_int_equal(fclose(file), 0);
    problem.text[0] = '\0';
    return system_read("yoke.yaml", &problem);
}

static struct system *accepted(FILE *file)
{
    struct system *system = finish_file(file);
    assert_string_equal(problem.text, "");
    assert_non_null(system);
    return system;
}

/* Line 0 stands for a message without one. */
static void refused(FILE *file, int line, const char *words)
{
    if (finish_file(file))
        fail_msg("accepted a file that should give \"%s\"", words);
    char place[32] = "yoke.yaml: ";
    if (line)
        snprintf(place, sizeof place, "yoke.yaml:%d: ", line);
    if (strncmp(problem.text, place, strlen(place)) != 0 || !strstr(problem.text, words))
        fail_msg("expected \"%s\" and \"%s\" in: %s", place, words, problem.text);
}

static FILE *repeat(FILE *file, const char *text, int count)
{
    while (count--)
        fputs(text, file);
    return file;
}

static void assert_in_folder(const char *path, const char *name)
{
    char *expected;
    char *real = realpath(folder, NULL);
    assert_true(asprintf(&expected, "%s/%s", real, name) > 0);
    assert_string_equal(path, expected);
    free(expected);
    free(real);
}

static void defaults(void **state)
{
    (void)state;
    struct system *system =
        accepted(begin_file("cores: [{name: DSP}, {name: HOST, program: ~, cpu: }]\nlimits:\n"));
    assert_string_equal(system->name, strrchr(folder, '/') + 1);
    assert_in_folder(system->path, "yoke.yaml");
    const struct system_core *host = &system->cores[1];
    assert_int_equal(host->target, TARGET_NATIVE);
    assert_null(host->program);
    assert_null(host->arguments[0]);
    assert_int_equal(host->cpu, -1);
    assert_false(host->restart);
    assert_int_equal(system->region_count, 1);
    const struct system_region *region = system->regions;
    assert_string_equal(region->name, "SR0");
    assert_int_equal(region->size, 4 << 20);
    assert_int_equal(region->line, 64);
    assert_int_equal(region->cores, 3);
    assert_int_equal(region->owner, 1);
    assert_true(region->heap);
    assert_false(region->cached);
    system_free(system);
}

static void every_key(void **state)
{
    (void)state;
    setenv("HOME", "/home/user", 1);
    struct system *system = accepted(begin_file(
        "regions:\n"
        "  - {name: FAST, size: 1M, cached: true, line: 128, heap: no, owner: DSP, cores: [0, DSP]}\n"
        "  - {cores: [M-3, DSP]}\n"
        "limits: {members: 5, queues: 64, names: 7, objects: 8, lanes: 9, state: 1M}\n"
        "name: my pipeline\n"
        "cores:\n"
        "  - {name: HOST, program: ./app, args: [in.wav, 007, '', no, a b], cpu: 1}\n"
        "  - {name: DSP, target: rv32, program: /opt/dsp.elf, restart: on-failure}\n"
        "  - {name: M-3, target: m33, program: ~/m.elf, restart: never}\n"));
    assert_string_equal(system->name, "my pipeline");
    const struct system_core *cores = system->cores;
    assert_in_folder(cores[0].program, "app");
    assert_int_equal(cores[0].program_line, 7);
    assert_int_equal(cores[0].cpu, 1);
    const char *arguments[] = {"in.wav", "007", "", "no", "a b"};
    for (size_t index = 0; index < LENGTH(arguments); index++)
        assert_string_equal(cores[0].arguments[index], arguments[index]);
    assert_null(cores[0].arguments[LENGTH(arguments)]);
    assert_string_equal(cores[1].program, "/opt/dsp.elf");
    assert_string_equal(cores[2].program, "/home/user/m.elf");
    assert_true(cores[1].target == TARGET_RV32 && cores[2].target == TARGET_M33);
    assert_true(cores[1].restart && !cores[2].restart);

    const struct system_region *regions = system->regions;
    assert_string_equal(regions[0].name, "FAST");
    assert_true(regions[0].cached && !regions[0].heap);
    assert_int_equal(regions[0].line, 128);
    assert_int_equal(regions[0].cores, 3);
    assert_int_equal(regions[0].owner, 1);
    assert_string_equal(regions[1].name, "SR1");
    assert_int_equal(regions[1].cores, 6);
    assert_int_equal(regions[1].owner, 1);
    struct system_limits limits = {5, 64, 7, 8, 9, 1 << 20, 0, 0};
    assert_memory_equal(&system->limits, &limits, sizeof limits);
    system_free(system);
}

static void sizes(void **state)
{
    (void)state;
    const char *spellings[] = {"4M",    "4m",      "4 MB",     "4MiB",    "4 mib",    "'4M'",     "4096K",
                               "4096k", "4194304", "0x400000", "0X1000K", "04194304", "4194304 B"};
    for (size_t index = 0; index < LENGTH(spellings); index++) {
        FILE *file = begin_file(HOST);
        fprintf(file, "regions: [{size: 1G}, {size: %s}]", spellings[index]);
        struct system *system = accepted(file);
        assert_int_equal(system->regions[0].size, 1 << 30);
        assert_int_equal(system->regions[1].size, 4 << 20);
        system_free(system);
    }
    const char *wrong[] = {"0",   "-4M", "1.5M",  "4T",           "4 M B",
                           "4MM", "M",   "0x",    "''",           "4G",
                           "1e6", "4,0", "1_000", "17179869185G", "18446744073709555712",
                           "4Mi"};
    for (size_t index = 0; index < LENGTH(wrong); index++) {
        FILE *file = begin_file(HOST);
        fprintf(file, "regions:\n- size: %s", wrong[index]);
        refused(file, 3, "'size' cannot be");
    }
}

static void encodings(void **state)
{
    (void)state;
    const char *text = "---\r\ncores:\r\n  - name: DSP\r\n    cpu: 3\r\n---\r\n";
    const char *marks[] = {"", "\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"};
    for (size_t index = 0; index < LENGTH(marks); index++) {
        FILE *file = begin_file(marks[index]);
        for (const char *letter = text; *letter; letter++) {
            if (index == 3)
                fputc(0, file);
            fputc(*letter, file);
            if (index == 2)
                fputc(0, file);
        }
        struct system *system = accepted(file);
        assert_string_equal(system->cores[0].name, "DSP");
        assert_int_equal(system->cores[0].cpu, 3);
        system_free(system);
    }
}

static void anchors_and_merges(void **state)
{
    (void)state;
    struct system *system = accepted(begin_file("cores:\n"
                                                "  - &dsp {name: A, target: rv32, cpu: 1, args: &list [x]}\n"
                                                "  - {<<: *dsp, name: B, cpu: ~}\n"
                                                "  - {name: C, <<: [{cpu: 0}, *dsp]}\n"
                                                "  - {name: D, args: *list}\n"));
    assert_string_equal(system->cores[1].name, "B");
    assert_int_equal(system->cores[1].target, TARGET_RV32);
    assert_int_equal(system->cores[1].cpu, -1);
    assert_int_equal(system->cores[2].cpu, 0);
    for (int id = 0; id < 4; id++)
        assert_string_equal(system->cores[id].arguments[0], "x");
    system_free(system);
}

static const struct {
    const char *text;
    int line;
    const char *words;
} mistakes[] = {
    {"", 1, "empty"},
    {"# nothing\n", 1, "empty"},
    {"~", 1, "'key: value' pairs"},
    {"name: x\n", 1, "needs 'cores'"},
    {"cores: []\n", 1, "from 1 to 64"},
    {"cores: HOST\n", 1, "must be a list"},
    {"cores:\n- HOST\n", 2, "'name: ...'"},
    {"cores:\n- {name:HOST}\n", 2, "space after the colon"},
    {"cores:\n- cpu: 0\n", 2, "needs 'name'"},
    {HOST "regoins: []\n", 2, "unknown key 'regoins'; did you mean 'regions'"},
    {"cores:\n- name: A\n  Progam: a\n", 3, "did you mean 'program'"},
    {HOST "regions:\n- cache: true\n", 3, "did you mean 'cached'"},
    {HOST "limits: {queue: 4}\n", 2, "did you mean 'queues'"},
    {HOST "\"\\e[2J\": 1\n", 2, "'?[2J'"},
    {HOST "[a]: 1\n", 2, "must be a word"},
    {HOST HOST, 2, "duplicate key 'cores', first on line 1"},
    {"cores:\n- name: A\n- name: A\n", 3, "duplicate core name 'A', first on line 2"},
    {HOST "regions:\n- name: SR1\n- size: 1M\n", 4, "duplicate region name 'SR1'"},
    {"cores: [{name: a b}]", 1, "cannot be a name"},
    {"cores: [{name: -a}]", 1, "cannot be a name"},
    {"cores: [{name: A2345678901234567890123456789012}]", 1, "1 to 31"},
    {"cores: [{name: \"A\\0B\"}]", 1, "zero byte"},
    {"cores: [{name: [A]}]", 1, "single value"},
    {HOST "name: \"a\\nb\"", 2, "one line"},
    {"cores: [{name: A, target: rv23}]", 1, "did you mean 'rv32'"},
    {"cores: [{name: A, remoteproc: {attach: true}}]", 1, "needs 'target: remoteproc'"},
    {"cores: [{name: A, target: remoteproc}]\nregions: [{size: 1M}]", 2,
     "must say whether that core caches it"},
    {"cores: [{name: A, target: remoteproc}]\nshared_memory: {address: 1G, size: 16M}", 2,
     "must say whether"},
    {"cores: [{name: A, target: remoteproc}, {name: B, target: remoteproc}]", 1, "the same processor"},
    {"cores: [{name: A, target: remoteproc, remoteproc: {rings: 0x1800}}]", 1, "a multiple of 4K"},
    {"cores: [{name: A, target: remoteproc, remoteproc: {rings: 0xFFFFF000}}]", 1, "end below 4G"},
    {"cores: [{name: A, target: remoteproc, remoteproc: {rings_at: 1G}}]", 1, "'rings_at' needs 'rings'"},
    {"cores: [{name: A, target: remoteproc, remoteproc: {rings: 1G}}]\nshared_memory: {address: 1G, size: "
     "16M}",
     1, "meet 'shared_memory'"},
    {"cores: [{name: A, target: remoteproc}, {name: B, target: rv32}]\nshared_memory: {address: 1G, size: "
     "16M}",
     1, "is emulated"},
    {"cores: [{name: A}]\nshared_memory: {address: 1G, size: 16M}", 2, "with a remoteproc core"},
    {"cores: [{name: A, target: remoteproc}]\nshared_memory: {address: 1G, size: 1M}\nregions: [{size: 1M, "
     "cached: false}]",
     2, "Yoke's own area"},
    {"cores: [{name: HOST, target: m33}]", 1, "always native"},
    {"cores: [{name: A, restart: always}]", 1, "never or on-failure"},
    {"cores: [{name: A, cpu: -1}]", 1, "from 0 to"},
    {"cores: [{name: A, cpu: 4294967296}]", 1, "from 0 to"},
    {"cores: [{name: A, program: ''}]", 1, "is empty"},
    {"cores: [{name: A, args: a b}]", 1, "must be a list"},
    {"cores: [{name: A, args: [a, [b]]}]", 1, "single value"},
    {HOST "regions: [{cached: maybe}]", 2, "true or false"},
    {HOST "regions: [{line: 96}]", 2, "power of two"},
    {HOST "regions: [{line: 256}]", 2, "at most 128"},
    {HOST "regions: [{size: 32}]", 2, "less than its cache line"},
    {TWO "regions: [{owner: DPS}]", 2, "did you mean 'DSP'"},
    {TWO "regions: [{owner: 2}]", 2, "from 0 to 1"},
    {TWO "regions: [{owner: DSP, cores: [HOST]}]", 2, "does not see it"},
    {TWO "regions: [{cores: [DSP, 1]}]", 2, "listed twice"},
    {TWO "limits: {members: 1}", 2, "from 2 to 127"},
    {HOST "regions:\n- size: 1M\n- size: 1G\n- size: 800M\n", 4, "shrink them by 34603008 bytes"},
    {HOST "regions: [{size: 600M}, {}, {}, {}, {}]", 2, "reaches 536870912"},
    {"cores: [{name: A, target: rv32}]\nregions: [{size: 512M}]", 2, "at most 536870912 bytes"},
    {"cores: [{name: A, target: m33}]\nlimits: {state: 15M}", 1, "state: 15728640"},
    {"cores:\n\t- name: A\n", 2, "indent with spaces"},
    {"cores:\n  - name: A\n\tcpu: 0\n", 3, "indent with spaces"},
    {"cores:\n  - name: A\n   cpu: 0\n", 3, "invalid YAML"},
    {HOST "name: caf\xE9\n", 2, "UTF-8"},
    {"name:\xC2\xA0x\n\n" HOST, 1, "no-break space"},
    {HOST "name: *other\n", 2, "&anchor"},
    {HOST "---\n" HOST, 2, "second YAML document"},
    {"cores: &self [*self]\n", 1, "levels deep"},
    {"&self {<<: *self}\n", 1, "levels deep"},
};

static void mistakes_get_line_and_cause(void **state)
{
    (void)state;
    for (size_t index = 0; index < LENGTH(mistakes); index++)
        refused(begin_file(mistakes[index].text), mistakes[index].line, mistakes[index].words);
    assert_null(system_read("absent.yaml", &problem));
    assert_non_null(strstr(problem.text, "absent.yaml: No such file"));
    assert_null(system_read(".", &problem));
    assert_non_null(strstr(problem.text, "not a regular file"));
}

static FILE *m33_file(uint64_t region_size)
{
    FILE *file =
        begin_file("cores: [{name: HOST}, {name: MCU, target: m33}]\nlimits: {state: 1M, trace: 4K}\n");
    fprintf(file, "regions: [{size: %llu}]\n", (unsigned long long)region_size);
    return file;
}

static void memory_fits_to_the_byte(void **state)
{
    (void)state;
    struct system *system = accepted(m33_file(4096));
    struct layout layout;
    layout_plan(system, &layout);
    system_free(system);
    uint64_t room = (16 << 20) - layout.area_size;
    system_free(accepted(m33_file(room)));
    refused(m33_file(room + 1), 3, "which is 1 too many");
}

static void trace_rings_yield_to_regions(void **state)
{
    (void)state;
    system_free(accepted(begin_file("cores: [{name: MCU, target: m33}]\nregions: [{size: 12M}]\n")));
    refused(begin_file("cores: [{name: MCU, target: m33}]\nregions: [{size: 12M}]\nlimits: {trace: 256K}\n"),
            2, "too many");
}

static FILE *many_cores(int count)
{
    FILE *file = begin_file("cores:\n");
    for (int id = 0; id < count; id++)
        fprintf(file, "- name: C%d\n", id);
    return file;
}

static void limits_of_the_file(void **state)
{
    (void)state;
    struct system *system = accepted(many_cores(64));
    assert_true(system->regions[0].cores == UINT64_MAX);
    system_free(system);
    refused(many_cores(65), 2, "65 entries");
    refused(repeat(begin_file(HOST "regions:\n"), "- {}\n", 17), 3, "17 entries");

    int padding = (1 << 20) - (int)strlen(HOST);
    system_free(accepted(repeat(begin_file(HOST), "#", padding)));
    refused(repeat(begin_file(HOST), "#", padding + 1), 0, "1048577 bytes is too large");
    refused(repeat(begin_file(""), "[", 1000000), 1, "levels deep");
    refused(repeat(begin_file(""), "- ", 500000), 1, "levels deep");
    refused(repeat(repeat(begin_file(""), "]", 500000), "[", 500000), 1, "invalid YAML");
    refused(repeat(begin_file("[&a x"), ", *a", 200000), 1, "more than 4096 anchors");

    FILE *bomb = begin_file("a0: &a0 [x, x, x]\n");
    for (int level = 1; level < 14; level++) {
        fprintf(bomb, "a%d: &a%d [", level, level);
        for (int copy = 0; copy < 9; copy++)
            fprintf(bomb, "*a%d,", level - 1);
        fputs("]\n", bomb);
    }
    refused(bomb, 1, "aliases expand");
}

/* The sanitizers watch; a refusal must still name the file. */
static void damaged_files_never_crash(void **state)
{
    (void)state;
    static const char original[] =
        "name: x\ncores:\n- &a {name: HOST, program: a, args: [b, c], cpu: 0}\n"
        "- <<: *a\n  name: DSP\n  target: m33\n"
        "regions: [{size: 1M, owner: 1, cores: [HOST, DSP]}]\nlimits: {lanes: 2}\n";
    static const char letters[] = "[]{}:,-&*!|>'\"#%?~ \t\n09aM\xFF";
    unsigned seed = 1;
    for (int round = 0; round < 2000; round++) {
        char text[sizeof original];
        memcpy(text, original, sizeof text);
        for (int change = 0; change <= round % 3; change++) {
            size_t place = (size_t)rand_r(&seed) % (sizeof text - 1);
            text[place] = letters[(size_t)rand_r(&seed) % sizeof letters];
        }
        struct system *system = finish_file(begin_file(text));
        assert_true(system ? system->core_count > 0 : strncmp(problem.text, "yoke.yaml:", 10) == 0);
        system_free(system);
    }
}

static void system_of_one_program(void **state)
{
    (void)state;
    struct system *system = system_for_program("./a.elf", TARGET_M33, (char *[]){"one", NULL});
    assert_null(system->path);
    assert_string_equal(system->cores[0].name, "CORE");
    assert_in_folder(system->cores[0].program, "a.elf");
    assert_string_equal(system->cores[0].arguments[0], "one");
    assert_null(system->cores[0].arguments[1]);
    assert_int_equal(system->regions[0].size, 4 << 20);
    system_free(system);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults),
        cmocka_unit_test(every_key),
        cmocka_unit_test(sizes),
        cmocka_unit_test(encodings),
        cmocka_unit_test(anchors_and_merges),
        cmocka_unit_test(mistakes_get_line_and_cause),
        cmocka_unit_test(memory_fits_to_the_byte),
        cmocka_unit_test(trace_rings_yield_to_regions),
        cmocka_unit_test(limits_of_the_file),
        cmocka_unit_test(damaged_files_never_crash),
        cmocka_unit_test(system_of_one_program),
    };
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return 1;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink("yoke.yaml");
    rmdir(folder);
    return failures;
}
