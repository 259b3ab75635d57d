/* Arguments: the embedded core's target, and the same image as a file. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>
#include <yoke/offload.h>

#include <cmocka.h>

#include "jobs.h"

#define SUCCEEDS(call) assert_int_equal(call, 0)

enum {
    MEMBERS = 3
};

extern yoke_program core_program;
_Alignas(YOKE_ATOMIC_LINE_BYTES) uint32_t counter[YOKE_ATOMIC_LINE_BYTES / sizeof(uint32_t)];

static bool is_native;
static const char *image_path;

static yoke_context *loaded(unsigned flags, yoke_gang *gang)
{
    yoke_context *context;
    if (yoke_context_create(flags, gang, &context) < 0 || yoke_context_load(context, &core_program) < 0)
        fail_msg("%s", yoke_offload_problem());
    return context;
}

static yoke_stop run(yoke_context *context, enum job job, uint64_t argument)
{
    yoke_stop stop;
    SUCCEEDS(yoke_context_run(context, (uint64_t[]){job, argument, 0}, &stop));
    return stop;
}

static void expect(yoke_stop stop, yoke_stop_reason reason, int code)
{
    if (stop.reason != reason || stop.code != code)
        fail_msg("the core %s; expected reason %d and code %d", stop.text, reason, code);
}

struct background {
    yoke_context *context;
    enum job job;
    yoke_stop stop;
    pthread_t thread;
};

static void *run_behind(void *argument)
{
    struct background *background = argument;
    background->stop = run(background->context, background->job, 0);
    return NULL;
}

static void begin(struct background *background, yoke_context *context, enum job job)
{
    *background = (struct background){.context = context, .job = job};
    SUCCEEDS(pthread_create(&background->thread, NULL, run_behind, background));
}

static void end(struct background *background, yoke_stop_reason reason)
{
    pthread_join(background->thread, NULL);
    expect(background->stop, reason, 0);
}

static void *load_and_leave(void *context)
{
    *(yoke_context **)context = loaded(0, NULL);
    return NULL;
}

static void a_context_outlasts_its_loader_and_starts_afresh(void **state)
{
    (void)state;
    yoke_context *context;
    pthread_t loader;
    pthread_create(&loader, NULL, load_and_leave, &context);
    pthread_join(loader, NULL);
    expect(run(context, JOB_COUNT, 10), YOKE_STOP_EXIT, 11);
    expect(run(context, JOB_COUNT, 20), YOKE_STOP_EXIT, 21);
    SUCCEEDS(yoke_context_destroy(context));
}

static void the_host_reaches_a_stopped_core(void **state)
{
    (void)state;
    yoke_context *context = loaded(0, NULL);
    yoke_stop stop = run(context, JOB_STOP, 0);
    expect(stop, YOKE_STOP_SIGNAL, 5);
    uint32_t variable = (uint32_t)stop.value;
    int value = 0;
    SUCCEEDS(yoke_context_put(context, variable, &value, sizeof value));
    assert_int_equal(value, 7);
    SUCCEEDS(yoke_context_get(context, variable, &(int){30}, sizeof value));
    assert_int_equal(yoke_context_put(context, variable, (void *)8, 4), YOKE_ERROR_FOREIGN);
    assert_int_equal(yoke_context_put(context, 2 * YOKE_STORE_BYTES - 2, &value, 4), YOKE_ERROR_FOREIGN);
    SUCCEEDS(yoke_context_resume(context, 4, &stop));
    expect(stop, YOKE_STOP_SIGNAL, 6);
    char *store = yoke_context_store(context);
    assert_in_range((uintptr_t)store, 1, UINT32_MAX);
    assert_int_equal(*(int *)(store + (is_native ? variable : variable % YOKE_STORE_BYTES)), 30);
    assert_int_equal(*(int *)(store + stop.value % YOKE_STORE_BYTES), 4); /* on its stack */
    SUCCEEDS(yoke_context_resume(context, 0, &stop));
    expect(stop, YOKE_STOP_EXIT, 34);
    assert_int_equal(yoke_context_resume(context, 0, &stop), YOKE_ERROR_STATE);
    SUCCEEDS(yoke_context_destroy(context));
}

