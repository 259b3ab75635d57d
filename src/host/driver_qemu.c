/* The driver for rv32 and m33: one QEMU for each boot of each core. docs/targets.md shows the wiring. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/console.h"
#include "host/directory/directory.h"
#include "host/driver.h"
#include "host/driver_qemu_gdb.h"
#include "host/driver_qemu_machine.h"
#include "host/driver_qemu_plugin.h"
#include "host/image_embedded.h"

/* Registers by DWARF's numbers. */
enum {
    RV32_LINK = 1,
    RV32_STACK = 2,
    ARM_STACK = 13,
    ARM_LINK = 14
};

#define ARM_FRAME_WAS_ALIGNED 0x200u

struct emulation {
    const struct machine *machine;
    struct span window;
    struct console console;
    struct gdb gdb;
    int messages; /* a memory file with what QEMU itself has printed */
};

static bool holds(struct span span, uint64_t address, uint64_t size)
{
    return address >= span.start && size <= span.size && address - span.start <= span.size - size;
}

static bool is_private(const struct machine *machine, uint64_t address, uint64_t size)
{
    return holds(machine->code, address, size) || holds(machine->ram, address, size);
}

static int check(const struct system *system, int core, const struct image *image, struct problem *problem)
{
    enum target target = system->cores[core].target;
    const struct machine *machine = machine_for(target);
    bool boots = false;
    for (size_t i = 0; i < image->segment_count; i++) {
        const struct image_segment *segment = &image->segments[i];
        boots |= segment->load_address == machine->code.start;
        if (segment->memory_size > 0 && !is_private(machine, segment->load_address, segment->memory_size))
            return problem_set(problem, YOKE_ERROR_IMAGE,
                               "%s: %" PRIu64 " bytes at 0x%08" PRIx64 " lie outside the core's memory; "
                               "link it with `yoke cc --target %s`",
                               image->path, segment->memory_size, segment->load_address, target_name(target));
    }
    if (!boots)
        return problem_set(
            problem, YOKE_ERROR_IMAGE,
            "%s: nothing is at 0x%08x, where the core boots; link it with `yoke cc --target %s`", image->path,
            machine->code.start, target_name(target));
    if (system->path && image_section(image, IMAGE_CONTEXT_SECTION))
        return problem_set(problem, YOKE_ERROR_IMAGE,
                           "%s: it is a context's program, whose local store would lie in the system's "
                           "regions; embed it in a host, or run it with `yoke exec`",
                           image->path);
    /* Firmware with start-up code of its own has no such section, and learns of a mismatch when it attaches.
     */
    const struct image_section *version = image_section(image, YOKE_WIRE_VERSION_SECTION);
    uint32_t theirs = YOKE_WIRE_VERSION;
    if (version && version->bytes && version->size >= sizeof theirs)
        memcpy(&theirs, version->bytes, sizeof theirs);
    if (theirs != YOKE_WIRE_VERSION)
        return problem_set(problem, YOKE_ERROR_VERSION,
                           "%s: it was built with a Yoke that has another wire format (version %u, not %u); "
                           "build it again with "
                           "this `yoke cc --target %s`",
                           image->path, theirs, YOKE_WIRE_VERSION, target_name(target));
    return machine_check_emulator(machine, problem);
}

static void unload(struct boot *boot)
{
    struct emulation *emulation = boot->state;
    if (emulation->gdb.socket >= 0)
        close(emulation->gdb.socket);
    if (emulation->messages >= 0)
        close(emulation->messages);
    free(emulation);
    boot->state = NULL;
}

static int cannot(const char *what, struct problem *problem)
{
    return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot %s: %s", what, strerror(errno));
}

static int launch(struct boot *boot, int image, struct problem *problem)
{
    struct emulation *emulation = boot->state;
    struct stat memory;
    int debugger[2];
    emulation->messages = memfd_create("qemu-messages", MFD_CLOEXEC);
    if (emulation->messages < 0 || fstat(directory_link()->memory, &memory) != 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, debugger) != 0)
        return cannot("connect an emulator", problem);
    emulation->gdb.socket = debugger[0];
    if (memory.st_size < emulation->window.size)
        emulation->window.size = (uint32_t)memory.st_size;

    struct wiring wiring = {
        .image = image,
        .memory = directory_link()->memory,
        .serial_port = directory_serial_port(boot->core),
        .debugger = debugger[1],
        .messages = emulation->messages,
        .window = emulation->window,
        .member = boot->core,
        .cpu = boot->system->cores[boot->core].cpu,
        .plugin.file = -1,
    };
    /* Rings for an earlier boot would each cost this one an interrupt. A socket holds fewer than this. */
    char stale[4096];
    (void)recv(wiring.serial_port, stale, sizeof stale, MSG_DONTWAIT);

    int result = plugin_wire(boot, &wiring, problem);
    if (result == 0)
        result = machine_launch(emulation->machine, &wiring, &boot->child, problem);
    if (wiring.plugin.file >= 0)
        close(wiring.plugin.file);
    close(debugger[1]);
    return result;
}

