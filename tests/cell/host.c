/* libspe2 against spu.c. Usage: host IMAGE */
#include <libspe2.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "jobs.h"

#define FAILS(call, error)                                                         \
    do {                                                                           \
        errno = 0;                                                                 \
        assert_int_equal((intptr_t)(call), _Generic(call, int : -1, default : 0)); \
        assert_int_equal(errno, error);                                            \
    } while (0)
#define STORE_BYTES 0x40000u
#define WORKS(call) assert_int_equal(call, 0)

static spe_program_handle_t *program;
static struct shared shared;
static spe_stop_info_t info;
static unsigned entry;

static spe_context_ptr_t load(unsigned flags, spe_gang_context_ptr_t gang)
{
    spe_context_ptr_t spe = spe_context_create(flags, gang);
    assert_non_null(spe);
    WORKS(spe_program_load(spe, program));
    return spe;
}

static int resume(spe_context_ptr_t spe, unsigned flags)
{
    return spe_context_run(spe, &entry, flags, NULL, NULL, &info);
}

static int run_at(spe_context_ptr_t spe, enum job job, void *address)
{
    entry = SPE_DEFAULT_ENTRY;
    return spe_context_run(spe, &entry, 0, address, (void *)job, &info);
}

static void assert_stop(unsigned reason, int result)
{
    assert_int_equal(info.stop_reason, reason);
    assert_int_equal(info.result.spe_exit_code, result);
}

static void succeed(spe_context_ptr_t spe, enum job job)
{
    WORKS(run_at(spe, job, &shared));
    assert_stop(SPE_EXIT, 0);
}

struct runner {
    spe_context_ptr_t spe;
    enum job job;
    pthread_t thread;
    spe_stop_info_t info;
};

static void *run_in_thread(void *argument)
{
    struct runner *runner = argument;
    spe_context_run(runner->spe, &(unsigned){SPE_DEFAULT_ENTRY}, 0, &shared, (void *)runner->job,
                    &runner->info);
    return NULL;
}

static void start(struct runner *runner, spe_context_ptr_t spe, enum job job)
{
    *runner = (struct runner){.spe = spe, .job = job};
    WORKS(pthread_create(&runner->thread, NULL, run_in_thread, runner));
}

static void finish(struct runner *runner)
{
    pthread_join(runner->thread, NULL);
    info = runner->info;
    assert_stop(SPE_EXIT, 0);
}

static void computes_and_moves_data(void **unused)
{
    (void)unused;
    spe_context_ptr_t spe = load(0, NULL);
    succeed(spe, JOB_INTRINSICS);
    succeed(spe, JOB_HEAP);
    succeed(spe, JOB_DMA);
    assert_memory_equal(shared.result, ((uint8_t[]){0, 1, 2, 3, 4, 5, 22, 23}), 8);
    assert_memory_equal(shared.result + 8, shared.source + 8, sizeof shared.source - 8);
    assert_ptr_equal((void *)(uintptr_t)shared.speid[0], spe);

    uint64_t registers[6] = {1234, 0, (uintptr_t)&shared, 0, JOB_DMA};
    WORKS(spe_context_run(spe, &(unsigned){SPE_DEFAULT_ENTRY}, SPE_RUN_USER_REGS, registers, NULL, NULL));
    assert_int_equal(shared.speid[0], 1234);

    WORKS(spe_program_load(spe, program));
    succeed(spe, JOB_LISTS);
    assert_memory_equal(shared.result, shared.source + 64, 32);
    assert_memory_equal(shared.result + 48, shared.source + 160, 16);
    assert_memory_equal(shared.result + 256, shared.source + 64, 16);
    WORKS(spe_context_destroy(spe));
}

static void a_gang_counts_atomically(void **unused)
{
    (void)unused;
    spe_gang_context_ptr_t gang = spe_gang_context_create(0);
    struct runner runners[3];
    shared.line[0] = 0;
    for (int index = 0; index < 3; index++)
        start(&runners[index], load(0, gang), JOB_COUNT);
    for (int index = 0; index < 3; index++) {
        finish(&runners[index]);
        WORKS(spe_context_destroy(runners[index].spe));
    }
    assert_int_equal(shared.line[0], 3 * INCREMENTS);
    WORKS(spe_gang_context_destroy(gang));
    FAILS(spe_gang_context_destroy(gang), ESRCH);
}

