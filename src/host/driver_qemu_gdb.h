/* As much of GDB's remote protocol as starts an emulated core and reaches its memory. */
#ifndef YOKE_HOST_DRIVER_QEMU_GDB_H
#define YOKE_HOST_DRIVER_QEMU_GDB_H

#include "host/problem.h"

struct gdb {
    int socket;    /* to an emulator that was started halted */
    bool running;  /* the core, between calls */
    bool is_lent;  /* to a user's debugger; every call fails then */
    unsigned owed; /* replies that have yet to come; above 0 between calls only after a timeout */
};

/* Each returns 0 or a yoke_error. Starting does not wait for the emulator. */
int gdb_start(struct gdb *gdb, struct problem *problem);

/* Halts the core until the next start. */
int gdb_halt(struct gdb *gdb, struct problem *problem);

/* The first `count` registers of a halted core, in GDB's order. */
int gdb_registers(struct gdb *gdb, uint32_t *registers, size_t count, struct problem *problem);

/* These halt a running core for the copy. The bytes must be RAM. */
int gdb_read(struct gdb *gdb, uint32_t address, void *buffer, size_t size, struct problem *problem);
int gdb_write(struct gdb *gdb, uint32_t address, const void *buffer, size_t size, struct problem *problem);

#endif
