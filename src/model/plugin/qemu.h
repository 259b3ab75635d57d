/* The part of QEMU's plugin interface, version 1, that we use. Debian does not ship its header. */
#ifndef YOKE_MODEL_PLUGIN_QEMU_H
#define YOKE_MODEL_PLUGIN_QEMU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct qemu_block;
struct qemu_instruction;

/* The interface calls this opaque, and has no other way to a guest's RAM. This is how QEMU 7.2 lays it out.
 */
struct qemu_target {
    bool is_device;
    bool is_store;
    char *host_address;
};

enum {
    QEMU_LEAVES_REGISTERS = 0,
    QEMU_LOADS_AND_STORES = 3
};

typedef void qemu_access_callback(unsigned cpu, uint32_t access, uint64_t address, void *context);
typedef void qemu_run_callback(unsigned cpu, void *context);

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin,
                                           void (*callback)(uint64_t plugin, struct qemu_block *block));
void qemu_plugin_register_vcpu_tb_exec_cb(struct qemu_block *block, qemu_run_callback *callback, int flags,
                                          void *context);
void qemu_plugin_register_vcpu_mem_cb(struct qemu_instruction *instruction, qemu_access_callback *callback,
                                      int flags, int kinds, void *context);
size_t qemu_plugin_tb_n_insns(const struct qemu_block *block);
struct qemu_instruction *qemu_plugin_tb_get_insn(const struct qemu_block *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const struct qemu_instruction *instruction);
size_t qemu_plugin_insn_size(const struct qemu_instruction *instruction);
unsigned qemu_plugin_mem_size_shift(uint32_t access);
bool qemu_plugin_mem_is_store(uint32_t access);
struct qemu_target *qemu_plugin_get_hwaddr(uint32_t access, uint64_t address);

/* What a plugin exports. */
extern int qemu_plugin_version;
int qemu_plugin_install(uint64_t plugin, const void *emulator, int count, char **arguments);

#endif