static void mailboxes_signals_and_events(void **unused)
{
    (void)unused;
    spe_context_ptr_t spe = load(SPE_EVENTS_ENABLE | SPE_CFG_SIGNOTIFY1_OR, NULL);
    spe_event_handler_ptr_t handler = spe_event_handler_create();
    spe_event_unit_t unit = {SPE_EVENT_ALL_EVENTS, spe, {.u32 = 5}}, found[4];
    WORKS(spe_event_handler_register(handler, &unit));
    FAILS(spe_event_handler_register(handler, &unit), EEXIST);
    assert_int_equal(spe_event_wait(handler, found, 4, 0), 1);
    assert_true(found->events == SPE_EVENT_IN_MBOX && found->spe == spe && found->data.u32 == 5);

    unsigned words[] = {1, 2, 3, 4, 5, 6};
    assert_int_equal(spe_in_mbox_write(spe, words, 6, SPE_MBOX_ANY_BLOCKING), 4);
    WORKS(spe_in_mbox_write(spe, words, 1, SPE_MBOX_ANY_NONBLOCKING) | spe_in_mbox_status(spe));
    WORKS(spe_event_wait(handler, found, 4, 1) | spe_out_mbox_read(spe, words, 1));
    for (unsigned index = 0; index < 4; index++)
        WORKS(spe_signal_write(spe, 1 + index / 2, 1 + index % 2));
    unit.events = SPE_EVENT_IN_MBOX;
    WORKS(spe_event_handler_deregister(handler, &unit));
    FAILS(spe_event_handler_deregister(handler, &unit), ENOENT);
    FAILS(spe_stop_info_read(spe, &info), EAGAIN);

    struct runner runner;
    start(&runner, spe, JOB_TALK);
    assert_int_equal(spe_in_mbox_write(spe, words + 4, 2, SPE_MBOX_ALL_BLOCKING), 2);
    assert_int_equal(spe_event_wait(handler, found, 1, -1), 1);
    assert_int_equal(found->events, SPE_EVENT_OUT_INTR_MBOX);
    finish(&runner);
    assert_int_equal(spe_event_wait(handler, found, 1, 0), 1);
    assert_int_equal(found->events, SPE_EVENT_SPE_STOPPED);
    assert_int_equal(spe_out_mbox_status(spe) + spe_out_intr_mbox_status(spe), 2);
    assert_int_equal(spe_out_mbox_read(spe, words, 2), 1);
    assert_int_equal(spe_out_intr_mbox_read(spe, words + 1, 2, SPE_MBOX_ANY_BLOCKING), 1);
    assert_true(words[0] == 123456 && words[1] == 77);

    assert_int_equal(run_at(spe, JOB_STOPS, NULL), 0x1234);
    WORKS(spe_stop_info_read(spe, &info));
    assert_stop(SPE_EXIT, 0);
    WORKS(spe_stop_info_read(spe, &info));
    assert_stop(SPE_STOP_AND_SIGNAL, 0x1234);
    WORKS(spe_event_wait(handler, found, 4, 0));
    WORKS(spe_context_destroy(spe));
    WORKS(spe_event_wait(handler, found, 4, 0));
    WORKS(spe_event_handler_destroy(handler));
    FAILS(spe_event_wait(handler, found, 4, 0), ESRCH);
}

static int multiply(void *store, unsigned int offset)
{
    uint32_t word = *(uint32_t *)((char *)store + offset);
    *(int *)((char *)store + (word & 0xFFFFFF)) *= (int)(word >> 24);
    return 0;
}

static int accept_call(void *store, unsigned int offset)
{
    return *(int *)((char *)store + offset);
}

