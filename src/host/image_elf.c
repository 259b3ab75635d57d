#include <gelf.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "host/image_format.h"

/* The linker's name for this program's own ELF header, which says what native means. */
extern const GElf_Ehdr __ehdr_start;

static bool recognises(const unsigned char *bytes, size_t size)
{
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

static void find_target(struct image *image, const GElf_Ehdr *header)
{
    unsigned char class = header->e_ident[EI_CLASS];
    bool little = header->e_ident[EI_DATA] == ELFDATA2LSB;
    if (little && class == __ehdr_start.e_ident[EI_CLASS] && header->e_machine == __ehdr_start.e_machine)
        image->target = TARGET_NATIVE;
    else if (little && class == ELFCLASS32 && header->e_machine == EM_RISCV)
        image->target = TARGET_RV32;
    else if (little && class == ELFCLASS32 && header->e_machine == EM_ARM)
        image->target = TARGET_M33;
    else
        image->foreign = true;
    image->for_cell = header->e_machine == EM_SPU;
    image->machine = header->e_machine;
    if (image->foreign)
        snprintf(image->processor, sizeof image->processor, "%sELF machine %u, %d-bit, %s-endian",
                 header->e_machine == EM_TI_C6000 ? "TI C6000, " : "", header->e_machine,
                 class == ELFCLASS32 ? 32 : 64, little ? "little" : "big");
}

static int check_kind(const struct image *image, const GElf_Ehdr *header, struct problem *problem)
{
    if (header->e_type == ET_REL)
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "not a program but an object file; link it with `yoke cc`");
    if (header->e_type == ET_EXEC ||
        (header->e_type == ET_DYN && (image->foreign || image->target == TARGET_NATIVE) && image->entry))
        return 0;
    return problem_set(problem, YOKE_ERROR_IMAGE, "not a program that a core can run, but %s",
                       header->e_type == ET_DYN ? "a shared object" : "another kind of ELF file");
}

/* libelf takes a table that the file cuts short for an absent one. */
static int check_tables(const struct image *image, const GElf_Ehdr *header, struct problem *problem)
{
    size_t segment_size = gelf_fsize(image->reader, ELF_T_PHDR, 1, EV_CURRENT);
    size_t section_size = gelf_fsize(image->reader, ELF_T_SHDR, 1, EV_CURRENT);
    if ((header->e_phnum && header->e_phentsize != segment_size) ||
        (header->e_shnum && header->e_shentsize != section_size))
        return image_damaged(problem, "its tables' entries have the wrong size");
    if (!image_fits(header->e_phoff, header->e_phnum * segment_size, image->size) ||
        !image_fits(header->e_shoff, header->e_shnum * section_size, image->size))
        return image_damaged(problem, "its tables end after the file does");
    return 0;
}

static uint64_t address_space(const GElf_Ehdr *header)
{
    return header->e_ident[EI_CLASS] == ELFCLASS32 ? UINT64_C(1) << 32 : UINT64_MAX;
}

static int read_segments(struct image *image, const GElf_Ehdr *header, struct problem *problem)
{
    int result = 0;
    for (int index = 0; result == 0 && index < header->e_phnum; index++) {
        GElf_Phdr found;
        if (!gelf_getphdr(image->reader, index, &found))
            return image_damaged(problem, "%s", elf_errmsg(-1));
        struct image_segment segment = {.address = found.p_vaddr,
                                        .load_address = found.p_paddr,
                                        .memory_size = found.p_memsz,
                                        .file_size = found.p_filesz};
        if (found.p_type == PT_LOAD)
            result = image_add_segment(image, segment, found.p_offset, address_space(header), problem);
    }
    return result;
}

/* NULL unless the table is sound and has that offset. elf_strptr() would inflate a compressed table of any
 * size, and search an unterminated one on every call. */
static const char *string_at(const struct image *image, size_t table, size_t offset)
{
    GElf_Shdr header;
    if (!gelf_getshdr(elf_getscn(image->reader, table), &header) || header.sh_type != SHT_STRTAB ||
        offset >= header.sh_size || !image_fits(header.sh_offset, header.sh_size, image->size))
        return NULL;
    const char *strings = elf_rawfile(image->reader, NULL) + header.sh_offset;
    return strings[header.sh_size - 1] == '\0' ? strings + offset : NULL;
}

static uint64_t physical_address(const struct image *image, uint64_t address)
{
    for (size_t index = 0; index < image->segment_count; index++) {
        const struct image_segment *segment = &image->segments[index];
        if (address - segment->address < segment->memory_size)
            return address - segment->address + segment->load_address;
    }
    return address;
}

