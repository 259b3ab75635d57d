/* lib/yoke/qemu-plugin.so: feeds the cache model from unmodified firmware. host/driver_qemu_plugin.c gives
 * the arguments. Only one processor of an emulated machine ever runs, so nothing here needs a lock. */
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "model/plugin/qemu.h"
#include "model/profile/step.h"

#define BANKS_MAX 8
#define HOST_PAGE 4096u

/* Memory that is in one piece in the emulator too. What lies in no bank is a device, and passes the caches.
 */
struct bank {
    uint64_t start, size;
    char *view; /* NULL until the firmware has used the bank, and without a probe */
};

int qemu_plugin_version = 1;

static struct hierarchy hierarchy;
static struct bank banks[BANKS_MAX];
static size_t bank_count;
static uint64_t probe_address; /* or 0 */
static struct yoke_probe *probe;
static int doorbell = -1;

static struct bank *bank_at(uint64_t address)
{
    for (struct bank *bank = banks; bank < banks + bank_count; bank++) {
        if (address - bank->start < bank->size)
            return bank;
    }
    return NULL;
}

static void *reach(uint64_t address, uint64_t size)
{
    const struct bank *bank = bank_at(address);
    if (!bank || !bank->view || size > bank->start + bank->size - address)
        return NULL;
    return bank->view + (address - bank->start);
}

static void find_view(struct bank *bank, uint32_t access, uint64_t address)
{
    const struct qemu_target *target = qemu_plugin_get_hwaddr(access, address);
    if (!target || target->is_device)
        return;
    char *view = target->host_address - (address - bank->start);
    if ((uintptr_t)view % HOST_PAGE || msync(view, (size_t)bank->size, MS_ASYNC) != 0)
        yoke_profile_give_up("find the firmware's memory", "modelled counters need QEMU 7.2");
    bank->view = view;
    probe = reach(probe_address, YOKE_PROBE_BYTES_MAX);
}

static void tell_probe(const struct yoke_step *step)
{
    /* If the socket is full, rings are waiting already. */
    if (probe && yoke_probe_step(probe, step, reach))
        send(doorbell, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *site)
{
    (void)cpu;
    struct bank *bank = bank_at(address);
    if (!bank)
        return;
    uint64_t size = UINT64_C(1) << qemu_plugin_mem_size_shift(access);
    bool writes = qemu_plugin_mem_is_store(access);
    if (!probe_address) {
        hierarchy_access(&hierarchy, site, address, size, writes);
        return;
    }
    if (!bank->view)
        find_view(bank, access, address);
    struct yoke_step step =
        hierarchy_step(&hierarchy, site, writes ? YOKE_STEP_WRITE : YOKE_STEP_READ, address, size);
    tell_probe(&step);
}

static void on_block(unsigned cpu, void *block)
{
    (void)cpu;
    if (!probe_address) {
        hierarchy_fetch(&hierarchy, block);
        return;
    }
    struct yoke_step step = hierarchy_step(&hierarchy, block, YOKE_STEP_FETCH, 0, 0);
    tell_probe(&step);
}

static void on_translation(uint64_t plugin, struct qemu_block *block)
{
    (void)plugin;
    size_t count = qemu_plugin_tb_n_insns(block);
    uint64_t start = 0, size = 0;
    for (size_t index = 0; index < count; index++) {
        struct qemu_instruction *instruction = qemu_plugin_tb_get_insn(block, index);
        uint64_t address = qemu_plugin_insn_vaddr(instruction);
        start = index ? start : address;
        size += qemu_plugin_insn_size(instruction);
        qemu_plugin_register_vcpu_mem_cb(instruction, on_access, QEMU_LEAVES_REGISTERS, QEMU_LOADS_AND_STORES,
                                         yoke_recorder_site(&hierarchy.recorder, address, STREAM_DATA, 0));
    }
    struct recorded_site *site =
        yoke_recorder_site(&hierarchy.recorder, start, STREAM_INSTRUCTION, (uint32_t)size);
    site->instructions = (uint32_t)count;
    qemu_plugin_register_vcpu_tb_exec_cb(block, on_block, QEMU_LEAVES_REGISTERS, site);
}

static void record_image(const char *path)
{
    struct recorded_module *module = yoke_recorder_add(&hierarchy.recorder, RECORD_MODULE);
    if (module && path && realpath(path, module->path))
        module->end = UINT64_C(1) << 32;
}

/* What follows `name` in an argument that starts with it, or NULL. */
static const char *value_of(const char *argument, const char *name)
{
    return strncmp(argument, name, strlen(name)) == 0 ? argument + strlen(name) : NULL;
}

int qemu_plugin_install(uint64_t plugin, const void *emulator, int count, char **arguments)
{
    (void)emulator;
    struct geometry geometry = geometry_default();
    const char *image = NULL, *value;
    uint32_t core = 0;
    for (int index = 0; index < count; index++) {
        const char *argument = arguments[index];
        if ((value = value_of(argument, "core="))) {
            core = (uint32_t)strtoul(value, NULL, 0);
        } else if ((value = value_of(argument, "image="))) {
            image = value;
        } else if ((value = value_of(argument, "probe="))) {
            probe_address = strtoull(value, NULL, 0);
        } else if ((value = value_of(argument, "doorbell="))) {
            doorbell = (int)strtol(value, NULL, 0);
        } else if ((value = value_of(argument, "bank=")) && bank_count < BANKS_MAX) {
            char *size;
            banks[bank_count].start = strtoull(value, &size, 0);
            banks[bank_count++].size = strtoull(size, NULL, 0);
        } else if (!(value = value_of(argument, "caches=")) || !geometry_read(value, &geometry)) {
            yoke_profile_give_up("use an argument", argument);
        }
    }
    yoke_hierarchy_begin(&hierarchy, &geometry, yoke_recording_open(getenv(RECORDING_VARIABLE)), core);
    record_image(image);
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
    return 0;
}
