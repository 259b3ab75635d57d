/* Log, Diags and Registry. */
#include <stdio.h>
#include <string.h>
#include <xdc/runtime/Log.h>
#include <xdc/runtime/Registry.h>

#include "tasks/tasks.h"

#define DEFAULT_MASK (Diags_STATUS | Diags_ASSERT)

/* Also the head of the list of modules. */
Registry_Desc yoke_bios_main_module = {.modName = "xdc.runtime.Main", .mask = DEFAULT_MASK};

Void yoke_bios_log(const Registry_Desc *module, CString kind, CString file, Int line, CString format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    bool was_held = yoke_tasks_hold();
    if (module->modName)
        printf("%s: ", module->modName);
    if (kind)
        printf("%s: ", kind);
    if (file)
        printf("%s:%d: ", file, line);
    vprintf(format, arguments);
    if (!format[0] || format[strlen(format) - 1] != '\n')
        putchar('\n');
    yoke_tasks_release(was_held);
    va_end(arguments);
}

Registry_Desc *Registry_findByName(CString name)
{
    bool was_held = yoke_tasks_hold();
    Registry_Desc *module = name ? yoke_bios_main_module.next : NULL;
    while (module && strcmp(module->modName, name) != 0)
        module = module->next;
    yoke_tasks_release(was_held);
    return module;
}

/* The link that points to `wanted`, or else the NULL at the end. */
static Registry_Desc **link_to(const Registry_Desc *wanted)
{
    Registry_Desc **link = &yoke_bios_main_module.next;
    while (*link && *link != wanted)
        link = &(*link)->next;
    return link;
}

Registry_Result Registry_addModule(Registry_Desc *module, CString name)
{
    if (!module || !name)
        return Registry_ALLOC_FAILED;
    bool was_held = yoke_tasks_hold();
    Registry_Desc **link = link_to(module);
    bool known = *link || Registry_findByName(name);
    if (!known) {
        *module = (Registry_Desc){.modName = name, .mask = DEFAULT_MASK};
        *link = module;
    }
    yoke_tasks_release(was_held);
    return known ? Registry_ALREADY_ADDED : Registry_SUCCESS;
}

Registry_Result Registry_removeModule(CString name)
{
    bool was_held = yoke_tasks_hold();
    Registry_Desc *module = Registry_findByName(name);
    if (module)
        *link_to(module) = module->next;
    yoke_tasks_release(was_held);
    return module ? Registry_SUCCESS : Registry_NOT_FOUND;
}

static unsigned mask_of(char letter)
{
    static const char letters[] = "EXLIASFZ";
    static const Diags_Mask masks[] = {Diags_ENTRY,  Diags_EXIT,   Diags_LIFECYCLE, Diags_INTERNAL,
                                       Diags_ASSERT, Diags_STATUS, Diags_INFO,      Diags_ANALYSIS};
    if (letter >= '1' && letter <= '8')
        return (unsigned)Diags_USER1 << (letter - '1');
    const char *found = strchr(letters, letter);
    return found ? masks[found - letters] : 0;
}

static bool matches(const char *name, const char *pattern, size_t length)
{
    if (length && pattern[length - 1] == '%')
        return strncmp(name, pattern, length - 1) == 0;
    return strncmp(name, pattern, length) == 0 && !name[length];
}

static Diags_Mask changed_mask(unsigned mask, const char *change)
{
    for (char operation = '+'; *change && *change != ';'; change++) {
        if (strchr("+-=", *change))
            operation = *change;
        if (*change == '=')
            mask = 0;
        mask = operation == '-' ? mask & ~mask_of(*change) : mask | mask_of(*change);
    }
    return (Diags_Mask)mask;
}

Void Diags_setMask(CString control)
{
    bool was_held = yoke_tasks_hold();
    while (control && *(control += strspn(control, "; "))) {
        size_t length = strcspn(control, "+-=;");
        for (Registry_Desc *module = &yoke_bios_main_module; module; module = module->next) {
            if (matches(module->modName, control, length))
                module->mask = changed_mask(module->mask, control + length);
        }
        control += strcspn(control, ";");
    }
    yoke_tasks_release(was_held);
}
