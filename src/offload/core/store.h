/* A core's local store. From the bottom it holds constants, variables, a guard page, the heap if an interface
 * has one, another guard page, and the stack. */
#ifndef YOKE_OFFLOAD_CORE_STORE_H
#define YOKE_OFFLOAD_CORE_STORE_H

#include <yoke/offload_types.h>

#define STORE_GUARD_BYTES 4096u
#define STORE_LEAST_STACK_BYTES 8192u

/* Puts a variable of Yoke's own libraries among the program's. */
#define STORE_VARIABLE __attribute__((section(".yoke.store")))

extern char yoke_store_start[], yoke_store_variables[], yoke_store_data_end[]; /* from the linker script */

static inline char *store_end(void)
{
    return (char *)((uintptr_t)yoke_store_start + YOKE_STORE_BYTES);
}

/* The first byte above a guard page that follows `used`. */
static inline char *store_past_guard(const char *used)
{
    return (char *)((uintptr_t)used + -(uintptr_t)used % STORE_GUARD_BYTES + STORE_GUARD_BYTES);
}

/* Keeps the stack above the bytes before `end`, from now on. False if that would leave it less than
 * STORE_LEAST_STACK_BYTES beyond what it uses now. */
bool yoke_store_claim(const char *end);

/* The first byte that the stack may use. */
char *yoke_store_stack_bottom(void);

/* Each platform defines this, for a core in a context: the stack's bottom has risen from `old`. */
void yoke_store_move_guard(char *old, char *bottom);

#endif
