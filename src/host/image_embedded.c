#include "host/image_embedded.h"

#include <gelf.h>
#include <limits.h>
#include <string.h>

#include "host/image_format.h"

size_t image_embedded_size(const void *bytes)
{
    const unsigned char *identity = bytes;
    if (strncmp(bytes, ELFMAG, SELFMAG) != 0)
        return 0;
    union {
        Elf32_Ehdr narrow;
        Elf64_Ehdr wide;
    } header;
    bool wide = identity[EI_CLASS] == ELFCLASS64;
    size_t size = wide ? sizeof header.wide : sizeof header.narrow;
    Elf_Data from = {.d_buf = (void *)bytes, .d_type = ELF_T_EHDR, .d_version = EV_CURRENT, .d_size = size};
    Elf_Data to = {.d_buf = &header, .d_version = EV_CURRENT, .d_size = size};
    elf_version(EV_CURRENT);
    if (!(wide ? elf64_xlatetom : elf32_xlatetom)(&to, &from, identity[EI_DATA]))
        return 0;
    size_t end = wide ? (size_t)header.wide.e_shoff + (size_t)header.wide.e_shnum * header.wide.e_shentsize
                      : header.narrow.e_shoff + (size_t)header.narrow.e_shnum * header.narrow.e_shentsize;
    return end > size ? end : size;
}

int image_check_embeddable(const struct image *image, struct problem *problem)
{
    if (image_check_runnable(image, problem) < 0)
        return YOKE_ERROR_IMAGE;
    if (image->format != &image_elf)
        return problem_set(problem, YOKE_ERROR_IMAGE, "%s: a script cannot be a context's program",
                           image->path);
    if (image_embedded_size(image->bytes) != image->size)
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "%s: the file does not end with its table of sections; use it as the linker or "
                           "strip wrote it",
                           image->path);
    const struct image_section *links = image_section(image, IMAGE_LINK_SECTION);
    if (links && links->size > IMAGE_LINK_BYTES_MAX)
        return problem_set(problem, YOKE_ERROR_IMAGE, "%s: its section %s exceeds %u bytes", image->path,
                           IMAGE_LINK_SECTION, IMAGE_LINK_BYTES_MAX);
    return 0;
}

int image_find_links(const struct image *image, image_link_found *found, void *context,
                     struct problem *problem)
{
    const struct image_section *links = image_section(image, IMAGE_LINK_SECTION);
    Elf_Scn *section = NULL;
    GElf_Shdr header;
    while ((section = elf_nextscn(image->reader, section)) &&
           (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB))
        continue;
    if (!section && links && links->size)
        return problem_set(problem, YOKE_ERROR_IMAGE, "%s: its %s symbols have been stripped", image->path,
                           IMAGE_LINK_PREFIX);
    Elf_Data *table = section ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    int result = 0;
    for (int index = 1; table && result == 0 && index < INT_MAX && gelf_getsym(table, index, &symbol);
         index++) {
        const char *name = elf_strptr(image->reader, header.sh_link, symbol.st_name);
        if (!name || strncmp(name, IMAGE_LINK_PREFIX, strlen(IMAGE_LINK_PREFIX)) != 0)
            continue;
        if (!links || !image_fits(symbol.st_value - links->address, sizeof(uint64_t), links->size))
            return problem_set(problem, YOKE_ERROR_IMAGE,
                               "%s: %s is not in the section %s; define it with YOKE_HOST_SYMBOL()",
                               image->path, name, IMAGE_LINK_SECTION);
        result = found(context, name + strlen(IMAGE_LINK_PREFIX), symbol.st_value - links->address);
    }
    return result;
}
