/* A context's core as a Linux process. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include "offload/bell.h"
#include "offload/core/core.h"

enum {
    FAULT_STACK_BYTES = 64 * 1024,
    GUARD_BYTES = 4096
};

extern char yoke_store_start[], yoke_store_data_end[]; /* from yoke_store.ld */

static char *region;
static int descriptor;
static pid_t host;
static bool reaches_host;

static void report_crash(int number, siginfo_t *information, void *unused)
{
    (void)unused;
    yoke_fault fault = number == SIGSEGV || number == SIGBUS ? YOKE_FAULT_ACCESS
                       : number == SIGILL                    ? YOKE_FAULT_INSTRUCTION
                       : number == SIGFPE                    ? YOKE_FAULT_ARITHMETIC
                                                             : YOKE_FAULT_HALT;
    yoke_host_fault(fault, information->si_code > 0 ? (uintptr_t)information->si_addr : 0);
}

/* The host may ignore SIGCHLD or reap every child, and then cannot learn our status from Linux. */
static void report_exit(int status, void *unused)
{
    (void)unused;
    yoke_host_record_ending(OFFLOAD_EXITED, (uint64_t)status);
}

static void catch_endings(void)
{
    static char stack[FAULT_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
    const struct sigaction report = {.sa_sigaction = report_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t index = 0; index < sizeof crashes / sizeof *crashes; index++)
        sigaction(crashes[index], &report, NULL);
    /* What the terminal's signals mean is for the host to decide. */
    static const int ignored[] = {SIGINT, SIGQUIT, SIGHUP};
    for (size_t index = 0; index < sizeof ignored / sizeof *ignored; index++)
        sigaction(ignored[index], &(struct sigaction){.sa_handler = SIG_IGN}, NULL);
    on_exit(report_exit, NULL);
}

static void *map(void *address, size_t size, int file, off_t offset)
{
    void *memory =
        mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | (address ? MAP_FIXED : 0), file, offset);
    if (memory == MAP_FAILED) {
        perror("yoke: a core cannot map its context");
        _exit(EXIT_FAILURE);
    }
    return memory;
}

/* The first byte that the stack may use. A guard below it keeps it out of the variables. */
static char *stack_bottom(void)
{
    return yoke_store_data_end + -(uintptr_t)yoke_store_data_end % GUARD_BYTES + GUARD_BYTES;
}

static void move_into_store(int memory)
{
    ssize_t size = yoke_store_data_end - yoke_store_start;
    if (pwrite(memory, yoke_store_start, (size_t)size, OFFLOAD_STORE_OFFSET) != size)
        _exit(EXIT_FAILURE);
    map(yoke_store_start, YOKE_STORE_BYTES, memory, OFFLOAD_STORE_OFFSET);
    if (getpagesize() == GUARD_BYTES)
        mprotect(stack_bottom() - GUARD_BYTES, GUARD_BYTES, PROT_NONE);
}

/* Before the program's own constructors. The C library passes main()'s arguments to each. */
__attribute__((constructor(101))) static void join(int count, char **arguments)
{
    int memory, region_file;
    if (count != 2 ||
        sscanf(arguments[1], OFFLOAD_ARGUMENT "%d,%d,%d", &memory, &region_file, &descriptor) != 3)
        return;
    struct offload_wire *wire = map(NULL, sizeof *wire, memory, OFFLOAD_WIRE_OFFSET);
    region = map(NULL, OFFLOAD_REGION_FILE_BYTES, region_file, 0);
    move_into_store(memory);
    host = getppid();
    reaches_host = wire->flags & OFFLOAD_MAY_REACH_HOST;

    /* A pipe or socket of the host's must not stay open because of us. */
    descriptor = dup2(descriptor, STDERR_FILENO + 1);
    close_range((unsigned)descriptor + 1, ~0u, 0);
    if (!(wire->flags & OFFLOAD_MAY_OPEN_FILES))
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){0, 0});
    catch_endings();
    yoke_host_replace_streams();
    yoke_host_join(wire);
}

static void run_main(void)
{
    exit(__real_main(yoke_host_argument(0), yoke_host_argument(1), yoke_host_argument(2)));
}

int __wrap_main(int count, char **arguments)
{
    if (!yoke_host_wire)
        return __real_main(count, arguments, environ);
    ucontext_t in_store;
    getcontext(&in_store);
    in_store.uc_link = NULL;
    in_store.uc_stack.ss_sp = stack_bottom();
    in_store.uc_stack.ss_size = YOKE_STORE_ADDRESS + YOKE_STORE_BYTES - (uintptr_t)stack_bottom();
    makecontext(&in_store, run_main, 0);
    return setcontext(&in_store);
}

int yoke_host_await(int (*attempt)(void *argument), void *argument, yoke_time deadline)
{
    return yoke_bell_wait(&yoke_host_wire->core_bell, attempt, argument, deadline);
}

void yoke_host_announce_word(void)
{
    yoke_bell_tell_host(yoke_host_wire, (struct offload_bell *)(region + YOKE_OFFLOAD_REGION_BYTES),
                        descriptor);
}

void yoke_host_announce_call(void)
{
    offload_fence();
    yoke_bell_ring(&yoke_host_wire->server_bell);
}

int yoke_host_copy_directly(void *local, uint64_t address, size_t size, bool to_host)
{
    uint64_t offset = address - yoke_host_wire->region_address;
    if (offset < YOKE_OFFLOAD_REGION_BYTES && size <= YOKE_OFFLOAD_REGION_BYTES - offset) {
        memcpy(to_host ? region + offset : local, to_host ? local : region + offset, size);
        return 0;
    }
    if (!reaches_host)
        return YOKE_ERROR_UNSUPPORTED;
    const struct iovec ours = {local, size}, theirs = {(void *)(uintptr_t)address, size};
    ssize_t done = (to_host ? process_vm_writev : process_vm_readv)(host, &ours, 1, &theirs, 1, 0);
    if (done == (ssize_t)size)
        return 0;
    /* The host's own copy tells a bad address from memory that only these calls cannot reach. */
    reaches_host = done >= 0 || errno == EFAULT;
    return YOKE_ERROR_UNSUPPORTED;
}
