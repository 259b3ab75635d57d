/* Gives a program that was built without --instrument a cache, at no cost to its other runs.
 *
 * Under --check-caches such a program loads lib/yoke/checked/adopt.so, which is this file and the whole
 * checked library, before main(). This then overwrites the start of each of the program's own Yoke functions
 * with a jump to its namesake here. The program's copy of the library never runs. */
#include <dlfcn.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#include <yoke/memory.h>

/* The library here refers to it as a constant; it becomes a copy of the program's. */
struct yoke_memory_table yoke_memory_table;

#ifdef __x86_64__
#define CAN_JUMP true
#else
#define CAN_JUMP false
#endif

struct __attribute__((packed)) jump {
    uint8_t instruction[6];
    void *target;
};

struct program {
    Elf *elf;
    Elf_Data *symbols;
    size_t count, names;
    uintptr_t bias;
    void *self; /* this shared object */
};

static bool find_symbols(struct program *program)
{
    GElf_Ehdr header;
    if (!gelf_getehdr(program->elf, &header))
        return false;
    program->bias = getauxval(AT_ENTRY) - (uintptr_t)header.e_entry;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(program->elf, section));) {
        GElf_Shdr table;
        if (gelf_getshdr(section, &table) && table.sh_type == SHT_SYMTAB) {
            program->symbols = elf_getdata(section, NULL);
            program->count = (size_t)table.sh_size / sizeof(Elf64_Sym);
            program->names = table.sh_link;
        }
    }
    return program->symbols;
}

/* The name of a symbol that the program defines and that is not static; else "". */
static const char *read_symbol(const struct program *program, size_t index, GElf_Sym *symbol)
{
    if (!gelf_getsym(program->symbols, (int)index, symbol) || symbol->st_shndx == SHN_UNDEF ||
        GELF_ST_BIND(symbol->st_info) == STB_LOCAL)
        return "";
    const char *name = elf_strptr(program->elf, program->names, symbol->st_name);
    return name ? name : "";
}

static bool is_yoke_function(const char *name, const GElf_Sym *symbol)
{
    return GELF_ST_TYPE(symbol->st_info) == STT_FUNC && strncmp(name, "yoke_", strlen("yoke_")) == 0;
}

/* A short function is usually followed by padding. */
static bool has_room_for_jump(const struct program *program, const GElf_Sym *function)
{
    for (size_t index = 0; function->st_size < sizeof(struct jump) && index < program->count; index++) {
        GElf_Sym other;
        if (gelf_getsym(program->symbols, (int)index, &other) && GELF_ST_TYPE(other.st_info) == STT_FUNC &&
            other.st_value - function->st_value - 1 < sizeof(struct jump) - 1)
            return false;
    }
    return true;
}

/* The vendor interfaces, the scheduler and the supervisor reach into the library's variables, which jumps
 * cannot redirect. The first two have Yoke functions that are not here. */
static bool can_adopt(const struct program *program)
{
    bool has_functions = false;
    for (size_t index = 0; index < program->count; index++) {
        GElf_Sym symbol;
        const char *name = read_symbol(program, index, &symbol);
        if (strcmp(name, "supervisor_open") == 0)
            return false;
        if (!is_yoke_function(name, &symbol))
            continue;
        if (!dlsym(program->self, name) || !has_room_for_jump(program, &symbol))
            return false;
        has_functions = true;
    }
    return has_functions;
}

static bool redirect(uintptr_t function, void *target)
{
    struct jump jump = {{0xFF, 0x25}, target}; /* jmp *0(%rip) */
    uintptr_t page = function - function % (uintptr_t)getpagesize();
    size_t size = function + sizeof jump - page;
    if (mprotect((void *)page, size, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        return false;
    memcpy((void *)function, &jump, sizeof jump);
    mprotect((void *)page, size, PROT_READ | PROT_EXEC);
    return true;
}

/* A system that forbids writing to code refuses the first function already, so none is left half done. */
static bool redirect_all(const struct program *program)
{
    for (size_t index = 0; index < program->count; index++) {
        GElf_Sym symbol;
        const char *name = read_symbol(program, index, &symbol);
        if (strcmp(name, "yoke_memory_table") == 0)
            memcpy(&yoke_memory_table, (void *)(program->bias + (uintptr_t)symbol.st_value),
                   sizeof yoke_memory_table);
        if (is_yoke_function(name, &symbol) &&
            !redirect(program->bias + (uintptr_t)symbol.st_value, dlsym(program->self, name)))
            return false;
    }
    return true;
}

/* Replaces the weak one in process.c. */
bool yoke_model_takes_program(void)
{
    Dl_info here;
    if (!CAN_JUMP || !dladdr(&yoke_memory_table, &here))
        return false;
    elf_version(EV_CURRENT);
    int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    struct program program = {.elf = elf_begin(file, ELF_C_READ_MMAP, NULL),
                              .self = dlopen(here.dli_fname, RTLD_NOW | RTLD_NOLOAD)};
    bool adopted = program.self && find_symbols(&program) && can_adopt(&program) && redirect_all(&program);
    elf_end(program.elf);
    close(file);
    return adopted;
}