static void stops_and_callbacks(void **unused)
{
    (void)unused;
    spe_context_ptr_t spe = load(0, NULL);
    assert_int_equal(run_at(spe, JOB_STOPS, NULL), 0x1234);
    assert_int_equal(info.spu_status, 0x12340002);
    FAILS(spe_context_run(spe, &(unsigned){entry + 4}, 0, NULL, NULL, NULL), EINVAL);
    assert_int_equal(resume(spe, SPE_NO_CALLBACKS), 0x2100 + CALLBACK);
    FAILS(resume(spe, 0), EFAULT);
    assert_stop(SPE_CALLBACK_ERROR, -1);
    FAILS(resume(spe, 0), EFAULT);
    assert_stop(SPE_ISOLATION_ERROR, 3);
    WORKS(resume(spe, 0));
    assert_stop(SPE_EXIT, 42);

    FAILS(spe_callback_handler_register(multiply, CALLBACK, SPE_CALLBACK_UPDATE), ESRCH);
    FAILS(spe_callback_handler_register(multiply, 3, SPE_CALLBACK_NEW), EACCES);
    FAILS(spe_callback_handler_register(multiply, 256, SPE_CALLBACK_NEW), EINVAL);
    WORKS(spe_callback_handler_register(multiply, CALLBACK, SPE_CALLBACK_NEW));
    assert_ptr_equal(spe_callback_handler_query(CALLBACK), multiply);
    run_at(spe, JOB_CALLBACK, NULL);
    assert_stop(SPE_EXIT, 21);
    WORKS(spe_callback_handler_deregister(CALLBACK));
    FAILS(spe_callback_handler_query(CALLBACK), ESRCH);

    static const unsigned preinstalled[] = {0, 1, 5};
    for (size_t index = 0; index < sizeof preinstalled / sizeof *preinstalled; index++) {
        unsigned number = preinstalled[index];
        void *original = spe_callback_handler_query(number), *argument = (void *)(uintptr_t)number;
        FAILS(run_at(spe, JOB_PREINSTALLED, argument), EFAULT);
        assert_stop(SPE_CALLBACK_ERROR, -1);
        FAILS(spe_callback_handler_register(accept_call, number, SPE_CALLBACK_NEW), EACCES);
        WORKS(spe_callback_handler_register(accept_call, number, SPE_CALLBACK_UPDATE));
        WORKS(run_at(spe, JOB_PREINSTALLED, argument));
        WORKS(spe_callback_handler_register(original, number, SPE_CALLBACK_UPDATE));
    }
    WORKS(spe_context_destroy(spe));
}

static void the_host_reaches_the_store(void **unused)
{
    (void)unused;
    spe_context_ptr_t spe = load(0, NULL);
    unsigned local, tags;
    assert_int_equal(run_at(spe, JOB_SHOW_STORE, NULL), 1);
    assert_int_equal(spe_out_mbox_read(spe, &local, 1), 1);
    WORKS(spe_mfcio_put(spe, local, shared.result, 16, 2, 0, 0));
    WORKS(spe_mfcio_getf(spe, local + 16, shared.source + 48, 16, 15, 0, 0));
    WORKS(spe_mfcio_tag_status_read(spe, 0, SPE_TAG_ALL, &tags));
    assert_true(shared.result[0] == 99 && tags == 0x8004);
    FAILS(spe_mfcio_get(spe, local, shared.source, 16, 16, 0, 0), EINVAL);
    FAILS(spe_mfcio_get(spe, local, shared.source + 4, 16, 0, 0, 0), EINVAL);
    FAILS(spe_mfcio_get(spe, local, (void *)16, 16, 0, 0, 0), EFAULT);
    assert_int_equal(spe_ls_size_get(spe), 262144);
    uint8_t *store = spe_ls_area_get(spe);
    assert_true((uintptr_t)store <= UINT32_MAX && store[local % STORE_BYTES] == 99);
    FAILS(spe_mfcio_get(spe, 0x3FFF0, shared.source, 32, 0, 0, 0), EFAULT);
    FAILS(spe_mfcio_get(spe, local + STORE_BYTES, shared.source, 16, 0, 0, 0), EFAULT);
    WORKS(resume(spe, 0));
    assert_stop(SPE_EXIT, 49);

    assert_int_equal(run_at(spe, JOB_LEND_HEAP, NULL), 1);
    assert_int_equal(spe_out_mbox_read(spe, &local, 1), 1);
    assert_string_equal(store + local % STORE_BYTES, "heap");
    store[local % STORE_BYTES] = 77;
    WORKS(resume(spe, 0));
    assert_stop(SPE_EXIT, 77);
    WORKS(spe_context_destroy(spe));
}

static void the_store_limits_the_stack(void **unused)
{
    (void)unused;
    spe_context_ptr_t spe = load(SPE_EVENTS_ENABLE, NULL);
    WORKS(run_at(spe, JOB_USE_STACK, (void *)180000));
    FAILS(run_at(spe, JOB_USE_STACK, (void *)STORE_BYTES), EFAULT);
    assert_stop(SPE_RUNTIME_ERROR, SPE_SPU_HALT);
    FAILS(run_at(spe, JOB_BAD_FREE, NULL), EFAULT);
    assert_stop(SPE_RUNTIME_ERROR, SPE_SPU_HALT);
    WORKS(spe_context_destroy(spe));
}

