/* What the kernel's modules share. */
#ifndef YOKE_BIOS_MODULE_H
#define YOKE_BIOS_MODULE_H

#include <stdlib.h>
#include <xdc/runtime/Memory.h>

#include "compat/bios/ticks.h"
#include "tasks/tasks.h"

/* Reports a mistake that the call has no way to return, and ends the program. */
_Noreturn void yoke_bios_misuse(const char *call, const char *cause);

/* Ends the program if a handle is NULL. */
#define REQUIRE_HANDLE(handle) ((handle) ? (void)0 : yoke_bios_misuse(__func__, "the handle is NULL"))

/* Ends the program if the caller, whose yoke_tasks_hold() gave `was_held`, is not allowed to block. */
#define REQUIRE_TASK(was_held)       \
    (!(was_held) ? (void)0           \
                 : yoke_bios_misuse( \
                       __func__, "cannot wait in an interrupt, after Hwi_disable() or before BIOS_start()"))

/* Raises an error about an argument, and is false. */
#define REFUSE(eb, text) (Error_raiseX(eb, NULL, 0, Error_E_generic, (IArg)(text), 0), false)

/* Defines MODULE_Params_init(), with these defaults, and params_or_default(). */
#define DEFINE_PARAMS(module, ...)                                                  \
    static const module##_Params default_params = {.instance = NULL, __VA_ARGS__};  \
    static inline __attribute__((unused)) const module##_Params *params_or_default( \
        const module##_Params *params)                                              \
    {                                                                               \
        return params ? params : &default_params;                                   \
    }                                                                               \
    Void module##_Params_init(module##_Params *params)                              \
    {                                                                               \
        if (!params)                                                                \
            return;                                                                 \
        *params = default_params;                                                   \
        params->instance = &params->yoke_instance;                                  \
    }

/* Defines MODULE_delete() from MODULE_destruct(). */
#define DEFINE_DELETE(module)                             \
    Void module##_delete(module##_Handle *handle)         \
    {                                                     \
        module##_Handle object = handle ? *handle : NULL; \
        if (!object)                                      \
            return;                                       \
        *handle = NULL;                                   \
        module##_destruct(object);                        \
        free(object);                                     \
    }

#define NEW_OBJECT(module, eb) ((module##_Handle)Memory_alloc(NULL, sizeof(module##_Object), 0, eb))

/* The end of a create call whose construction can fail. */
static inline void *kept_if(bool constructed, void *object)
{
    if (constructed)
        return object;
    free(object);
    return NULL;
}

#endif
