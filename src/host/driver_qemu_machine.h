/* The machines that QEMU emulates for the firmware targets, and how it is started for each. */
#ifndef YOKE_HOST_DRIVER_QEMU_MACHINE_H
#define YOKE_HOST_DRIVER_QEMU_MACHINE_H

#include "host/child.h"
#include "host/system.h"

struct span {
    uint32_t start;
    uint32_t size;
};

struct plugin {
    char arguments[384]; /* empty for no plugin */
    int file;
    int doorbell; /* the supervisor's end of the serial port */
};

/* What one emulator is connected to. All before the window are descriptors. */
struct wiring {
    int image;
    int memory;
    int serial_port;
    int debugger;
    int messages; /* takes the emulator's own output */
    struct span window;
    int member;
    int cpu;
    struct plugin plugin;
};

struct command;

struct machine {
    const char *emulator;
    const char *package;
    struct span code;
    struct span ram;
    uint32_t ram_split; /* if the emulator makes the RAM of two pieces, the size of the first */
    struct span window; /* the most of the system's memory that the core can see */
    uint32_t boot_member;
    void (*add_options)(struct command *command, const struct wiring *wiring);
};

const struct machine *machine_for(enum target target);

/* Fails with YOKE_ERROR_SYSTEM, naming the package, unless the emulator is on PATH. */
int machine_check_emulator(const struct machine *machine, struct problem *problem);

/* Starts the emulator with the core halted before its first instruction. */
int machine_launch(const struct machine *machine, const struct wiring *wiring, struct child *child,
                   struct problem *problem);

#endif
