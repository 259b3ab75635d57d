#include "host/profile/symbols.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <string.h>

#include "host/allocated.h"

struct symbol {
    uint64_t start, size;
    const char *name;
};

struct symbols {
    char *path;
    Dwfl *session;
    Dwfl_Module *module;   /* or NULL */
    struct symbol *sorted; /* libdw would search its whole table for each address */
    size_t count;
    struct symbols *next;
};

static int by_start(const void *one, const void *other)
{
    const struct symbol *a = one, *b = other;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : strcmp(a->name, b->name);
}

static void sort_symbols(struct symbols *symbols)
{
    int count = dwfl_module_getsymtab(symbols->module);
    if (count <= 0)
        return;
    symbols->sorted = allocated(calloc((size_t)count, sizeof *symbols->sorted));
    for (int index = 0; index < count; index++) {
        GElf_Sym symbol;
        GElf_Addr address;
        const char *name =
            dwfl_module_getsym_info(symbols->module, index, &symbol, &address, NULL, NULL, NULL);
        if (!name || !symbol.st_size || symbol.st_shndx == SHN_UNDEF || strstr(name, ".localalias"))
            continue;
        if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC) /* without Arm's Thumb bit */
            symbols->sorted[symbols->count++] = (struct symbol){address & ~UINT64_C(1), symbol.st_size, name};
        else if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
            symbols->sorted[symbols->count++] = (struct symbol){address, symbol.st_size, name};
    }
    qsort(symbols->sorted, symbols->count, sizeof *symbols->sorted, by_start);
}

struct symbols *symbols_of(struct symbols **all, const char *path)
{
    struct symbols *symbols = *all;
    while (symbols && strcmp(symbols->path, path) != 0)
        symbols = symbols->next;
    if (symbols)
        return symbols;
    symbols = allocated(calloc(1, sizeof *symbols));
    symbols->path = allocated(strdup(path));
    symbols->session = allocated(place_begin_session());
    symbols->module = dwfl_report_elf(symbols->session, path, path, -1, 0, true);
    dwfl_report_end(symbols->session, NULL, NULL);
    if (symbols->module)
        sort_symbols(symbols);
    symbols->next = *all;
    return *all = symbols;
}

const struct symbols *symbols_next(const struct symbols *symbols)
{
    return symbols->next;
}

void symbols_free(struct symbols *all)
{
    for (struct symbols *next; all; all = next) {
        next = all->next;
        dwfl_end(all->session);
        free(all->sorted);
        free(all->path);
        free(all);
    }
}

const char *symbols_name(const struct symbols *symbols, uint64_t address)
{
    size_t low = 0, high = symbols->count; /* the first that starts above the address is between them */
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (symbols->sorted[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    const struct symbol *symbol = low ? &symbols->sorted[low - 1] : NULL;
    return symbol && address - symbol->start < symbol->size ? symbol->name : NULL;
}

void symbols_place(const struct symbols *symbols, uint64_t address, struct place *place)
{
    if (symbols->module)
        place_in_module(symbols->module, address, place);
    const char *name = place->function[0] ? NULL : symbols_name(symbols, address);
    if (name)
        snprintf(place->function, sizeof place->function, "%s", name);
}

static bool follow_type(Dwarf_Die *entry, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(entry, DW_AT_type, &attribute), type);
}

static bool is_constant(Dwarf_Die type)
{
    int tag = dwarf_tag(&type);
    while ((tag == DW_TAG_array_type || tag == DW_TAG_typedef || tag == DW_TAG_volatile_type) &&
           follow_type(&type, &type))
        tag = dwarf_tag(&type);
    return tag == DW_TAG_const_type;
}

static bool has_fixed_address(Dwarf_Die *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *steps;
    size_t count;
    return dwarf_getlocation(dwarf_attr(variable, DW_AT_location, &attribute), &steps, &count) == 0 &&
           count == 1 && steps->atom == DW_OP_addr;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the source's scopes */
static void visit_scope(Dwarf_Die *scope, void (*visit)(const char *, uint64_t, void *), void *context)
{
    Dwarf_Die entry, type;
    Dwarf_Word size;
    for (int end = dwarf_child(scope, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
        if (dwarf_tag(&entry) != DW_TAG_variable)
            visit_scope(&entry, visit, context);
        else if (has_fixed_address(&entry) && follow_type(&entry, &type) && is_constant(type) &&
                 dwarf_aggregate_size(&type, &size) == 0 && dwarf_diename(&entry) &&
                 place_is_users_file(dwarf_decl_file(&entry)))
            visit(dwarf_diename(&entry), size, context);
    }
}

void symbols_visit_constants(const struct symbols *symbols,
                             void (*visit)(const char *name, uint64_t size, void *context), void *context)
{
    Dwarf_Addr bias;
    for (Dwarf_Die *unit = NULL;
         symbols->module && (unit = dwfl_module_nextcu(symbols->module, unit, &bias));) {
        if (place_is_users_file(dwarf_diename(unit)))
            visit_scope(unit, visit, context);
    }
}
