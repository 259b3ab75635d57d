/* What the firmware and the supervisor's driver agree on about QEMU's `mps2-an521`. See also m33.ld. */
#ifndef YOKE_PORT_M33_MACHINE_H
#define YOKE_PORT_M33_MACHINE_H

#define M33_CODE 0x10000000u
#define M33_CODE_BYTES (4u << 20)
#define M33_RAM 0x38000000u
#define M33_RAM_BYTES ((4u << 20) - 32)

/* The system's memory is the board's main RAM. */
#define M33_WINDOW 0x80000000u
#define M33_WINDOW_BYTES (16u << 20)

/* A word that the driver writes before the boot. */
#define M33_BOOT_MEMBER (M33_RAM + M33_RAM_BYTES)

#define M33_IRQ_ALARM 4u     /* timer 1 */
#define M33_IRQ_HANDLER 14u  /* wired to nothing, so free for software */
#define M33_IRQ_DOORBELL 32u /* UART 0 has received a byte */

/* The interrupt in which the handler of yoke_port_serve() runs. */
void yoke_port_handler_interrupt(void);

#endif
