/* The boot-configuration block's registers, and the CSL calls for them. */
#include <ti/csl/csl_bootcfgAux.h>
#include <ti/csl/csl_ipcAux.h>
#include <yoke/wait.h>

#include "compat/keystone/controller.h"
#include "port/check.h"
#include "window/window.h"

#define SOURCE_BITS 0xFFFFFFF0U

enum {
    KICK0 = 0x38,
    KICK1 = 0x3C,
    NMIGR = 0x200,
    IPCGR = 0x240,
    IPCAR = 0x280,
    HOST_REGISTER = 0x3C, /* behind IPCGR and IPCAR */
    GENERATE = 1,
    SOURCES = 28,
    POLLING_LOOKS = 16,         /* at its own sources: more than any set-up takes */
    HOST_PULSE_NANOSECONDS = 48 /* eight cycles of a sixth of 1 GHz */
};

static bool may_write(const char *name, uint32_t core)
{
    struct chip *chip = yoke_keystone.chip;
    if (yoke_keystone_is_unlocked())
        return true;
    if (!atomic_exchange(&chip->reported_locked_write, true))
        yoke_keystone_report(
            "core %u wrote %s%c while the kicker was locked, so the write was dropped; unlock KICK0 and "
            "KICK1 first, and mind that any core can lock them again",
            yoke_keystone.number, name, core == HOST ? 'H' : (char)('0' + core));
    return false;
}

static uint32_t read_sources(uint32_t core)
{
    static _Atomic uint32_t looks;
    if (core == yoke_keystone.number && looks < POLLING_LOOKS && ++looks == POLLING_LOOKS)
        yoke_keystone_announce_ready();
    return yoke_latch_read(&yoke_keystone.chip->cores[core].sources, yoke_keystone_boot_of(core));
}

static void change_sources(uint32_t core, uint32_t clear, uint32_t set)
{
    YOKE_CHECK(yoke_check_hands_over());
    yoke_latch_change(&yoke_keystone.chip->cores[core].sources, yoke_keystone_boot_of(core), clear,
                      set & SOURCE_BITS);
}

static bool host_pin_is_busy(void)
{
    uint64_t now = yoke_now();
    if (now - yoke_keystone.chip->host_pulse_time < HOST_PULSE_NANOSECONDS)
        return true;
    yoke_keystone.chip->host_pulse_time = now;
    return false;
}

/* On the chip all cores are set up at about the same time. Here one may be far behind, and would clear what
 * it was sent. Its set-up may lock the kicker, which must neither wait for this core nor cut it off. */
static void await_set_up(uint32_t core)
{
    if (!yoke_keystone_is_starting(core))
        return;
    yoke_keystone_suspend_visit();
    while (yoke_keystone_is_starting(core) && yoke_keystone_linger(yoke_keystone.started))
        continue;
    CSL_BootCfgUnlockKicker();
}

static void generate(uint32_t core, uint32_t value)
{
    if (!may_write("IPCGR", core))
        return;
    _Atomic bool *was_booted = &yoke_keystone.chip->cores[core].was_booted;
    if (!*was_booted && yoke_keystone_has_entry_address(core)) {
        *was_booted =
            value & GENERATE; /* on the chip this pulse wakes the boot ROM, and no handler sees it */
        return;
    }
    await_set_up(core);
    change_sources(core, 0, value);
    if (value & GENERATE && !(core == HOST && host_pin_is_busy()))
        yoke_keystone_pulse(core, PULSE_IPC);
}

static void generate_nmi(uint32_t core, uint32_t value)
{
    if (may_write("NMIGR", core) && value & GENERATE)
        yoke_keystone_pulse(core, PULSE_NMI);
}

/* Whether `offset` is in the row of registers that starts at `row`, and whose it is. */
static bool is_in_row(uint32_t offset, uint32_t row, uint32_t *core)
{
    bool is_hosts = row != NMIGR && offset == row + HOST_REGISTER;
    *core = is_hosts ? HOST : (offset - row) / 4;
    return is_hosts || *core < CORES;
}