static void only_a_load_resets_the_store(void **unused)
{
    (void)unused;
    spe_context_ptr_t spe = spe_context_create(0, NULL);
    for (int loads = 0; loads < 2; loads++) {
        WORKS(spe_program_load(spe, program));
        for (int runs = 1; runs <= 3; runs++) {
            WORKS(run_at(spe, JOB_COUNT_RUNS, NULL));
            assert_stop(SPE_EXIT, runs);
        }
    }
    WORKS(spe_context_destroy(spe));
}

static int get(spe_context_ptr_t spe, unsigned offset, void *address, unsigned size, unsigned tag)
{
    assert_int_equal(spe_in_mbox_write(spe, (unsigned[]){offset, size, tag}, 3, SPE_MBOX_ANY_NONBLOCKING), 3);
    return run_at(spe, JOB_GET, address);
}

static volatile sig_atomic_t signals;

static void count_signal(int number)
{
    signals += number == SIGBUS;
}

static void faults_are_reported(void **unused)
{
    (void)unused;
    spe_context_ptr_t spe = load(SPE_EVENTS_ENABLE, NULL);
    static const unsigned misaligned[][3] = {{0, 0, 3},  {0, 0, 24}, {0, 0, 16400},
                                             {8, 8, 16}, {4, 8, 4},  {2, 2, 4}};
    for (size_t index = 0; index < sizeof misaligned / sizeof *misaligned; index++) {
        FAILS(get(spe, misaligned[index][0], shared.source + misaligned[index][1], misaligned[index][2], 0),
              EIO);
        assert_stop(SPE_RUNTIME_EXCEPTION, SPE_DMA_ALIGNMENT);
    }
    FAILS(get(spe, 0, (void *)16, 16, 0), EIO);
    assert_stop(SPE_RUNTIME_EXCEPTION, SPE_DMA_STORAGE);
    FAILS(get(spe, 0, &shared, 16, 32), EIO);
    assert_stop(SPE_RUNTIME_EXCEPTION, SPE_INVALID_DMA);
    FAILS(run_at(spe, JOB_BAD_COMMAND, NULL), EIO);
    assert_stop(SPE_RUNTIME_EXCEPTION, SPE_INVALID_DMA);
    FAILS(run_at(spe, JOB_BAD_CHANNEL, NULL), EFAULT);
    assert_stop(SPE_RUNTIME_ERROR, SPE_SPU_INVALID_CHANNEL);
    FAILS(run_at(spe, JOB_HALT, NULL), EFAULT);
    assert_stop(SPE_RUNTIME_ERROR, SPE_SPU_HALT);
    FAILS(run_at(spe, JOB_CRASH, (void *)16), EFAULT);
    WORKS(spe_stop_info_read(spe, &info));
    assert_stop(SPE_RUNTIME_ERROR, SPE_SPU_HALT);
    FAILS(spe_stop_info_read(spe, &info), EAGAIN);
    WORKS(spe_context_destroy(spe));

    spe = load(0, NULL);
    signal(SIGBUS, SIG_DFL);
    FAILS(get(spe, 0, &shared, 3, 0), EIO);
    signal(SIGBUS, count_signal);
    FAILS(get(spe, 0, &shared, 3, 0), EFAULT);
    assert_stop(SPE_RUNTIME_FATAL, EINTR);
    assert_int_equal(signals, 1);
    WORKS(spe_context_destroy(spe));
}

static void destroying_ends_a_run(void **unused)
{
    (void)unused;
    spe_context_ptr_t spe = load(0, NULL);
    struct runner runner;
    start(&runner, spe, JOB_GET);
    assert_int_equal(spe_in_mbox_write(spe, (unsigned[]){0}, 1, SPE_MBOX_ALL_BLOCKING), 1);
    while (spe_in_mbox_status(spe) < 4)
        sched_yield();
    WORKS(spe_context_destroy(spe));
    pthread_join(runner.thread, NULL);
    assert_int_equal(runner.info.stop_reason, SPE_RUNTIME_FATAL);
}

struct listener {
    spe_context_ptr_t spe;
    pthread_t thread;
    int words, error;
};

static void *listen_until_error(void *argument)
{
    struct listener *listener = argument;
    while (spe_out_intr_mbox_read(listener->spe, &(unsigned){0}, 1, SPE_MBOX_ALL_BLOCKING) == 1)
        listener->words++;
    listener->error = errno;
    return NULL;
}