static void a_kill_ends_only_the_present_core(void **state)
{
    (void)state;
    yoke_context *context = loaded(0, NULL);
    yoke_stop stop = run(context, JOB_STOP, 0);
    SUCCEEDS(yoke_context_kill(context));
    SUCCEEDS(yoke_context_load(context, &core_program));
    expect(run(context, JOB_STOP, 0), YOKE_STOP_SIGNAL, 5);
    SUCCEEDS(yoke_context_kill(context));
    SUCCEEDS(yoke_context_resume(context, 0, &stop));
    expect(stop, YOKE_STOP_KILLED, 0);
    SUCCEEDS(yoke_context_destroy(context));
}

static int has_stopped(void *context)
{
    return yoke_context_ready(context) & YOKE_READY_STOPPED;
}

static void mailboxes_keep_order_and_depth(void **state)
{
    (void)state;
    yoke_context *context = loaded(0, NULL);
    for (uint32_t word = 1; word <= 4; word++)
        SUCCEEDS(yoke_context_send(context, word, YOKE_NO_WAIT));
    assert_int_equal(yoke_context_send(context, 5, yoke_after_ms(1)), YOKE_ERROR_TIMEOUT);
    assert_int_equal(yoke_context_count(context, YOKE_MAILBOX_IN), 4);
    assert_int_equal(yoke_context_arm(context), 0);
    struct background core;
    begin(&core, context, JOB_ECHO);
    assert_int_equal(poll(&(struct pollfd){yoke_context_descriptor(context), POLLIN, 0}, 1, -1), 1);
    uint32_t answer;
    for (uint32_t word = 1; word <= 500; word++) {
        if (word > 4)
            SUCCEEDS(yoke_context_send(context, word, YOKE_FOREVER));
        if (word % 100 == 0)
            yoke_sleep_until(yoke_after_ms(2)); /* so that the core sleeps too */
        SUCCEEDS(yoke_context_receive(context, word % 2 ? YOKE_MAILBOX_OUT : YOKE_MAILBOX_INTERRUPT, &answer,
                                      YOKE_FOREVER));
        assert_int_equal(answer, word + 1);
    }
    assert_int_equal(yoke_context_load(context, &core_program), YOKE_ERROR_STATE);
    SUCCEEDS(yoke_context_send(context, 0, YOKE_FOREVER));
    assert_int_equal(yoke_context_receive(context, YOKE_MAILBOX_OUT, &answer, YOKE_FOREVER),
                     YOKE_ERROR_PEER_GONE);
    assert_int_equal(yoke_offload_wait(has_stopped, context, YOKE_FOREVER), YOKE_READY_STOPPED);
    end(&core, YOKE_STOP_EXIT);
    SUCCEEDS(yoke_context_destroy(context));
}

static void signal_words_replace_or_add(void **state)
{
    (void)state;
    yoke_context *context = loaded(YOKE_CONTEXT_OR_SIGNAL_1, NULL);
    for (unsigned write = 0; write < 4; write++)
        SUCCEEDS(yoke_context_signal(context, write % 2, 1u << write));
    expect(run(context, JOB_SIGNALS, 0), YOKE_STOP_EXIT, 0);
    for (unsigned index = 0; index < 2; index++) {
        uint32_t bits;
        SUCCEEDS(yoke_context_take_signal(context, index, &bits, YOKE_NO_WAIT));
        assert_int_equal(bits, index ? 2 | 8 : 4);
    }
    SUCCEEDS(yoke_context_destroy(context));
}

