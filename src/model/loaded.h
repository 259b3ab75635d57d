/* Finds the program or shared library that an address of this process lies in. */
#ifndef YOKE_MODEL_LOADED_H
#define YOKE_MODEL_LOADED_H

#include <link.h>
#include <stdint.h>

struct loaded {
    uintptr_t address;
    struct dl_phdr_info object; /* that has it; the program itself has the name "" */
    uintptr_t segment_end;      /* 0 if none has */
};

static inline int search_object(struct dl_phdr_info *object, size_t size, void *context)
{
    (void)size;
    struct loaded *loaded = context;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++) {
        uintptr_t first = object->dlpi_addr + part->p_vaddr;
        if (part->p_type == PT_LOAD && loaded->address - first < part->p_memsz) {
            loaded->object = *object;
            loaded->segment_end = first + part->p_memsz;
            return 1;
        }
    }
    return 0;
}

static inline struct loaded find_loaded(uintptr_t address)
{
    struct loaded loaded = {.address = address};
    dl_iterate_phdr(search_object, &loaded);
    return loaded;
}

#endif