static void start_listener(struct listener *listener, spe_context_ptr_t spe)
{
    *listener = (struct listener){.spe = spe};
    WORKS(pthread_create(&listener->thread, NULL, listen_until_error, listener));
}

static void a_mailbox_wait_outlasts_an_exit(void **unused)
{
    (void)unused;
    spe_context_ptr_t spe = load(SPE_EVENTS_ENABLE, NULL);
    struct listener listener;
    start_listener(&listener, spe);
    for (int run = 0; run < 3; run++)
        succeed(spe, JOB_INTERRUPT);
    FAILS(run_at(spe, JOB_HALT, NULL), EFAULT);
    pthread_join(listener.thread, NULL);
    assert_int_equal(listener.words, 3);
    assert_int_equal(listener.error, EIO);

    WORKS(spe_program_load(spe, program));
    start_listener(&listener, spe);
    succeed(spe, JOB_INTERRUPT);
    while (spe_out_intr_mbox_status(spe))
        sched_yield();
    WORKS(spe_context_destroy(spe));
    pthread_join(listener.thread, NULL);
    assert_int_equal(listener.error, ESRCH);
}

static void mistakes_give_errno(void **unused)
{
    (void)unused;
    FAILS(spe_context_create(1, NULL), EINVAL);
    FAILS(spe_context_create(SPE_ISOLATE, NULL), ENODEV);
    FAILS(spe_context_create(0, (void *)&shared), ESRCH);
    FAILS(spe_image_open("/nonexistent"), ENOENT);
    FAILS(spe_image_open("/dev/null"), EACCES);
    FAILS(spe_image_open("/bin/sh"), EINVAL);
    FAILS(spe_image_close(NULL), EINVAL);
    assert_int_equal(spe_cpu_info_get(SPE_COUNT_USABLE_SPES, -1), 8);
    FAILS(spe_cpu_info_get(SPE_COUNT_PHYSICAL_CPU_NODES, 0), EINVAL);

    spe_gang_context_ptr_t gang = spe_gang_context_create(0);
    FAILS(spe_context_create_affinity(0, NULL, gang), ENOTSUP);
    WORKS(spe_gang_context_destroy(gang));

    spe_context_ptr_t spe = spe_context_create(SPE_MAP_PS, NULL);
    FAILS(spe_ps_area_get(spe, SPE_CONTROL_AREA), ENOTSUP);
    FAILS(spe_program_load(spe, NULL), EINVAL);
    FAILS(spe_program_load(spe, &(spe_program_handle_t){sizeof *program, shared.source, NULL}), EINVAL);
    FAILS(run_at(spe, JOB_DMA, NULL), EINVAL);
    FAILS(spe_in_mbox_write(spe, &entry, 1, 4), EINVAL);
    FAILS(spe_signal_write(spe, 0, 1), EINVAL);
    FAILS(spe_stop_info_read(spe, &info), ENOTSUP);
    WORKS(spe_context_destroy(spe));

    spe_context_ptr_t bad[] = {NULL, spe, (void *)&shared};
    for (int index = 0; index < 3; index++) {
        FAILS(spe_context_destroy(bad[index]), ESRCH);
        FAILS(spe_program_load(bad[index], program), ESRCH);
        FAILS(run_at(bad[index], JOB_DMA, NULL), ESRCH);
        FAILS(spe_out_mbox_status(bad[index]), ESRCH);
        FAILS(spe_ls_area_get(bad[index]), ESRCH);
    }
}

int main(int count, char **arguments)
{
    program = count == 2 ? spe_image_open(arguments[1]) : NULL;
    if (!program) {
        perror("host IMAGE");
        return 2;
    }
    for (size_t index = 0; index < sizeof shared.source; index++)
        shared.source[index] = (uint8_t)(index % 251);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(computes_and_moves_data),
        cmocka_unit_test(a_gang_counts_atomically),
        cmocka_unit_test(mailboxes_signals_and_events),
        cmocka_unit_test(stops_and_callbacks),
        cmocka_unit_test(the_host_reaches_the_store),
        cmocka_unit_test(faults_are_reported),
        cmocka_unit_test(mistakes_give_errno),
        cmocka_unit_test(destroying_ends_a_run),
        cmocka_unit_test(the_store_limits_the_stack),
        cmocka_unit_test(only_a_load_resets_the_store),
        cmocka_unit_test(a_mailbox_wait_outlasts_an_exit),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return spe_image_close(program) != 0 || failures;
}
