/* How the supervisor runs a core: one driver per target. All calls come from the supervisor's one thread, so
 * none may wait for long. Those that return int give 0 or a yoke_error.
 *
 * The order is load, start, stop (unless the core ends by itself), finish, unload; start may be left out. The
 * supervisor does all directory_join() and directory_leave() calls, and reads the firmware's doorbell. */
#ifndef YOKE_HOST_DRIVER_H
#define YOKE_HOST_DRIVER_H

#include <yoke/control.h>

#include "host/child.h"
#include "host/image.h"
#include "host/layout.h"
#include "host/place.h"

/* One life of one core, from load to unload. */
struct boot {
    /* Set by the supervisor before load, and valid until unload. */
    const struct system *system;
    int core;
    const struct image *image; /* for the core's target */
    const char *name;          /* what the program gets as its own */
    char *const *arguments;    /* ends with NULL; without the program's name */
    const char *system_name;   /* what a process needs in $YOKE_SYSTEM to attach */
    const char *folder;        /* a process's working directory, or NULL for ours */
    bool foreground;           /* a process keeps our standard streams */
    bool hears_crashes;        /* we take YOKE_SIGNAL_CRASH */
    bool hold; /* false if start follows at once: the driver may then let it run from load on */

    bool debugged; /* a debugger, and not start, lets it run; it is held too */

    bool system_ends; /* set before a stop that is for no other reason */

    /* Set by the driver in load. */
    void *state;
    struct child child;    /* the supervisor watches it, and reaps it before finish */
    bool has_thread;       /* in place of the child's process; the child's descriptor tells of its end */
    int output_descriptor; /* readable when output() has something; preset to -1 */
    int poll_descriptor;   /* readable when poll() has work; preset to -1 */

    bool output_is_errors; /* set by output(), in the foreground: those bytes are for standard error */

    /* Set from how the child ended; finish may know better. */
    int exit_status;
    struct problem cause; /* follows the core's name: "exited with status 3" */
    struct place place;   /* where it crashed or hung */
};

/* From load until the supervisor has seen the child end. */
static inline bool boot_is_alive(const struct boot *boot)
{
    return boot->child.process || boot->has_thread;
}

struct driver {
    /* Checks, before any core starts, what load needs: the emulator, an image that fits. May be NULL. */
    int (*check)(const struct system *system, int core, const struct image *image, struct problem *problem);

    /* Puts the image into the core's memory, pinned as the system says. So that cores load in parallel it
     * does not wait for an emulator to come up; read and write may. A failure leaves nothing to unload. */
    int (*load)(struct boot *boot, struct problem *problem);
    int (*start)(struct boot *boot, struct problem *problem);

    /* Keeps the core from changing its memory, which can still be read. Only stop follows. */
    int (*freeze)(struct boot *boot, struct problem *problem);

    /* Sets `place` to where the core is, if that can be told. Only stop follows. */
    void (*locate)(struct boot *boot);

    /* Gives a socket that speaks GDB's protocol for the core, which the driver no longer uses itself. It
     * stays open until unload. May be NULL. */
    int (*lend_stub)(struct boot *boot);

    /* Makes the child end. The core has stopped for good once it has. */
    void (*stop)(struct boot *boot);

    /* At the core's own addresses, from load until the child ends. Fail with YOKE_ERROR_FOREIGN. */
    int (*read)(struct boot *boot, uint64_t address, void *buffer, size_t size, struct problem *problem);
    int (*write)(struct boot *boot, uint64_t address, const void *buffer, size_t size,
                 struct problem *problem);

    /* Lists the core's own memory, in at most 2 * IMAGE_SEGMENTS_MAX ranges, and returns their number. */
    size_t (*private_memory)(const struct boot *boot, yoke_memory_range *ranges);

    /* Fills in the address at which the core has, or will have, each of these regions: all that it sees, in
     * order. It needs no boot; the child's process is 0 then. A region comes with address 0 unless its memory
     * gives it one. */
    void (*place_regions)(const struct system_core *core, const struct child *child,
                          const struct layout *layout, yoke_memory_range *regions, size_t count);

    /* For a core that the kernel runs: its folder in /sys/class/remoteproc, in which members look for its
     * RPMsg services. It needs no boot. NULL for any other core. */
    int (*device_folder)(const struct system *system, int core, char *folder, size_t size,
                         struct problem *problem);

    /* What to add to the image's addresses. NULL means 0. */
    int (*bias)(struct boot *boot, uint64_t *bias, struct problem *problem);

    /* Called when firmware rings the supervisor and when poll_descriptor is readable. If the program has
     * ended, it notes how and makes the child end. Returns false to have poll_descriptor watched no more. May
     * be NULL. */
    bool (*poll)(struct boot *boot);

    /* Takes up to `size` bytes that the core has printed; 0 if there are none now. Called after each poll,
     * when output_descriptor is readable, and after finish, each time until it gives 0. While nobody reads
     * the supervisor's own output the calls are put off, and the core has to wait. */
    size_t (*output)(struct boot *boot, char *buffer, size_t size);

    /* The child is gone: corrects exit_status and cause, if the child's are not the core's. May be NULL. */
    void (*finish)(struct boot *boot);

    /* Closes the driver's descriptors and frees its state. */
    void (*unload)(struct boot *boot);
};

extern const struct driver driver_native;
extern const struct driver driver_qemu; /* rv32 and m33 */
extern const struct driver driver_remoteproc;

/* For a foreign image on any core. It has no child, and only loads, unloads and has memory. */
extern const struct driver driver_inert;

const struct driver *driver_for_target(enum target target);
const struct driver *driver_for_image(const struct image *image);

/* Returns YOKE_ERROR_FOREIGN. */
int driver_no_memory(uint64_t address, size_t size, struct problem *problem);

static inline yoke_memory_range private_range(uint64_t address, uint64_t size)
{
    return (yoke_memory_range){.address = address, .size = size, .region = -1};
}

#endif
