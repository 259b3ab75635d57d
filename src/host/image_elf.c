#include <gelf.h>
#include <stdlib.h>
#include <string.h>

#include "host/image.h"

/* The linker's name for this program's own ELF header, which says what native means. */
extern const GElf_Ehdr __ehdr_start;

static bool recognises(const unsigned char *start, size_t size)
{
    return size >= SELFMAG && memcmp(start, ELFMAG, SELFMAG) == 0;
}

static int damaged(struct problem *problem, const char *how)
{
    return problem_set(problem, YOKE_ERROR_IMAGE, "the image is truncated or damaged: %s; build it again",
                       how);
}

static bool lies_within(uint64_t offset, uint64_t size, uint64_t total)
{
    return size == 0 || (offset <= total && size <= total - offset);
}

static int find_target(struct image *image, const GElf_Ehdr *header, struct problem *problem)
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
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "the image is for a processor that Yoke cannot run (ELF machine %u, %d-bit, "
                           "%s-endian); build it with `yoke cc`",
                           header->e_machine, class == ELFCLASS32 ? 32 : 64, little ? "little" : "big");
    return 0;
}

static int check_kind(const struct image *image, const GElf_Ehdr *header, struct problem *problem)
{
    if (header->e_type == ET_REL)
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "not a program but an object file; link it with `yoke cc`");
    if (header->e_type == ET_EXEC ||
        (header->e_type == ET_DYN && image->target == TARGET_NATIVE && image->entry))
        return 0;
    return problem_set(problem, YOKE_ERROR_IMAGE, "not a program that a core can run, but %s",
                       header->e_type == ET_DYN ? "a shared object" : "another kind of ELF file");
}

static int read_segments(struct image *image, const GElf_Ehdr *header, struct problem *problem)
{
    size_t file_size;
    const char *bytes = elf_rawfile(image->reader, &file_size);
    if (!bytes)
        return damaged(problem, elf_errmsg(-1));
    if (!lies_within(header->e_phoff, (uint64_t)header->e_phnum * header->e_phentsize, file_size) ||
        !lies_within(header->e_shoff, (uint64_t)header->e_shnum * header->e_shentsize, file_size))
        return damaged(problem, "its tables end after the file does");
    image->segments = calloc(header->e_phnum + 1u, sizeof *image->segments);
    if (!image->segments)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "out of memory");

    uint64_t space = header->e_ident[EI_CLASS] == ELFCLASS32 ? UINT64_C(1) << 32 : UINT64_MAX;
    for (int index = 0; index < header->e_phnum; index++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(image->reader, index, &segment))
            return damaged(problem, elf_errmsg(-1));
        if (segment.p_type != PT_LOAD || (segment.p_memsz == 0 && segment.p_filesz == 0))
            continue;
        if (!lies_within(segment.p_offset, segment.p_filesz, file_size))
            return damaged(problem, "a segment ends after the file does");
        if (segment.p_filesz > segment.p_memsz || !lies_within(segment.p_vaddr, segment.p_memsz, space))
            return damaged(problem, "a segment has an impossible size");
        image->segments[image->segment_count++] = (struct image_segment){
            .address = segment.p_vaddr,
            .load_address = segment.p_paddr,
            .memory_size = segment.p_memsz,
            .file_size = segment.p_filesz,
            .bytes = segment.p_filesz ? bytes + segment.p_offset : bytes,
        };
    }
    return image->segment_count ? 0 : damaged(problem, "it has nothing to load");
}

static int read_header(struct image *image, int descriptor, Elf_Cmd how, GElf_Ehdr *header,
                       struct problem *problem)
{
    elf_end(image->reader);
    image->reader = elf_begin(descriptor, how, NULL);
    if (!image->reader || !gelf_getehdr(image->reader, header))
        return damaged(problem, "its ELF header is incomplete or invalid");
    image->entry = header->e_entry;
    return find_target(image, header, problem);
}

static int open_elf(struct image *image, int descriptor, struct problem *problem)
{
    elf_version(EV_CURRENT);
    GElf_Ehdr header = {0};
    int result = read_header(image, descriptor, ELF_C_READ_MMAP, &header, problem);
    /* Linux lets nobody write to a program that runs. Firmware has no such guard, so we work from a copy. */
    if (result == 0 && image->target != TARGET_NATIVE)
        result = read_header(image, descriptor, ELF_C_READ, &header, problem);
    if (result == 0)
        result = check_kind(image, &header, problem);
    if (result == 0)
        result = read_segments(image, &header, problem);
    if (result == 0)
        elf_cntl(image->reader, ELF_C_FDDONE);
    return result;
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
        if (!gelf_getshdr(section, &header) || (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *table = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int index = 1; gelf_getsym(table, index, &symbol); index++) {
            const char *text = elf_strptr(image->reader, header.sh_link, symbol.st_name);
            if (!text || !has_address(&symbol) || strcmp(text, name) != 0)
                continue;
            bool thumb = image->target == TARGET_M33 && GELF_ST_TYPE(symbol.st_info) == STT_FUNC;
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
