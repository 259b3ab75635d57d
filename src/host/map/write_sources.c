/* The layout as input for compilers: C, Xtensa's linker, and dtc. */
#include <ctype.h>
#include <elf.h>

#include "host/map/write.h"

struct identifier map_identifier_for(const char *name)
{
    struct identifier identifier = {{0}};
    for (size_t index = 0; name[index] && index < MEMORY_NAME_BYTES; index++)
        identifier.text[index] =
            (char)(isalnum((unsigned char)name[index]) ? toupper((unsigned char)name[index]) : '_');
    return identifier;
}

static void define_range(FILE *out, const char *kind, const char *name, uint32_t start, uint32_t size)
{
    struct identifier identifier = map_identifier_for(name);
    fprintf(out, "#define YOKE_%s_%s_BASE 0x%08Xu\n#define YOKE_%s_%s_SIZE 0x%08Xu\n", kind, identifier.text,
            start, kind, identifier.text, size);
}

void map_write_header(FILE *out, const struct system *system, int core)
{
    fprintf(out,
            MAP_GENERATED "#ifndef YOKE_LAYOUT_H\n#define YOKE_LAYOUT_H\n\n#define YOKE_LAYOUT_CORE %d\n",
            core);
    for (int place = 0; place < system->map->count; place++) {
        const struct system_memory *memory = &system->map->memories[place];
        if (!memory_is_seen(memory, core))
            continue;
        fputc('\n', out);
        define_range(out, "MEMORY", memory->name, memory->addresses[core], memory->size);
        const struct memory_slice *slice = memory_slice_of(memory, core);
        if (slice)
            define_range(out, "SLICE", memory->name, memory->addresses[core] + slice->offset, slice->usable);
        for (int id = 0; id < system->region_count; id++) {
            const struct system_region *region = &system->regions[id];
            if (region->memory == memory && region->cores >> core & 1)
                define_range(out, "REGION", region->name, memory->addresses[core] + region->offset,
                             region->size);
        }
    }
    fputs("\n#endif\n", out);
}

void map_write_mpu_table(FILE *out, const struct system *system, int core)
{
    /* In the order of mpu_accesses. */
    static const char *const rights[] = {"RWXrwx", "NONE", "RWrw", "RXrx", "Rr"};
    const struct core_memory *own = &system->map->cores[core];
    bool xtensa = own->machine == EM_XTENSA;
    fputs(MAP_GENERATED, out);
    if (xtensa)
        fputs("#include <xtensa/hal.h>\n\n"
              "const struct xthal_MPU_entry __xt_mpu_init_table[] "
              "__attribute__((section(\".ResetVector.text\"))) = {\n",
              out);
    else
        fputs("/* Define YOKE_MPU_ENTRY(address, access, type) and include this. An entry reaches to the "
              "next. */\n",
              out);
    for (const struct mpu_entry *entry = own->mpu; entry < own->mpu + own->mpu_count; entry++) {
        struct identifier type = map_identifier_for(mpu_types[entry->type]);
        if (xtensa)
            fprintf(out, "    XTHAL_MPU_ENTRY(0x%08X, 1, XTHAL_AR_%s, XTHAL_MEM_%s),\n", entry->address,
                    rights[entry->access], type.text);
        else
            fprintf(out, "YOKE_MPU_ENTRY(0x%08Xu, %s, %s)\n", entry->address,
                    map_identifier_for(mpu_accesses[entry->access]).text, type.text);
    }
    if (xtensa)
        fprintf(out,
                "};\n\nconst unsigned int __xt_mpu_init_table_size "
                "__attribute__((section(\".ResetVector.text\"))) = %d;\n",
                own->mpu_count);
}

static void write_segment(FILE *out, const char *name, uint32_t address, uint32_t size)
{
    fprintf(out, "  %s_seg : org = 0x%08X, len = 0x%X\n", name, address, size);
}

void map_write_xtensa_memory(FILE *out, const struct system *system, int core)
{
    const struct core_memory *own = &system->map->cores[core];
    fputs(MAP_GENERATED "MEMORY\n{\n", out);
    for (int index = 0; index < own->segment_count; index++)
        write_segment(out, own->segments[index].name, own->segments[index].address,
                      own->segments[index].size);
    for (int place = 0; place < system->map->count; place++) {
        const struct system_memory *memory = &system->map->memories[place];
        const struct memory_slice *slice = memory_slice_of(memory, core);
        if (slice)
            write_segment(out, slice->segment, memory->addresses[core] + slice->offset + slice->skip,
                          slice->usable - slice->skip);
    }
    fputs("}\n", out);
}

static void write_node(FILE *out, const char *kind, const char *name, const char *part, uint32_t address,
                       uint32_t size)
{
    fprintf(out,
            "\n\t\tyoke_%s_%s%s%s: yoke-%s@%x {\n\t\t\treg = <0x0 0x%08x 0x0 0x%x>;\n\t\t\tno-map;\n\t\t};\n",
            kind, map_identifier_for(name).text, *part ? "_" : "", map_identifier_for(part).text, kind,
            address, address, size);
}

/* What Linux must keep off: the other cores' slices, and the regions. A local memory has no address on its
 * bus. */
void map_write_device_tree(FILE *out, const struct system *system)
{
    int host = system_find_core(system, "HOST");
    fputs(MAP_GENERATED MAP_RESERVED_MEMORY, out);
    for (int place = 0; place < system->map->count; place++) {
        const struct system_memory *memory = &system->map->memories[place];
        for (int index = 0; !memory->local && index < memory->slice_count; index++) {
            const struct memory_slice *slice = &memory->slices[index];
            if (slice->usable && !(host >= 0 && slice->cores >> host & 1))
                write_node(out, "slice", memory->name, slice->name, memory->address + slice->offset,
                           slice->usable);
        }
        for (int id = 0; id < system->region_count; id++) {
            const struct system_region *region = &system->regions[id];
            if (region->memory == memory)
                write_node(out, "region", region->name, "", memory->address + region->offset,
                           (region->size + MEMORY_PAGE - 1) / MEMORY_PAGE * MEMORY_PAGE);
        }
    }
    fputs("\t};\n};\n", out);
}
