/* Register windows: a range of device addresses whose loads and stores reach a model.
 *
 *     YOKE_WINDOW(timer, .name = "the timer", .address = 0x02200000, .size = 0x100, .load = load, .store =
 * store);
 *
 * From before main(), and before the program's own constructors, `*(volatile uint32_t *)0x02200010 |= 1` then
 * calls load(context, 0x10) and store(context, 0x10, ...). The range is mapped without access, so the
 * instruction faults. It is run on a copy of its operand, which costs two signals. Library calls therefore
 * call the model themselves, or yoke_window_read() and yoke_window_write().
 *
 * - The object file with YOKE_WINDOW() must be part of an executable. If it lies in a library, name one of
 * its symbols, such as the window, in -Wl,--undefined.
 * - Any thread and any signal handler may touch a window, provided that it has not blocked SIGSEGV.
 * - A fault outside every window goes to the handler that SIGSEGV had before, so a crash stays a crash. A
 * program that later installs a handler of its own must pass faults on in the same way.
 * - A system call that is given a window's address fails with EFAULT.
 * - In gdb, say `handle SIGSEGV nostop noprint pass`. */
#ifndef YOKE_WINDOW_WINDOW_H
#define YOKE_WINDOW_WINDOW_H

#if !defined(__x86_64__) || !defined(__linux__)
#error "Register windows need Linux on x86-64: they decode the instruction that touches a register."
#endif

#include <stddef.h>
#include <stdint.h>

/* The model sees aligned 32-bit registers, by their offset in the window. A wider access is one call per
 * register, lowest first. A narrower store has ones in `lanes` for the bits that it writes, and zeros in the
 * rest of `value`. A store never loads; an instruction that changes a register in place loads once and stores
 * once.
 *
 * For a trapped access the callbacks run in a signal handler, one thread at a time, with every signal blocked
 * but those of faults. A signal that they raise arrives right after the instruction. They must return, and
 * may change errno. */
struct yoke_window {
    const char *name;  /* for messages */
    uintptr_t address; /* a multiple of 4; two windows cannot share a page */
    size_t size;       /* a multiple of 4 */
    uint32_t (*load)(void *context, uint32_t offset);
    void (*store)(void *context, uint32_t offset, uint32_t value, uint32_t lanes);
    void *context;
    struct yoke_window *next; /* private */
};

/* Defines `struct yoke_window variable` and opens it. The addresses are taken before any library's
 * constructor can call malloc(), because the heap of an image that is not position-independent starts at a
 * random low address. */
#define YOKE_WINDOW(variable, ...)                                                           \
    extern struct yoke_window variable;                                                      \
    static void variable##_reserve(void)                                                     \
    {                                                                                        \
        yoke_window_reserve(&(variable));                                                    \
    }                                                                                        \
    __attribute__((constructor(101))) static void variable##_open(void)                      \
    {                                                                                        \
        yoke_window_open(&(variable));                                                       \
    }                                                                                        \
    __attribute__((used, section(".preinit_array"))) static void (*variable##_first)(void) = \
        variable##_reserve;                                                                  \
    struct yoke_window variable = {__VA_ARGS__}

/* The two steps of YOKE_WINDOW(), for one thread at a time. A window stays for the life of the process. If
 * its addresses are taken, the process ends with a message and status 1. */
void yoke_window_reserve(const struct yoke_window *window);
void yoke_window_open(struct yoke_window *window);

/* An access with no trap and no lock, to bytes that lie within the window. It need be neither reserved nor
 * open. */
void yoke_window_read(const struct yoke_window *window, uintptr_t address, void *bytes, size_t size);
void yoke_window_write(const struct yoke_window *window, uintptr_t address, const void *bytes, size_t size);

#endif