static bool is_symbol_table(const GElf_Shdr *header)
{
    return header->sh_type == SHT_SYMTAB || header->sh_type == SHT_DYNSYM;
}

static int check_symbols(const struct image *image, Elf_Scn *section, const GElf_Shdr *header,
                         struct problem *problem)
{
    Elf_Data *table = elf_getdata(section, NULL);
    if (!table || table->d_type != ELF_T_SYM)
        return image_damaged(problem, "its symbol table cannot be read");
    GElf_Sym symbol;
    for (int index = 1; index < INT_MAX && gelf_getsym(table, index, &symbol); index++)
        if (!string_at(image, header->sh_link, symbol.st_name))
            return image_damaged(problem, "the name of symbol %d is not in its string table", index);
    return 0;
}

static int read_sections(struct image *image, const GElf_Ehdr *file, struct problem *problem)
{
    size_t names = SHN_UNDEF;
    if (image->section_count && elf_getshdrstrndx(image->reader, &names) != 0)
        return image_damaged(problem, "%s", elf_errmsg(-1));
    int result = 0, symbol_tables = 0;
    for (size_t number = 1; result == 0 && number <= image->section_count; number++) {
        Elf_Scn *section = elf_getscn(image->reader, number);
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header))
            return image_damaged(problem, "%s", elf_errmsg(-1));
        bool has_bytes = header.sh_type != SHT_NOBITS && header.sh_type != SHT_NULL && header.sh_size;
        bool in_memory = header.sh_flags & SHF_ALLOC;
        if (has_bytes && !image_fits(header.sh_offset, header.sh_size, image->size))
            return image_damaged(problem, "section %zu ends after the file does", number);
        if (in_memory && !image_fits(header.sh_addr, header.sh_size, address_space(file)))
            return image_damaged(problem, "section %zu has an impossible size", number);
        const char *name = names == SHN_UNDEF ? "" : string_at(image, names, header.sh_name);
        if (!name)
            return image_damaged(problem, "the name of section %zu is not in its string table", number);
        image->sections[number - 1] = (struct image_section){
            .name = name,
            .address = header.sh_addr,
            .physical_address = in_memory ? physical_address(image, header.sh_addr) : header.sh_addr,
            .size = header.sh_size,
            .bytes = has_bytes ? image->bytes + header.sh_offset : NULL,
            .in_memory = in_memory,
        };
        if (is_symbol_table(&header))
            result = ++symbol_tables > 2 ? image_damaged(problem, "it has more than two symbol tables")
                                         : check_symbols(image, section, &header, problem);
    }
    return result;
}

static int open_elf(struct image *image, struct problem *problem)
{
    elf_version(EV_CURRENT);
    GElf_Ehdr header;
    size_t sections;
    image->reader = elf_memory((char *)image->bytes, image->size);
    if (!image->reader || !gelf_getehdr(image->reader, &header) ||
        elf_getshdrnum(image->reader, &sections) != 0)
        return image_damaged(problem, "its ELF header is incomplete or invalid");
    image->entry = header.e_entry;
    find_target(image, &header);
    int result = check_kind(image, &header, problem);
    if (result == 0)
        result = check_tables(image, &header, problem);
    if (result == 0)
        result = image_allocate(image, sections ? sections - 1 : 0, problem);
    if (result == 0)
        result = read_segments(image, &header, problem);
    return result == 0 ? read_sections(image, &header, problem) : result;
}

static bool has_address(const GElf_Sym *symbol)
{
    int type = GELF_ST_TYPE(symbol->st_info);
    return symbol->st_shndx != SHN_UNDEF && type != STT_FILE && type != STT_SECTION && type != STT_TLS;
}

/* A global symbol goes before a static one of the same name. */
static bool find_symbol(const struct image *image, const char *name, uint64_t *address)
{
    bool found = false;
    for (Elf_Scn *section = elf_nextscn(image->reader, NULL); section;
         section = elf_nextscn(image->reader, section)) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || !is_symbol_table(&header))
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int index = 1; index < INT_MAX && gelf_getsym(table, index, &symbol); index++) {
            const char *text = string_at(image, header.sh_link, symbol.st_name);
            if (!text || !has_address(&symbol) || strcmp(text, name) != 0)
                continue;
            bool thumb = image->machine == EM_ARM && GELF_ST_TYPE(symbol.st_info) == STT_FUNC;
            *address = thumb ? symbol.st_value & ~UINT64_C(1) : symbol.st_value;
            if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL)
                return true;
            found = true;
        }
    }
    return found;
}

static void close_elf(struct image *image)
{
    elf_end(image->reader);
}

const struct image_format image_elf = {recognises, open_elf, find_symbol, close_elf};