static int load(struct boot *boot, struct problem *problem)
{
    struct console console;
    int result = check(boot->system, boot->core, boot->image, problem);
    if (result == 0)
        result = console_open(&console, boot->core, boot->name, boot->arguments, problem);
    if (result < 0)
        return result;
    console.splits_errors = boot->foreground;

    struct emulation *emulation = malloc(sizeof *emulation);
    if (!emulation)
        return cannot("load the core", problem);
    const struct machine *machine = machine_for(boot->image->target);
    *emulation = (struct emulation){machine, machine->window, console, .gdb.socket = -1, .messages = -1};
    boot->state = emulation;

    /* QEMU reads the image after we return, by when its name may be gone. */
    int image = open(boot->image->path, O_RDONLY | O_CLOEXEC);
    if (image < 0) {
        result = problem_set(problem, YOKE_ERROR_IMAGE, "%s: %s", boot->image->path, strerror(errno));
    } else {
        result = launch(boot, image, problem);
        close(image);
    }
    if (result < 0)
        unload(boot);
    return result;
}

static int start(struct boot *boot, struct problem *problem)
{
    struct emulation *emulation = boot->state;
    console_set_time(&emulation->console);
    return gdb_start(&emulation->gdb, problem);
}

static int freeze(struct boot *boot, struct problem *problem)
{
    struct emulation *emulation = boot->state;
    return gdb_halt(&emulation->gdb, problem);
}

static int lend_stub(struct boot *boot)
{
    struct emulation *emulation = boot->state;
    if (!emulation->gdb.is_lent)
        console_set_time(&emulation->console);
    emulation->gdb.is_lent = true;
    return emulation->gdb.socket;
}

/* No gentler signal: QEMU has nothing to save, and must not shut down the serial port, which every boot
 * shares. */
static void stop(struct boot *boot)
{
    child_signal(&boot->child, SIGKILL);
}

static size_t private_memory(const struct boot *boot, yoke_memory_range *ranges)
{
    const struct machine *machine = machine_for(boot->image->target);
    ranges[0] = private_range(machine->code.start, machine->code.size);
    ranges[1] = private_range(machine->ram.start, machine->ram.size);
    return 2;
}

static void place_regions(const struct system_core *core, const struct child *child,
                          const struct layout *layout, yoke_memory_range *regions, size_t count)
{
    (void)child;
    for (size_t index = 0; index < count; index++)
        regions[index].address =
            machine_for(core->target)->window.start + layout->regions[regions[index].region].offset;
}

/* Device registers count as no memory, since reading one can swallow a ring. */
static int read_memory(struct boot *boot, uint64_t address, void *buffer, size_t size,
                       struct problem *problem)
{
    struct emulation *emulation = boot->state;
    if (is_private(emulation->machine, address, size))
        return gdb_read(&emulation->gdb, (uint32_t)address, buffer, size, problem);
    if (!holds(emulation->window, address, size))
        return driver_no_memory(address, size, problem);
    ssize_t done = pread(directory_link()->memory, buffer, size, (off_t)address - emulation->window.start);
    return done == (ssize_t)size ? 0 : cannot("read the system's memory", problem);
}

static int write_memory(struct boot *boot, uint64_t address, const void *buffer, size_t size,
                        struct problem *problem)
{
    struct emulation *emulation = boot->state;
    if (is_private(emulation->machine, address, size))
        return gdb_write(&emulation->gdb, (uint32_t)address, buffer, size, problem);
    if (!holds(emulation->window, address, size))
        return driver_no_memory(address, size, problem);
    ssize_t done = pwrite(directory_link()->memory, buffer, size, (off_t)address - emulation->window.start);
    return done == (ssize_t)size ? 0 : cannot("write the system's memory", problem);
}

static bool read_word(void *boot, uint32_t address, uint32_t *word)
{
    struct problem ignored;
    return read_memory(boot, address, word, sizeof *word, &ignored) == 0;
}

static void locate(struct boot *boot)
{
    struct emulation *emulation = boot->state;
    bool is_arm = boot->image->target == TARGET_M33;
    struct halted_core core = {.register_count = is_arm ? 16 : 32, .read = read_word, .context = boot};
    size_t pc = is_arm ? 15 : 32;
    uint32_t registers[33] = {0};
    struct problem ignored;
    /* An emulator that is itself stopped would keep us waiting. */
    child_signal(&boot->child, SIGCONT);
    if (freeze(boot, &ignored) < 0 || gdb_registers(&emulation->gdb, registers, pc + 1, &ignored) < 0)
        return;
    memcpy(core.registers, registers, sizeof core.registers);
    core.pc = registers[pc];
    place_in_image(boot->image, &core, &boot->place);
}