static void dma_reaches_any_address(void **state)
{
    (void)state;
    static unsigned char global[DMA_BYTES + 2];
    unsigned char *shared = yoke_offload_allocate(sizeof global), *places[] = {global, shared};
    yoke_context *context = loaded(0, NULL);
    for (size_t place = 0; place < 2; place++) {
        unsigned char *bytes = places[place];
        for (size_t index = 0; index < sizeof global; index++)
            bytes[index] = (unsigned char)(index % 251);
        expect(run(context, JOB_INVERT, (uintptr_t)bytes + 1), YOKE_STOP_EXIT, 0);
        for (size_t index = 0; index < sizeof global; index++)
            assert_int_equal(bytes[index], index % 251 ^ (index >= 1 && index <= DMA_BYTES ? 0xFF : 0));
    }
    expect(run(context, JOB_INVERT, 16), YOKE_STOP_EXIT, -YOKE_ERROR_FOREIGN);
    expect(run(context, JOB_DMA_AFTER_ERRORS, (uintptr_t)global), YOKE_STOP_EXIT, 0);
    SUCCEEDS(yoke_context_destroy(context));
    SUCCEEDS(yoke_offload_free(shared));
    assert_int_equal(yoke_offload_free(shared), YOKE_ERROR_FOREIGN);
    shared = yoke_offload_allocate(YOKE_OFFLOAD_REGION_BYTES);
    assert_int_equal(shared[1], 0);
    assert_null(yoke_offload_allocate(1));
    SUCCEEDS(yoke_offload_free(shared));
}

static void a_gang_adds_atomically_and_falls_together(void **state)
{
    (void)state;
    yoke_gang *gang;
    SUCCEEDS(yoke_gang_create(&gang));
    yoke_context *members[MEMBERS];
    for (size_t index = 0; index < MEMBERS; index++)
        members[index] = loaded(0, gang);
    yoke_stop stops[MEMBERS];
    assert_int_equal(yoke_gang_run(gang, NULL, stops, MEMBERS - 1), YOKE_ERROR_ARGUMENT);
    SUCCEEDS(yoke_gang_run(gang, (const uint64_t[][3]){{JOB_ADD}, {JOB_ADD}, {JOB_ADD}}, stops, MEMBERS));
    for (size_t index = 0; index < MEMBERS; index++)
        expect(stops[index], YOKE_STOP_EXIT, 0);
    assert_int_equal(counter[0], MEMBERS * ADDITIONS);
    SUCCEEDS(yoke_gang_run(gang, (const uint64_t[][3]){{JOB_ECHO}, {JOB_ABORT}, {JOB_SPIN}}, stops, MEMBERS));
    expect(stops[0], YOKE_STOP_KILLED, 0);
    expect(stops[1], YOKE_STOP_FAULT, YOKE_FAULT_HALT);
    expect(stops[2], YOKE_STOP_KILLED, 0);
    SUCCEEDS(yoke_context_destroy(members[1]));
    SUCCEEDS(yoke_gang_destroy(gang));
    expect(run(members[0], JOB_COUNT, 0), YOKE_STOP_EXIT, 1);
    SUCCEEDS(yoke_context_destroy(members[0]));
    SUCCEEDS(yoke_context_destroy(members[2]));
}

static void files_need_permission(void **state)
{
    (void)state;
    char path[PATH_BYTES] = "offload.XXXXXX", text[16] = "";
    int file = mkstemp(path);
    assert_int_equal(write(file, "ab", 2), 2);
    for (unsigned flags = 0; flags <= YOKE_CONTEXT_FILES; flags += YOKE_CONTEXT_FILES) {
        yoke_context *context = loaded(flags, NULL);
        expect(run(context, JOB_FILE, (uintptr_t)path), YOKE_STOP_EXIT, flags ? 0 : EACCES);
        SUCCEEDS(yoke_context_destroy(context));
    }
    assert_int_equal(pread(file, text, sizeof text - 1, 0), 5);
    assert_string_equal(text, "aba42");
    close(file);
    unlink(path);
}

static void faults_are_reported_even_if_the_host_ignores_its_children(void **state)
{
    (void)state;
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    yoke_context *context = loaded(0, NULL);
    yoke_stop stop = run(context, JOB_CRASH, 0);
    expect(stop, YOKE_STOP_FAULT, YOKE_FAULT_ACCESS);
    assert_int_equal(stop.value, WILD_ADDRESS);
    expect(run(context, JOB_OVERFLOW, 0), YOKE_STOP_FAULT, YOKE_FAULT_ACCESS);
    expect(run(context, JOB_BAD_DMA, 9), YOKE_STOP_FAULT, YOKE_FAULT_DMA_ADDRESS);
    expect(run(context, JOB_COUNT, 2), YOKE_STOP_EXIT, 3);
    SUCCEEDS(yoke_context_destroy(context));
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
}

