/* What compiled C++ calls, for firmware without a C++ library. The labels are the ABI's names on 32-bit
 * cores. */
#include <stdio.h>
#include <stdlib.h>

#define ALIAS(name, label) __asm__(label) __attribute__((weak, alias(name)))

/* operator new cannot throw, and its callers do not expect NULL. */
static void *allocate(size_t size)
{
    void *memory = malloc(size);
    if (!memory) {
        fputs("operator new: out of memory\n", stderr);
        abort();
    }
    return memory;
}

static void release(void *memory)
{
    free(memory);
}

static void release_sized(void *memory, size_t size)
{
    (void)size;
    free(memory);
}

void *yoke_new(size_t size) ALIAS("allocate", "_Znwj");
void *yoke_new_array(size_t size) ALIAS("allocate", "_Znaj");
void yoke_delete(void *memory) ALIAS("release", "_ZdlPv");
void yoke_delete_array(void *memory) ALIAS("release", "_ZdaPv");
void yoke_delete_sized(void *memory, size_t size) ALIAS("release_sized", "_ZdlPvj");
void yoke_delete_array_sized(void *memory, size_t size) ALIAS("release_sized", "_ZdaPvj");

int __cxa_atexit(void (*destructor)(void *), void *object, void *module);

/* Arm's way to register the destructor of a static object. */
__attribute__((weak)) int __aeabi_atexit(void *object, void (*destructor)(void *), void *module)
{
    return __cxa_atexit(destructor, object, module);
}