/* Recovers what unwinding needs from the two words that a port's fault entry leaves at the top of its stack.
 */
static bool recall_registers(struct boot *boot, struct halted_core *core)
{
    struct problem ignored;
    uint64_t top;
    uint32_t left[2] = {0};
    if (!image_symbol(boot->image, "yoke_fault_stack_top", &top) ||
        read_memory(boot, top - sizeof left, left, sizeof left, &ignored) < 0)
        return false;
    if (boot->image->target == TARGET_RV32) {
        core->register_count = 32;
        core->registers[RV32_STACK] = left[0];
        core->registers[RV32_LINK] = left[1];
        return true;
    }
    struct {
        uint32_t arguments[4], scratch, link, pc, status;
    } frame = {0};
    if (read_memory(boot, left[0], &frame, sizeof frame, &ignored) < 0)
        return false;
    core->register_count = 16;
    core->registers[ARM_STACK] =
        left[0] + (uint32_t)sizeof frame + (frame.status & ARM_FRAME_WAS_ALIGNED ? 4 : 0);
    core->registers[ARM_LINK] = frame.link;
    return true;
}

static void unwind_fault(struct boot *boot, struct halted_core *core)
{
    place_in_image(boot->image, core, &boot->place);
    if (boot->place.line)
        return;
    /* The C library's assembly routines have no unwinding tables, but they call nothing. */
    core->pc = (core->registers[boot->image->target == TARGET_RV32 ? RV32_LINK : ARM_LINK] & ~1u) - 2;
    place_in_image(boot->image, core, &boot->place);
}

/* If the instruction is in a library, the user's line is further up the stack, which goes with the emulator.
 */
static void locate_fault(struct boot *boot, const struct yoke_wire_ending *ending)
{
    struct halted_core core = {.pc = ending->pc, .read = read_word, .context = boot};
    place_in_image(boot->image, &core, &boot->place);
    if (boot->place.line || !boot->child.process)
        return;
    if (ending->kind == YOKE_ENDING_ABORT)
        locate(boot); /* it is still inside that call */
    else if (recall_registers(boot, &core))
        unwind_fault(boot, &core);
}

/* Whether the program has ended. The first look that finds so also finds where. */
static bool look_at_console(struct boot *boot)
{
    struct emulation *emulation = boot->state;
    const struct yoke_wire_ending *ending = &emulation->console.ending;
    bool known = ending->kind != YOKE_ENDING_NONE;
    bool ended = console_look(&emulation->console);
    if (ended && !known && ending->pc)
        locate_fault(boot, ending);
    return ended;
}

static bool poll_console(struct boot *boot)
{
    if (look_at_console(boot))
        stop(boot);
    return true;
}

static size_t output(struct boot *boot, char *buffer, size_t size)
{
    struct emulation *emulation = boot->state;
    return console_take(&emulation->console, buffer, size, &boot->output_is_errors);
}

/* The first line of QEMU's that is no warning, or NULL. It always warns that the an521's network is
 * unplugged. */
static const char *first_complaint(int messages, char *zeroed, size_t size)
{
    if (pread(messages, zeroed, size - 1, 0) <= 0)
        return NULL;
    for (const char *line; (line = strsep(&zeroed, "\n"));)
        if (*line && !strstr(line, ": warning: "))
            return line;
    return NULL;
}

static void finish(struct boot *boot)
{
    struct emulation *emulation = boot->state;
    if (look_at_console(boot)) {
        boot->exit_status = console_explain(&emulation->console, &boot->cause);
        return;
    }
    /* The emulator ended before the program did, which is never a success. */
    char said[4096] = "";
    const char *complaint = first_complaint(emulation->messages, said, sizeof said);
    struct problem how = boot->cause;
    problem_set(&boot->cause, 0, "lost its emulator, which %s%s%s", how.text, complaint ? ": " : "",
                complaint ? complaint : "");
    if (boot->exit_status == 0)
        boot->exit_status = EXIT_FAILURE;
}

const struct driver driver_qemu = {
    .check = check,
    .load = load,
    .start = start,
    .freeze = freeze,
    .locate = locate,
    .lend_stub = lend_stub,
    .stop = stop,
    .read = read_memory,
    .write = write_memory,
    .private_memory = private_memory,
    .place_regions = place_regions,
    .poll = poll_console,
    .output = output,
    .finish = finish,
    .unload = unload,
};
