#include "host/remoteproc/files.h"

#include <inttypes.h>

#include "host/layout.h"
#include "host/map/write.h"
#include "host/system_remoteproc.h"

/* By the names under which the kernel's drivers look for them. */
static const struct rpmsg_part {
    const char *name;
    uint32_t offset, size;
    bool is_pool;
} parts[] = {
    {"vdev0vring0", 0, REMOTEPROC_RING_BYTES, false},
    {"vdev0vring1", REMOTEPROC_RING_BYTES, REMOTEPROC_RING_BYTES, false},
    {"vdev0buffer", 2 * REMOTEPROC_RING_BYTES, REMOTEPROC_BUFFER_BYTES, true},
};
#define PARTS_END (parts + sizeof parts / sizeof *parts)

static void list(FILE *out, uint64_t address, uint64_t size, const char *name, const char *part)
{
    fprintf(out, "  0x%08" PRIX64 "  %10" PRIu64 " bytes  %s %s\n", address, size, name, part);
}

void remoteproc_write_listing(FILE *out, const struct system *system)
{
    const struct system_shared_memory *shared = &system->shared_memory;
    fputs("remoteproc, at the host's addresses\n", out);
    for (const struct system_core *core = system->cores; core < system->cores + system->core_count; core++) {
        if (core->target == TARGET_REMOTEPROC && !core->remoteproc.rings)
            fprintf(out, "  the kernel places the rings of %s\n", core->name);
        for (const struct rpmsg_part *part = parts; core->remoteproc.rings && part < PARTS_END; part++)
            list(out, core->remoteproc.rings + part->offset, part->size, core->name, part->name);
    }
    if (!shared->size)
        return;
    struct layout layout;
    layout_plan(system, &layout);
    list(out, shared->address, layout.area_size, "Yoke's", "own area");
    for (int id = 0; id < system->region_count; id++)
        list(out, shared->address + layout.regions[id].offset, layout.regions[id].size, "region",
             system->regions[id].name);
    list(out, shared->address + layout.total_size, shared->size - layout.total_size, "not", "used");
}

static void write_reg(FILE *out, const char *indent, uint32_t address, uint32_t size)
{
    fprintf(out, "%sreg = <0x0 0x%08x 0x0 0x%x>;\n", indent, address, size);
}

static void write_rings(FILE *out, const struct system_core *core)
{
    struct identifier label = map_identifier_for(core->name);
    fprintf(out, "\n\t\t/* Name these three in the memory-region of %s's node. */", core->name);
    for (const struct rpmsg_part *part = parts; part < PARTS_END; part++) {
        uint32_t address = core->remoteproc.rings + part->offset;
        fprintf(out, "\n\t\tyoke_%s_%s: %s@%x {\n%s", label.text, part->name, part->name, address,
                part->is_pool ? "\t\t\tcompatible = \"shared-dma-pool\";\n" : "");
        write_reg(out, "\t\t\t", address, part->size);
        fputs("\t\t\tno-map;\n\t\t};\n", out);
    }
}

void remoteproc_write_device_tree(FILE *out, const struct system *system)
{
    const struct system_shared_memory *shared = &system->shared_memory;
    fputs(MAP_GENERATED MAP_RESERVED_MEMORY, out);
    for (const struct system_core *core = system->cores; core < system->cores + system->core_count; core++) {
        if (core->remoteproc.rings)
            write_rings(out, core);
    }
    if (shared->size) {
        fprintf(out, "\n\t\tyoke_shared: yoke-shared@%x {\n", shared->address);
        write_reg(out, "\t\t\t", shared->address, shared->size);
        fputs("\t\t\tno-map;\n\t\t};\n", out);
    }
    fputs("\t};\n", out);
    if (shared->size) {
        fprintf(out, "\n\tyoke@%x {\n\t\tcompatible = \"generic-uio\";\n\t\tlinux,uio-name = \"yoke\";\n",
                shared->address);
        write_reg(out, "\t\t", shared->address, shared->size);
        fputs("\t};\n", out);
    }
    fputs("};\n", out);
}

void remoteproc_write_header(FILE *out, const struct system *system, int core)
{
    const struct system_remoteproc *own = &system->cores[core].remoteproc;
    fputs(MAP_GENERATED "#ifndef YOKE_REMOTEPROC_LAYOUT_H\n#define YOKE_REMOTEPROC_LAYOUT_H\n\n"
                        "#include <yoke/rpmsg.h>\n\nextern yoke_rpmsg_table yoke_resource_table;\n"
                        "extern yoke_rpmsg_trace yoke_resource_text; /* debugfs shows it as trace0 */\n",
          out);
    if (system->shared_memory.size)
        fprintf(out,
                "\n/* For yoke_doorbell_open(). */\n#define YOKE_SHARED_BASE 0x%08Xu\n#define "
                "YOKE_SHARED_SIZE 0x%08Xu\n",
                own->shared_at, system->shared_memory.size);
    if (own->rings)
        fprintf(out,
                "\n/* For the yoke_rpmsg_window of the rings and buffers. */\n#define YOKE_RPMSG_PHYSICAL "
                "0x%08Xu\n"
                "#define YOKE_RPMSG_BASE 0x%08Xu\n#define YOKE_RPMSG_SIZE 0x%08Xu\n",
                own->rings, own->rings_at, REMOTEPROC_RPMSG_BYTES);
    fputs("\n#endif\n", out);
}

void remoteproc_write_table(FILE *out, const struct system *system, int core)
{
    const struct system_core *settings = &system->cores[core];
    fprintf(out,
            MAP_GENERATED "#include \"%s" REMOTEPROC_HEADER_ENDING "\"\n\nstatic char text[2048];\n"
                          "yoke_rpmsg_trace yoke_resource_text = {text, sizeof text, 0};\n\n"
                          "YOKE_RPMSG_TABLE_SECTION yoke_rpmsg_table yoke_resource_table =\n",
            settings->name);
    if (settings->remoteproc.rings)
        fprintf(out, "    YOKE_RPMSG_TABLE_AT(0x%08Xu, 0x%08Xu, ", settings->remoteproc.rings_at,
                settings->remoteproc.rings_at + REMOTEPROC_RING_BYTES);
    else
        fputs("    YOKE_RPMSG_TABLE(", out);
    fprintf(out, "%u, %u, text, sizeof text);\n", REMOTEPROC_RING_SLOTS, REMOTEPROC_RING_ALIGNMENT);
}
