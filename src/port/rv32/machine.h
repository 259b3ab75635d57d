/* What the firmware and the supervisor's driver agree on about QEMU's `virt`. See also rv32.ld. */
#ifndef YOKE_PORT_RV32_MACHINE_H
#define YOKE_PORT_RV32_MACHINE_H

#define RV32_CODE 0x80000000u
#define RV32_CODE_BYTES (16u << 20)
#define RV32_RAM 0x82000000u
#define RV32_RAM_BYTES (92u << 20)

/* The system's memory is an ivshmem device in this PCI slot, which the firmware maps at the window. */
#define RV32_WINDOW 0x40000000u
#define RV32_WINDOW_BYTES (512u << 20) /* at most */
#define RV32_WINDOW_SLOT 1u

/* Two words that the driver writes before the boot. */
#define RV32_BOOT_MEMBER (RV32_RAM + RV32_RAM_BYTES)
#define RV32_BOOT_WINDOW_BYTES (RV32_BOOT_MEMBER + 4)

#endif
