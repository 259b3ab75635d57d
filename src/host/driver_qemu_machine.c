#include "host/driver_qemu_machine.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "port/m33/machine.h"
#include "port/rv32/machine.h"

/* Words between spaces. Files are passed as descriptors, so no text of the user's gets here. */
struct command {
    char text[2048];
    size_t length;
};

__attribute__((format(printf, 2, 3))) static void add(struct command *command, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *end = command->text + command->length;
    command->length += (size_t)vsnprintf(end, sizeof command->text - command->length, format, values);
    va_end(values);
    assert(command->length < sizeof command->text);
}

static void add_boot_word(struct command *command, uint32_t address, uint32_t value)
{
    add(command, " -device loader,addr=0x%x,data=%u,data-len=4", address, value);
}

static void add_rv32_options(struct command *command, const struct wiring *wiring)
{
    /* QEMU leaves fences out of the code for a machine that can only ever have one processor. */
    add(command, " -machine virt -smp 1,maxcpus=2 -m 128M -bios none");
    add(command, " -device ivshmem-plain,memdev=window,addr=%u", RV32_WINDOW_SLOT);
    add_boot_word(command, RV32_BOOT_WINDOW_BYTES, wiring->window.size);
}

static void add_m33_options(struct command *command, const struct wiring *wiring)
{
    (void)wiring;
    /* The board leaves the DSP instructions out of its first core, but gcc uses them for any Cortex-M33. */
    add(command, " -machine mps2-an521,memory-backend=window -global sse-200.CPU0_DSP=on");
}

const struct machine *machine_for(enum target target)
{
    static const struct machine rv32 = {
        .emulator = "qemu-system-riscv32",
        .package = "qemu-system-misc",
        .code = {RV32_CODE, RV32_CODE_BYTES},
        .ram = {RV32_RAM, RV32_RAM_BYTES},
        .window = {RV32_WINDOW, RV32_WINDOW_BYTES},
        .boot_member = RV32_BOOT_MEMBER,
        .add_options = add_rv32_options,
    };
    static const struct machine m33 = {
        .emulator = "qemu-system-arm",
        .package = "qemu-system-arm",
        .code = {M33_CODE, M33_CODE_BYTES},
        .ram = {M33_RAM, M33_RAM_BYTES},
        .ram_split = 2u << 20,
        .window = {M33_WINDOW, M33_WINDOW_BYTES},
        .boot_member = M33_BOOT_MEMBER,
        .add_options = add_m33_options,
    };
    assert(target == TARGET_RV32 || target == TARGET_M33);
    return target == TARGET_RV32 ? &rv32 : &m33;
}

int machine_check_emulator(const struct machine *machine, struct problem *problem)
{
    if (child_is_on_path(machine->emulator))
        return 0;
    return problem_set(problem, YOKE_ERROR_SYSTEM, "the emulator %s is missing; install the package %s",
                       machine->emulator, machine->package);
}

int machine_launch(const struct machine *machine, const struct wiring *wiring, struct child *child,
                   struct problem *problem)
{
    struct command command = {.length = 0};
    add(&command, "%s -nodefaults -no-user-config -nic none -display none -no-reboot", machine->emulator);
    add(&command, " -kernel /proc/self/fd/%d", wiring->image);
    add(&command, " -object memory-backend-file,id=window,share=on,size=%u,mem-path=/proc/self/fd/%d",
        wiring->window.size, wiring->memory);
    add(&command, " -chardev socket,id=doorbell,fd=%d -serial chardev:doorbell", wiring->serial_port);
    add(&command, " -chardev socket,id=debugger,fd=%d -gdb chardev:debugger -S", wiring->debugger);
    machine->add_options(&command, wiring);
    add_boot_word(&command, machine->boot_member, (uint32_t)wiring->member);
    const struct plugin *plugin = &wiring->plugin;
    if (plugin->arguments[0])
        add(&command, " -plugin /proc/self/fd/%d,%s", plugin->file, plugin->arguments);

    char *words[sizeof command.text / 2 + 1] = {NULL};
    size_t count = 0;
    for (char *rest = command.text; rest;)
        words[count++] = strsep(&rest, " ");
    const int keep[] = {wiring->image,    wiring->memory, wiring->serial_port,
                        wiring->debugger, plugin->file,   plugin->doorbell};
    const struct child_plan plan = {
        .arguments = words,
        .output = wiring->messages,
        .keep = keep,
        .keep_count = (int)(sizeof keep / sizeof *keep) - (plugin->arguments[0] ? 0 : 2),
        .cpu = wiring->cpu,
    };
    return child_start(child, &plan, problem);
}