static void destroying_ends_a_run_and_spares_other_children(void **state)
{
    (void)state;
    pid_t other = fork();
    if (other == 0)
        _exit(9);
    struct background core;
    uint32_t word;
    begin(&core, loaded(0, NULL), JOB_SPIN);
    SUCCEEDS(yoke_context_receive(core.context, YOKE_MAILBOX_OUT, &word, YOKE_FOREVER));
    SUCCEEDS(yoke_context_destroy(core.context));
    end(&core, YOKE_STOP_KILLED);
    int status;
    assert_int_equal(wait(&status), other);
    assert_int_equal(WEXITSTATUS(status), 9);
    assert_int_equal(wait(&status), -1);
}

static void no_core_outlives_its_host(void **state)
{
    (void)state;
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (fork() == 0) {
        run(loaded(0, NULL), JOB_STOP, 0);
        kill(getpid(), SIGKILL);
    }
    for (int ended = 0, status; ended < 2; ended++) {
        assert_true(wait(&status) > 0);
        assert_int_equal(WTERMSIG(status), SIGKILL);
    }
}

static void a_load_notices_that_an_image_has_changed(void **state)
{
    (void)state;
    FILE *file = fopen(image_path, "rb");
    static _Alignas(16) char bytes[4 << 20];
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    yoke_program program = {sizeof program, bytes, core_program.toe_shadow};
    yoke_context *context;
    SUCCEEDS(yoke_context_create(0, NULL, &context));
    SUCCEEDS(yoke_context_load(context, &program));
    for (char *name; (name = memmem(bytes, size, ".yoke.offload", strlen(".yoke.offload")));)
        name[1] = 'j';
    assert_int_equal(yoke_context_load(context, &program), YOKE_ERROR_IMAGE);
    expect(run(context, JOB_COUNT, 1), YOKE_STOP_EXIT, 2);
    SUCCEEDS(yoke_context_destroy(context));
}

static void bad_handles_and_images_are_refused(void **state)
{
    (void)state;
    yoke_context *context;
    yoke_program *program;
    yoke_stop stop;
    assert_int_equal(yoke_context_create(1u << 20, NULL, &context), YOKE_ERROR_ARGUMENT);
    assert_int_equal(yoke_context_create(0, (yoke_gang *)&stop, &context), YOKE_ERROR_BAD_HANDLE);
    SUCCEEDS(yoke_context_create(0, NULL, &context));
    assert_int_equal(yoke_context_run(context, NULL, &stop), YOKE_ERROR_STATE);
    assert_int_equal(yoke_context_load(context, &(yoke_program){sizeof *program, "text", NULL}),
                     YOKE_ERROR_IMAGE);
    assert_int_equal(yoke_program_open("missing", &program), YOKE_ERROR_SYSTEM);
    assert_int_equal(errno, ENOENT);
    assert_int_equal(yoke_program_open(image_path, &program), YOKE_ERROR_IMAGE);
    assert_non_null(strstr(yoke_offload_problem(), "variable counter"));
    assert_int_equal(yoke_program_close(&core_program), YOKE_ERROR_BAD_HANDLE);
    SUCCEEDS(yoke_context_destroy(context));
    assert_int_equal(yoke_context_destroy(context), YOKE_ERROR_BAD_HANDLE);
    assert_int_equal(yoke_context_run(NULL, NULL, &stop), YOKE_ERROR_BAD_HANDLE);
}

/* Applies `action` to two system calls; to prctl() only if it is PR_SET_PTRACER. */
static bool filter_calls(uint32_t one, uint32_t other, uint32_t action)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, one, 1, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, other, 0, 4),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_prctl, 0, 2),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PR_SET_PTRACER, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, action),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
                 &(struct sock_fprog){sizeof steps / sizeof *steps, steps}) == 0;
}

