/* An instruction that faults in a window is copied to the stage, with its operand beside it, and the thread
 * resumes there. A second fault, right behind the copy, brings it back. The window itself is never made
 * accessible, so no other thread can slip past the model meanwhile. */
#include "window/window.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdalign.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "port/linux/threads.h"
#include "window/instruction.h"

enum {
    PAGE = 4096,
    HALT = 0xF4, /* a privileged instruction */
    DIRECTION_FLAG = 0x400,
    FETCH_FAULT = 0x10,
    KERNEL_MASK_BYTES = 8 /* a signal frame holds only this much of a sigset_t */
};

static struct yoke_window *_Atomic windows;
static struct sigaction before;
static sigset_t all_but_faults;

/* Held from an instruction's load to its store. It guards the stage and `running`. */
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static struct stage {
    alignas(YOKE_OPERAND_BYTES) uint8_t operand[YOKE_OPERAND_BYTES];
    uint8_t code[YOKE_INSTRUCTION_BYTES + 1];
} * stage;

static struct running {
    const struct yoke_window *window;
    uintptr_t address;
    size_t stored_bytes;
    greg_t next;
    sigset_t mask;
} running;

static size_t bytes_in_register(uintptr_t address, size_t size)
{
    size_t rest = 4 - address % 4;
    return rest < size ? rest : size;
}

void yoke_window_read(const struct yoke_window *window, uintptr_t address, void *bytes, size_t size)
{
    for (size_t done = 0, count; done < size; done += count, address += count) {
        count = bytes_in_register(address, size - done);
        uint32_t value = window->load(window->context, (uint32_t)(address - window->address) & ~3U);
        memcpy((char *)bytes + done, (char *)&value + address % 4, count);
    }
}

void yoke_window_write(const struct yoke_window *window, uintptr_t address, const void *bytes, size_t size)
{
    for (size_t done = 0, count; done < size; done += count, address += count) {
        count = bytes_in_register(address, size - done);
        uint32_t value = 0, lanes = 0;
        memcpy((char *)&value + address % 4, (const char *)bytes + done, count);
        memset((char *)&lanes + address % 4, 0xFF, count);
        window->store(window->context, (uint32_t)(address - window->address) & ~3U, value, lanes);
    }
}

static const struct yoke_window *window_at(uintptr_t address, size_t size)
{
    for (const struct yoke_window *window = windows; window; window = window->next)
        if (size <= window->size && address - window->address <= window->size - size)
            return window;
    return NULL;
}

static void read_anywhere(uintptr_t address, void *bytes, size_t size)
{
    const struct yoke_window *window = window_at(address, size);
    if (window)
        yoke_window_read(window, address, bytes, size);
    else
        memcpy(bytes, (const void *)address, size);
}

static void write_anywhere(uintptr_t address, const void *bytes, size_t size)
{
    const struct yoke_window *window = window_at(address, size);
    if (window)
        yoke_window_write(window, address, bytes, size);
    else
        memcpy((void *)address, bytes, size);
}

/* One element of movs or stos. If more remain, the instruction runs again. */
static void step_string(const struct yoke_instruction *instruction, greg_t *registers)
{
    greg_t value = registers[REG_RAX];
    greg_t step =
        registers[REG_EFL] & DIRECTION_FLAG ? -(greg_t)instruction->width : (greg_t)instruction->width;
    if (instruction->form == YOKE_FORM_COPY) {
        read_anywhere((uintptr_t)registers[REG_RSI], &value, instruction->width);
        registers[REG_RSI] += step;
    }
    write_anywhere((uintptr_t)registers[REG_RDI], &value, instruction->width);
    registers[REG_RDI] += step;
    if (!instruction->repeats || --registers[REG_RCX] == 0)
        registers[REG_RIP] += (greg_t)instruction->length;
}

static void branch(const struct yoke_instruction *instruction, uintptr_t address, greg_t *registers)
{
    if (instruction->form == YOKE_FORM_CALL) {
        registers[REG_RSP] -= (greg_t)sizeof(greg_t);
        *(greg_t *)registers[REG_RSP] = registers[REG_RIP] + (greg_t)instruction->length;
    }
    read_anywhere(address, &registers[REG_RIP], sizeof(greg_t));
}

static void enter_stage(const struct yoke_instruction *instruction, uintptr_t address, ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    uint8_t operand[YOKE_OPERAND_BYTES] = {
        0}; /* not the stage's, which a callback may use by touching a window */
    if (instruction->loads)
        read_anywhere(address, operand, instruction->width);
    memcpy(stage->operand, operand, sizeof operand);

    int32_t distance = -(int32_t)(offsetof(struct stage, code) + instruction->moved_length);
    memcpy(stage->code, instruction->moved, instruction->moved_length);
    memcpy(stage->code + instruction->distance_at, &distance, sizeof distance);
    stage->code[instruction->moved_length] = HALT;

    running = (struct running){.window = window_at(address, instruction->width),
                               .address = address,
                               .stored_bytes = instruction->stores ? instruction->width : 0,
                               .next = registers[REG_RIP] + (greg_t)instruction->length};
    memcpy(&running.mask, &context->uc_sigmask, KERNEL_MASK_BYTES);
    memcpy(&context->uc_sigmask, &all_but_faults, KERNEL_MASK_BYTES);
    registers[REG_RIP] = (greg_t)stage->code;
}

