/* The emulated chip: an x86 guest and an rv32 core, each a QEMU of its own. `run` wires them.
 *
 * The guest's RAM is the core's window at 0x40000000. The core's own RAM is a PCI device of the guest's. A
 * pair of UARTs is the mailbox, and a third UART switches the core's power. */
#ifndef LINUX_CHIP_H
#define LINUX_CHIP_H

#define CHIP_RAM_BYTES 0x10000000u
#define CHIP_WINDOW 0x40000000u
#define CHIP_CORE_RAM 0x80000000u

/* The part of the guest's RAM that its kernel leaves alone, and offers through UIO. */
#define CHIP_SHARED 0x08000000u
#define CHIP_SHARED_BYTES 0x02000000u

#define CHIP_CRASHED 0xFF /* in the mailbox; any other byte is a kick */

#endif