/* For a filter's sake. Gives the child's status. */
static int in_child(int (*body)(unsigned flags), unsigned flags)
{
    pid_t child = fork();
    if (child == 0)
        _exit(body(flags));
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static volatile sig_atomic_t tracer_requests;

static void count_request(int number)
{
    tracer_requests += number == SIGSYS;
}

static int count_tracer_requests(unsigned flags)
{
    yoke_context *context;
    sigaction(SIGSYS, &(struct sigaction){.sa_handler = count_request}, NULL);
    if (!filter_calls(SYS_prctl, SYS_prctl, SECCOMP_RET_TRAP) ||
        yoke_context_create(flags, NULL, &context) < 0)
        return 99;
    return tracer_requests;
}

/* A filter sees the request also where the kernel has no Yama. */
static void the_host_lets_its_cores_past_yama(void **state)
{
    (void)state;
    assert_int_equal(in_child(count_tracer_requests, 0), W_EXITCODE(1, 0));
    assert_int_equal(in_child(count_tracer_requests, YOKE_CONTEXT_HOST_DMA), W_EXITCODE(0, 0));
}

/* Gives 0 if the core did its work, or else its fault. */
static int copy_under_deadly_filter(unsigned flags)
{
    static unsigned char bytes[DMA_BYTES];
    yoke_context *context;
    yoke_stop stop;
    if (setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) != 0 ||
        !filter_calls(SYS_process_vm_readv, SYS_process_vm_writev, SECCOMP_RET_KILL_PROCESS) ||
        yoke_context_create(flags, NULL, &context) < 0 || yoke_context_load(context, &core_program) < 0 ||
        yoke_context_run(context, (uint64_t[]){JOB_INVERT, (uintptr_t)bytes, 0}, &stop) < 0)
        return 99;
    return stop.code ? stop.code : bytes[DMA_BYTES - 1] != 0xFF;
}

static void a_flag_spares_cores_a_filter_that_kills(void **state)
{
    (void)state;
    assert_int_equal(in_child(copy_under_deadly_filter, 0), W_EXITCODE(is_native ? YOKE_FAULT_LOST : 0, 0));
    SUCCEEDS(in_child(copy_under_deadly_filter, YOKE_CONTEXT_HOST_DMA));
}

/* The filter cannot be taken off again, so this test is the last. */
static void dma_needs_no_process_vm_calls(void **state)
{
    assert_true(filter_calls(SYS_process_vm_readv, SYS_process_vm_writev, SECCOMP_RET_ERRNO | EPERM));
    assert_int_equal(process_vm_readv(getpid(), NULL, 0, NULL, 0, 0), -1);
    dma_reaches_any_address(state);
}

int main(int count, char **arguments)
{
    if (count != 3)
        return EXIT_FAILURE;
    is_native = strcmp(arguments[1], "native") == 0;
    image_path = arguments[2];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_context_outlasts_its_loader_and_starts_afresh),
        cmocka_unit_test(the_host_reaches_a_stopped_core),
        cmocka_unit_test(a_kill_ends_only_the_present_core),
        cmocka_unit_test(mailboxes_keep_order_and_depth),
        cmocka_unit_test(signal_words_replace_or_add),
        cmocka_unit_test(dma_reaches_any_address),
        cmocka_unit_test(a_gang_adds_atomically_and_falls_together),
        cmocka_unit_test(files_need_permission),
        cmocka_unit_test(faults_are_reported_even_if_the_host_ignores_its_children),
        cmocka_unit_test(destroying_ends_a_run_and_spares_other_children),
        cmocka_unit_test(no_core_outlives_its_host),
        cmocka_unit_test(a_load_notices_that_an_image_has_changed),
        cmocka_unit_test(bad_handles_and_images_are_refused),
        cmocka_unit_test(the_host_lets_its_cores_past_yama),
        cmocka_unit_test(a_flag_spares_cores_a_filter_that_kills),
        cmocka_unit_test(dma_needs_no_process_vm_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