static void leave_stage(ucontext_t *context)
{
    uint8_t operand[YOKE_OPERAND_BYTES];
    memcpy(operand, stage->operand, sizeof operand);
    memcpy(&context->uc_sigmask, &running.mask, KERNEL_MASK_BYTES);
    context->uc_mcontext.gregs[REG_RIP] = running.next;
    yoke_window_write(running.window, running.address, operand, running.stored_bytes);
    pthread_mutex_unlock(&turn);
}

static bool bit_is_outside_operand(const struct yoke_instruction *instruction, const greg_t *registers)
{
    static const int by_number[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                    REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    uint64_t bit = 0;
    if (instruction->form == YOKE_FORM_BIT)
        memcpy(&bit, &registers[by_number[instruction->bit_register]], instruction->width);
    return bit >= instruction->width * 8;
}

/* False if the fault is the program's own. */
static bool carry_out(uintptr_t address, ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    const struct yoke_window *window = window_at(address, 1);
    if (!window || registers[REG_ERR] & FETCH_FAULT)
        return false;
    struct yoke_instruction instruction;
    if (!yoke_instruction_decode((const uint8_t *)registers[REG_RIP], &instruction) ||
        bit_is_outside_operand(&instruction, registers)) {
        dprintf(
            STDERR_FILENO,
            "yoke: the instruction at %#llx cannot reach %s at %#lx; use a volatile pointer to an integer\n",
            (unsigned long long)registers[REG_RIP], window->name, address);
        return false;
    }
    if (!window_at(address, instruction.width))
        return false;

    pthread_mutex_lock(&turn);
    if (instruction.form == YOKE_FORM_PLAIN || instruction.form == YOKE_FORM_BIT) {
        enter_stage(&instruction, address, context);
        return true;
    }
    if (instruction.form == YOKE_FORM_COPY || instruction.form == YOKE_FORM_FILL)
        step_string(&instruction, registers);
    else
        branch(&instruction, address, registers);
    pthread_mutex_unlock(&turn);
    return true;
}

static void pass_on(int number, siginfo_t *details, void *context)
{
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, NULL);
    if (before.sa_handler == SIG_DFL || before.sa_handler == SIG_IGN) {
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
        (void)raise(number); /* blocked until this handler has returned */
    } else if (before.sa_flags & SA_SIGINFO) {
        before.sa_sigaction(number, details, context);
    } else {
        before.sa_handler(number);
    }
}

static void on_fault(int number, siginfo_t *details, void *untyped)
{
    int saved_errno = errno;
    ucontext_t *context = untyped;
    uintptr_t on_stage = (uintptr_t)context->uc_mcontext.gregs[REG_RIP] - (uintptr_t)stage->code;
    if (details->si_code == SI_KERNEL && on_stage > 0 && on_stage < sizeof stage->code)
        leave_stage(context);
    else if (details->si_code != SEGV_ACCERR || !carry_out((uintptr_t)details->si_addr, context))
        pass_on(number, details, context);
    errno = saved_errno;
}

/* The thread that had the turn does not exist in the child. */
static void after_fork(void)
{
    static const pthread_mutex_t unlocked = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    memcpy(&turn, &unlocked, sizeof unlocked);
}

void yoke_window_reserve(const struct yoke_window *window)
{
    uintptr_t first = window->address / PAGE * PAGE;
    if (mmap((void *)first, window->address + window->size - first, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) == (void *)first)
        return;
    dprintf(STDERR_FILENO,
            "yoke: the addresses of %s, from %#lx, are taken; if the program's own variables reach that far, "
            "make them smaller or link with -pie\n",
            window->name, window->address);
    _exit(1);
}

static void catch_faults(void)
{
    stage = mmap(NULL, sizeof *stage, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stage == MAP_FAILED) {
        perror("yoke: register windows need a page that is both writable and executable");
        _exit(1);
    }
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    sigfillset(&all_but_faults);
    for (size_t index = 0; index < sizeof faults / sizeof *faults; index++)
        sigdelset(&all_but_faults, faults[index]);
    pthread_atfork(NULL, NULL, after_fork);

    yoke_port_catch_crashes(); /* now, because it leaves a signal alone that has a handler */
    struct sigaction ours = {.sa_sigaction = on_fault,
                             .sa_mask = all_but_faults,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    sigaction(SIGSEGV, &ours, &before);
}

void yoke_window_open(struct yoke_window *window)
{
    if (!stage)
        catch_faults();
    window->next = windows;
    windows = window;
}
