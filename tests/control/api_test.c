/* yoke/control.h. The arguments are the build folder, which is also the working directory, and a target. */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <yoke/yoke.h>

#include "scratch.h"

enum {
    HOST,
    DSP
};

static char image[64];

#define expect(call, result) assert_int_equal(call, result)

static yoke_core_status describe(void)
{
    yoke_core_status status;
    expect(yoke_core_describe(DSP, &status), 0);
    return status;
}

static uint64_t symbol(const char *name)
{
    uint64_t address;
    expect(yoke_core_symbol(DSP, name, &address), 0);
    return address;
}

static uint32_t peek(const char *name)
{
    uint32_t value;
    expect(yoke_core_read(DSP, symbol(name), &value, sizeof value), 0);
    return value;
}

static void poke(const char *name, uint32_t value)
{
    expect(yoke_core_write(DSP, symbol(name), &value, sizeof value), 0);
}

static int find_queue(yoke_time deadline)
{
    yoke_queue queue;
    return yoke_queue_open("subject", deadline, &queue);
}

static void start_and_meet(void)
{
    expect(yoke_core_start(DSP), 0);
    expect(find_queue(yoke_after_ms(60000)), 0);
}

static int attach(void **state)
{
    (void)state;
    return yoke_attach();
}

static int stop_and_detach(void **state)
{
    (void)state;
    return yoke_core_stop(DSP) | yoke_detach();
}

static void a_loaded_core_is_in_memory_but_has_not_run(void **state)
{
    (void)state;
    expect(describe().state, YOKE_CORE_OFFLINE);
    expect(yoke_core_load(DSP, NULL, NULL), 0);
    expect(describe().state, YOKE_CORE_LOADED);
    expect(peek("input"), 7);
    expect(peek("output"), 0);
    poke("input", 21);
    start_and_meet();
    expect(describe().state, YOKE_CORE_RUNNING);
    expect(peek("output"), 42);
    expect(peek("arguments"), 1);
}

static void a_start_without_load_takes_the_last_image_afresh(void **state)
{
    (void)state;
    expect(yoke_core_load(DSP, NULL, NULL), 0);
    expect(yoke_core_load(DSP, image, (const char *[]){"a", "", "b c", NULL}), 0);
    poke("input", 1);
    expect(yoke_core_load(DSP, "absent", NULL), YOKE_ERROR_IMAGE);
    assert_non_null(strstr(yoke_control_message(), "absent: No such file"));
    expect(peek("input"), 1);
    expect(yoke_core_stop(DSP), 0);
    start_and_meet();
    expect(peek("output"), 14);
    expect(peek("arguments"), 3);
}

static void symbols_work_straight_after_start(void **state)
{
    (void)state;
    for (uint32_t boots = 1; boots <= 5; boots++) {
        expect(yoke_core_start(DSP), 0);
        assert_true(symbol("main") != symbol("input"));
        expect(peek("input"), 7);
        expect(describe().boots, boots);
        expect(yoke_core_stop(DSP), 0);
    }
}

static void a_large_block_goes_there_and_back(void **state)
{
    (void)state;
    static uint8_t written[70000], read[sizeof written];
    for (size_t index = 0; index < sizeof written; index++)
        written[index] = (uint8_t)(index % 251);
    start_and_meet();
    expect(yoke_core_write(DSP, symbol("block"), written, sizeof written), 0);
    expect(yoke_core_read(DSP, symbol("block"), read, sizeof read), 0);
    assert_memory_equal(written, read, sizeof read);
}

static void a_core_that_has_ended_holds_nothing(void **state)
{
    (void)state;
    start_and_meet();
    expect(yoke_core_stop(DSP), 0);
    expect(describe().state, YOKE_CORE_OFFLINE);
    assert_true(find_queue(YOKE_NO_WAIT) < 0);

    for (uint32_t status = 0; status <= 3; status += 3) {
        expect(yoke_core_load(DSP, NULL, NULL), 0);
        poke("exit_status", status);
        expect(yoke_core_start(DSP), 0);
        while (describe().state == YOKE_CORE_RUNNING)
            usleep(1000);
        assert_true(find_queue(YOKE_NO_WAIT) < 0);
        expect(describe().state, status ? YOKE_CORE_FAILED : YOKE_CORE_EXITED);
        expect(describe().exit_status, status);
    }
}

static void mistakes_are_errors(void **state)
{
    (void)state;
    uint64_t word = 5;
    expect(yoke_core_start(-1), YOKE_ERROR_ARGUMENT);
    expect(yoke_core_stop(2), YOKE_ERROR_ARGUMENT);
    expect(yoke_core_describe(DSP, NULL), YOKE_ERROR_ARGUMENT);
    expect(yoke_core_start(HOST), YOKE_ERROR_IMAGE);
    expect(yoke_core_symbol(DSP, "main", &word), YOKE_ERROR_STATE);
    expect(yoke_core_read(DSP, 0, &word, 4), YOKE_ERROR_STATE);
    static char huge[70000];
    memset(huge, 'x', sizeof huge - 1);
    expect(yoke_core_load(DSP, NULL, (const char *[]){huge, NULL}), YOKE_ERROR_TOO_BIG);

    start_and_meet();
    expect(yoke_core_start(DSP), YOKE_ERROR_STATE);
    expect(yoke_core_load(DSP, NULL, NULL), YOKE_ERROR_STATE);
    expect(yoke_core_symbol(DSP, "absent", &word), YOKE_ERROR_NOT_FOUND);
    expect(yoke_core_read(DSP, UINT64_MAX - 3, &word, 8), YOKE_ERROR_FOREIGN);
    expect(yoke_core_write(DSP, 0xF0000000, &word, 4), YOKE_ERROR_FOREIGN);
    expect(word, 5);

    expect(yoke_detach(), 0);
    expect(yoke_core_stop(DSP), YOKE_ERROR_NOT_ATTACHED);
    expect(yoke_attach(), 0);
    expect(describe().state, YOKE_CORE_RUNNING);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 2;
    snprintf(image, sizeof image, "bin/control-subject-%s", argv[2]);
    scratch_system("cores:\n- name: HOST\n- {name: DSP, target: %s, program: '%s/%s', args: [one]}\n",
                   argv[2], argv[1], image);
#define test(function) cmocka_unit_test_setup_teardown(function, attach, stop_and_detach)
    const struct CMUnitTest tests[] = {
        test(a_loaded_core_is_in_memory_but_has_not_run),
        test(a_start_without_load_takes_the_last_image_afresh),
        test(symbols_work_straight_after_start),
        test(a_large_block_goes_there_and_back),
        test(a_core_that_has_ended_holds_nothing),
        test(mistakes_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
