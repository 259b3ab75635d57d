/* Tasks' stacks, and switching among them within one thread. swapcontext() would make a system call each
 * time, so a ucontext only starts a task. */
#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

#include "port/linux/threads.h"
#include "port/tasks.h"

/* Programs size their stacks for a 32-bit DSP without glibc. Pages that are never touched cost nothing. */
#define STACK_FACTOR 4u
#define STACK_EXTRA ((size_t)256 << 10)
#define STACK_MAX ((size_t)256 << 20)
#define GUARD_BYTES ((size_t)64 << 10)

/* They also keep addresses in 32 bits. */
#ifndef MAP_32BIT
#define MAP_32BIT 0
#endif

struct yoke_port_context {
    void *registers[5]; /* of __builtin_setjmp() */
    bool started;
    void (*entry)(void);
    const void *stack;
    size_t stack_size;
    ucontext_t start;
};

/* Weak, since a program may be built with AddressSanitizer though this library was not. */
#define SANITIZER __attribute__((weak)) void
SANITIZER __sanitizer_start_switch_fiber(void **saved, const void *stack, size_t size);
SANITIZER __sanitizer_finish_switch_fiber(void *saved, const void **old_stack, size_t *old_size);
SANITIZER __asan_unpoison_memory_region(const volatile void *address, size_t size);
SANITIZER __lsan_register_root_region(const void *address, size_t size);
SANITIZER __lsan_unregister_root_region(const void *address, size_t size);
#define UNCHECKED __attribute__((no_sanitize_address, noinline))

static struct yoke_port_context first = {.started = true};
static struct yoke_port_context *starting;

struct yoke_port_context *yoke_port_first_context(void)
{
    return &first;
}

static void begin(void)
{
    if (__sanitizer_finish_switch_fiber && first.stack) {
        __sanitizer_finish_switch_fiber(NULL, NULL, NULL);
    } else if (__sanitizer_finish_switch_fiber) {
        __sanitizer_finish_switch_fiber(NULL, &first.stack, &first.stack_size);
        if (__lsan_register_root_region)
            __lsan_register_root_region(first.stack, first.stack_size);
    }
    starting->entry();
}

struct yoke_port_context *yoke_port_context_create(void (*entry)(void), size_t stack_size)
{
    struct yoke_port_context *context = stack_size <= STACK_MAX ? calloc(1, sizeof *context) : NULL;
    if (!context)
        return NULL;
    size_t size = (stack_size * STACK_FACTOR + STACK_EXTRA) / GUARD_BYTES * GUARD_BYTES;
    char *guard = mmap(NULL, GUARD_BYTES + size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_32BIT, -1, 0);
    if (guard == MAP_FAILED) {
        free(context);
        return NULL;
    }
    context->entry = entry;
    context->stack = guard + GUARD_BYTES;
    context->stack_size = size;
    if (__lsan_register_root_region)
        __lsan_register_root_region(context->stack, size);
    if (mprotect(guard, GUARD_BYTES, PROT_NONE) != 0) {
        yoke_port_context_delete(context);
        return NULL;
    }
    return context;
}

void yoke_port_context_delete(struct yoke_port_context *context)
{
    if (__lsan_unregister_root_region)
        __lsan_unregister_root_region(context->stack, context->stack_size);
    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(context->stack, context->stack_size);
    munmap((char *)context->stack - GUARD_BYTES, GUARD_BYTES + context->stack_size);
    free(context);
}

/* The compiler wants the jump in another function than its target. */
UNCHECKED static void enter(struct yoke_port_context *context)
{
    if (context->started)
        __builtin_longjmp(context->registers, 1);
    context->started = true;
    starting = context;
    getcontext(&context->start);
    context->start.uc_stack = (stack_t){.ss_sp = (void *)context->stack, .ss_size = context->stack_size};
    makecontext(&context->start, begin, 0);
    setcontext(&context->start);
}

UNCHECKED static void swap(struct yoke_port_context *from, struct yoke_port_context *to)
{
    if (!__builtin_setjmp(from->registers))
        enter(to);
}

UNCHECKED void yoke_port_context_switch(struct yoke_port_context *from, struct yoke_port_context *to)
{
    int error = errno;
    void *saved = NULL;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&saved, to->stack, to->stack_size);
    swap(from, to);
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(saved, NULL, NULL);
    errno = error;
}