/* Many send with `IPCGR = sources; IPCGR |= 1`. The second statement is no time at all on the chip, but here
 * the receiver may acknowledge between its load and its store, which would then set those sources again. */
static struct two_step_send {
    uint32_t offset; /* of the register that has just been given sources without a pulse; else 0 */
    bool was_read;
    uint32_t read;
} sends[2]; /* outside and inside handlers */

static uint32_t note_load(uint32_t offset, uint32_t value)
{
    struct two_step_send *send = &sends[yoke_keystone_controller.is_handling];
    *send = (struct two_step_send){send->offset == offset && !send->was_read ? offset : 0, true, value};
    return value;
}

/* Returns what is new in the value. */
static uint32_t note_store(uint32_t offset, uint32_t value)
{
    struct two_step_send *send = &sends[yoke_keystone_controller.is_handling];
    bool is_second_step = send->offset == offset && send->was_read && value == (send->read | GENERATE);
    *send = (struct two_step_send){.offset = value & GENERATE ? 0 : offset};
    return is_second_step ? GENERATE : value;
}

static uint32_t load(void *unused, uint32_t offset)
{
    (void)unused;
    uint32_t core;
    if (is_in_row(offset, IPCGR, &core) || is_in_row(offset, IPCAR, &core))
        return note_load(offset, read_sources(core));
    if (offset == KICK0 || offset == KICK1 || is_in_row(offset, NMIGR, &core))
        return 0;
    return yoke_keystone_unmodelled(CSL_BOOT_CFG_REGS + offset);
}

static void store(void *unused, uint32_t offset, uint32_t value, uint32_t lanes)
{
    (void)unused, (void)lanes;
    uint32_t core;
    if (offset == KICK0 || offset == KICK1)
        yoke_keystone_kick(offset == KICK1, value);
    else if (is_in_row(offset, IPCGR, &core))
        generate(core, note_store(offset, value));
    else if (is_in_row(offset, IPCAR, &core))
        change_sources(core, value, 0);
    else if (is_in_row(offset, NMIGR, &core))
        generate_nmi(core, value);
    else
        yoke_keystone_unmodelled(CSL_BOOT_CFG_REGS + offset);
}

YOKE_WINDOW(yoke_keystone_ipc_window, .name = "the boot-configuration registers",
            .address = CSL_BOOT_CFG_REGS, .size = 0x800, .load = load, .store = store);

static uint32_t checked_core(uint32_t core)
{
    return yoke_keystone_checked("core", core, CORES);
}

static uint32_t source_bit(uint32_t source)
{
    return 0x10U << yoke_keystone_checked("interrupt source", source, SOURCES);
}

void CSL_IPC_genGEMInterrupt(Uint32 core, Uint32 source)
{
    generate(checked_core(core), source_bit(source) | GENERATE);
}

Uint32 CSL_IPC_isGEMInterruptSourceSet(Uint32 core, Uint32 source)
{
    return !!(read_sources(checked_core(core)) & source_bit(source));
}

Uint32 CSL_IPC_isGEMInterruptAckSet(Uint32 core, Uint32 source)
{
    return CSL_IPC_isGEMInterruptSourceSet(core, source);
}

void CSL_IPC_clearGEMInterruptSource(Uint32 core, Uint32 source)
{
    change_sources(checked_core(core), source_bit(source), 0);
}

void CSL_IPC_genHostInterrupt(Uint32 source)
{
    generate(HOST, source_bit(source) | GENERATE);
}

Uint32 CSL_IPC_isHostInterruptSourceSet(Uint32 source)
{
    return !!(read_sources(HOST) & source_bit(source));
}

Uint32 CSL_IPC_isHostInterruptAckSet(Uint32 source)
{
    return CSL_IPC_isHostInterruptSourceSet(source);
}

void CSL_IPC_clearHostInterruptSource(Uint32 source)
{
    change_sources(HOST, source_bit(source), 0);
}

void CSL_IPC_genNMIEvent(Uint32 core)
{
    generate_nmi(checked_core(core), GENERATE);
}
