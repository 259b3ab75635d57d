/* The boot-configuration block's kicker and inter-core registers, and the CSL calls for them. */
#include <ti/csl/csl_bootcfgAux.h>
#include <ti/csl/csl_ipcAux.h>
#include <yoke/wait.h>

#include "compat/keystone/chip.h"
#include "port/check.h"
#include "window/window.h"

#define KICK0_KEY 0x83E70B13U
#define KICK1_KEY 0x95A4F1E0U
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
    HOST_PULSE_NANOSECONDS = 48 /* eight cycles of a sixth of 1 GHz */
};

enum kicker {
    LOCKED,
    HALF_UNLOCKED,
    UNLOCKED
};

static void kick(uint32_t offset, uint32_t value)
{
    _Atomic uint32_t *kicker = &yoke_keystone.chip->kicker;
    uint32_t from = offset == KICK0 ? LOCKED : HALF_UNLOCKED;
    if (value != (offset == KICK0 ? KICK0_KEY : KICK1_KEY))
        *kicker = LOCKED;
    else if (*kicker == from)
        atomic_compare_exchange_strong(kicker, &from, from + 1);
}

static bool may_write(const char *name, uint32_t core)
{
    struct chip *chip = yoke_keystone.chip;
    if (chip->kicker == UNLOCKED)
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

static void generate(uint32_t core, uint32_t value)
{
    if (!may_write("IPCGR", core))
        return;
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

static uint32_t load(void *unused, uint32_t offset)
{
    (void)unused;
    uint32_t core;
    if (is_in_row(offset, IPCGR, &core) || is_in_row(offset, IPCAR, &core))
        return read_sources(core);
    if (offset == KICK0 || offset == KICK1 || is_in_row(offset, NMIGR, &core))
        return 0;
    return yoke_keystone_unmodelled(CSL_BOOT_CFG_REGS + offset);
}

static void store(void *unused, uint32_t offset, uint32_t value, uint32_t lanes)
{
    (void)unused, (void)lanes;
    uint32_t core;
    if (offset == KICK0 || offset == KICK1)
        kick(offset, value);
    else if (is_in_row(offset, IPCGR, &core))
        generate(core, value);
    else if (is_in_row(offset, IPCAR, &core))
        change_sources(core, value, 0);
    else if (is_in_row(offset, NMIGR, &core))
        generate_nmi(core, value);
    else
        yoke_keystone_unmodelled(CSL_BOOT_CFG_REGS + offset);
}

YOKE_WINDOW(yoke_keystone_ipc_window, .name = "the boot-configuration registers",
            .address = CSL_BOOT_CFG_REGS, .size = 0x800, .load = load, .store = store);

void CSL_BootCfgUnlockKicker(void)
{
    kick(KICK0, KICK0_KEY);
    kick(KICK1, KICK1_KEY);
}

void CSL_BootCfgLockKicker(void)
{
    kick(KICK0, 1);
}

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
