/* Firmware in a context: the supervisor's emulator, with the context's memory file as its window. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "host/driver_qemu_machine.h"
#include "offload/host/internal.h"
#include "port/bare/console_wire.h"

/* As much of a system's area as firmware's start-up code reads. */
struct boot_area {
    struct yoke_wire_header header;
    struct yoke_wire_core core;
    struct yoke_wire_console console;
};
_Static_assert(sizeof(struct boot_area) <= OFFLOAD_WIRE_OFFSET, "it lies before the wire");

static void write_boot_area(struct boot_area *area)
{
    memset(area, 0, sizeof *area);
    area->header.layout = (struct yoke_wire_layout){.magic = YOKE_WIRE_MAGIC,
                                                    .size = sizeof *area,
                                                    .cores = OFFLOAD_HOST_MEMBER,
                                                    .core_table = offsetof(struct boot_area, core)};
    area->core.console = offsetof(struct boot_area, console);
    area->console.arguments[0] = OFFLOAD_MAGIC;
    area->console.boot_seconds = (uint32_t)time(NULL);
}

/* Gives our end and the emulator's, each -1 on failure. */
static bool connect_ends(int *ours, int *theirs)
{
    int ends[2] = {-1, -1};
    socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends);
    *ours = yoke_offload_own_descriptor(ends[0]);
    *theirs = yoke_offload_own_descriptor(ends[1]);
    return *ours >= 0 && *theirs >= 0;
}

int yoke_firmware_launch(yoke_context *context, struct problem *problem)
{
    const struct machine *machine = machine_for(context->program.target);
    int result = machine_check_emulator(machine, problem);
    if (result < 0)
        return result;
    write_boot_area((struct boot_area *)context->shared);
    context->gdb = (struct gdb){.socket = -1};
    struct wiring wiring = {.image = context->program.file,
                            .memory = context->memory,
                            .serial_port = -1,
                            .debugger = -1,
                            .messages = yoke_offload_own_descriptor(open("/dev/null", O_WRONLY | O_CLOEXEC)),
                            .window = {machine->window.start, OFFLOAD_MEMORY_BYTES},
                            .cpu = -1};
    if (wiring.messages < 0 || !connect_ends(&context->serial_port, &wiring.serial_port) ||
        !connect_ends(&context->gdb.socket, &wiring.debugger))
        result = problem_set(problem, YOKE_ERROR_SYSTEM, "cannot connect an emulator: %s", strerror(errno));
    else
        result = machine_launch(machine, &wiring, &context->child, problem);
    const int theirs[] = {wiring.messages, wiring.serial_port, wiring.debugger};
    for (size_t index = 0; index < sizeof theirs / sizeof *theirs; index++)
        if (theirs[index] >= 0)
            close(theirs[index]);
    return result < 0 ? result : gdb_start(&context->gdb, problem);
}

uint32_t yoke_firmware_ending(const yoke_context *context, uint64_t *detail)
{
    const struct yoke_wire_console *console = &((const struct boot_area *)context->shared)->console;
    uint32_t kind = offload_load(&console->ending.kind);
    *detail = console->ending.detail;
    switch (kind) {
    case YOKE_ENDING_NONE:
        return 0;
    case YOKE_ENDING_EXIT:
        return OFFLOAD_EXITED;
    case YOKE_ENDING_BAD_ACCESS:
    case YOKE_ENDING_BAD_JUMP:
    case YOKE_ENDING_STACK_OVERFLOW:
    case YOKE_ENDING_MISALIGNED:
        return YOKE_FAULT_ACCESS;
    default:
        *detail = console->ending.pc;
        return kind == YOKE_ENDING_BAD_INSTRUCTION ? YOKE_FAULT_INSTRUCTION
               : kind == YOKE_ENDING_DIVISION      ? YOKE_FAULT_ARITHMETIC
                                                   : YOKE_FAULT_HALT;
    }
}
