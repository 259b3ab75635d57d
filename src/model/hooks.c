/* What -fsanitize=thread makes a program call, in place of that sanitizer's own library. The library's code
 * calls a second set, by way of library_hooks.h. */
#include "model/hooks.h"

#define HOOK(name, size, access)                 \
    void name(void *address)                     \
    {                                            \
        on_access(address, size, access, AFTER); \
    }

#define HOOKS_OF_SIZE(size)                                \
    HOOK(__tsan_read##size, size, ACCESS_READ)             \
    HOOK(__tsan_write##size, size, ACCESS_WRITE)           \
    HOOK(yoke_library_read##size, size, ACCESS_BY_LIBRARY) \
    HOOK(yoke_library_write##size, size, ACCESS_BY_LIBRARY | ACCESS_WRITE)

HOOKS_OF_SIZE(1)
HOOKS_OF_SIZE(2)
HOOKS_OF_SIZE(4)
HOOKS_OF_SIZE(8)
HOOKS_OF_SIZE(16)

#define RANGE_HOOK(name, access)                 \
    void name(void *address, size_t size)        \
    {                                            \
        on_access(address, size, access, AFTER); \
    }

RANGE_HOOK(__tsan_read_range, ACCESS_READ)
RANGE_HOOK(__tsan_write_range, ACCESS_WRITE)
RANGE_HOOK(yoke_library_read_range, ACCESS_BY_LIBRARY)
RANGE_HOOK(yoke_library_write_range, ACCESS_BY_LIBRARY | ACCESS_WRITE)

void __tsan_vptr_update(void **address, void *value)
{
    (void)value;
    on_access(address, sizeof *address, ACCESS_WRITE, AFTER);
}

/* process.c has a constructor of its own. */
void __tsan_init(void)
{
}

/* Reports name the program's call, not a line of the library. A count finds that call without a stack, which
 * tasks and longjmp() would upset; the program's own functions set it right again. */

void __tsan_func_entry(void *caller)
{
    (void)caller;
    yoke_model_thread.library_depth = 0;
}

void __tsan_func_exit(void)
{
    yoke_model_thread.library_depth = 0;
}

void yoke_library_func_entry(void *caller)
{
    if (yoke_model_thread.library_depth++ == 0)
        yoke_model_thread.library_caller = (uintptr_t)caller;
}

void yoke_library_func_exit(void)
{
    yoke_model_thread.library_depth -= yoke_model_thread.library_depth > 0;
}
