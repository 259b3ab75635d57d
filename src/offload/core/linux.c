/* A context's core as a Linux process. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

#include "offload/bell.h"
#include "offload/core/core.h"
#include "port/linux/protocol.h"
#include "port/linux/threads.h"

enum {
    FAULT_STACK_BYTES = 64 * 1024
};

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

static void protect_below(char *bottom, int access)
{
    if (getpagesize() == STORE_GUARD_BYTES)
        mprotect(bottom - STORE_GUARD_BYTES, STORE_GUARD_BYTES, access);
}

void yoke_store_move_guard(char *old, char *bottom)
{
    protect_below(old, PROT_READ | PROT_WRITE);
    protect_below(bottom, PROT_NONE);
}

static void move_into_store(int memory, size_t size)
{
    if (pwrite(memory, yoke_store_start, size, OFFLOAD_STORE_OFFSET) != (ssize_t)size)
        _exit(EXIT_FAILURE);
    map(yoke_store_start, YOKE_STORE_BYTES, memory, OFFLOAD_STORE_OFFSET);
    protect_below(yoke_store_stack_bottom(), PROT_NONE);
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
    move_into_store(memory, yoke_host_image_bytes(wire));
    yoke_port_register_fences();
    unsetenv(YOKE_TIMING_VARIABLE); /* a context is no part of its host's system */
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

int __wrap_main(int count, char **arguments)
{
    if (!yoke_host_wire)
        return __real_main(count, arguments, environ);
    ucontext_t in_store;
    getcontext(&in_store);
    in_store.uc_link = NULL;
    in_store.uc_stack.ss_sp = yoke_store_stack_bottom();
    in_store.uc_stack.ss_size = (size_t)(store_end() - yoke_store_stack_bottom());
    makecontext(&in_store, yoke_host_run_main, 0);
    return setcontext(&in_store);
}

int yoke_host_await(int (*attempt)(void *argument), void *argument, yoke_time deadline)
{
    enum bell_fence fence = attempt == yoke_host_is_answered ? BELL_RINGER_FENCES : BELL_SLEEPER_FENCES;
    return yoke_bell_wait(&yoke_host_wire->core_bell, fence, attempt, argument, deadline);
}

void yoke_host_announce_word(void)
{
    yoke_bell_tell_host(yoke_host_wire, (struct offload_bell *)(region + YOKE_OFFLOAD_REGION_BYTES),
                        descriptor);
}

void yoke_host_announce_call(void)
{
    yoke_bell_ring(&yoke_host_wire->server_bell, BELL_RINGER_FENCES);
}

void *yoke_host_find_mapped(uint64_t address, size_t size)
{
    uint64_t offset = address - yoke_host_wire->region_address;
    return offset < YOKE_OFFLOAD_REGION_BYTES && size <= YOKE_OFFLOAD_REGION_BYTES - offset ? region + offset
                                                                                            : NULL;
}

bool yoke_host_copy_directly(void *local, uint64_t address, size_t size, bool to_host)
{
    if (!reaches_host)
        return false;
    const struct iovec ours = {local, size}, theirs = {(void *)(uintptr_t)address, size};
    ssize_t done = (to_host ? process_vm_writev : process_vm_readv)(host, &ours, 1, &theirs, 1, 0);
    if (done == (ssize_t)size)
        return true;
    /* The host's own copy tells a bad address from memory that only these calls cannot reach. */
    reaches_host = done >= 0 || errno == EFAULT;
    return false;
}
