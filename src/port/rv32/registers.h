/* The control registers and the timer, which several files of this port use. */
#ifndef YOKE_PORT_RV32_REGISTERS_H
#define YOKE_PORT_RV32_REGISTERS_H

#include "port/bare/device.h"

#define WRITE_CSR(csr, value) __asm__ volatile("csrw " #csr ", %0" : : "r"(value) : "memory")
#define READ_CSR(csr, variable) __asm__ volatile("csrr %0, " #csr : "=r"(variable))
#define SET_BITS(csr, bits) __asm__ volatile("csrs " #csr ", %0" : : "r"(bits) : "memory")
#define CLEAR_BITS(csr, bits) __asm__ volatile("csrc " #csr ", %0" : : "r"(bits) : "memory")

#define MSTATUS_INTERRUPTS 0x8u
#define MIE_SOFTWARE 0x8u
#define MIE_TIMER 0x80u
#define MIE_EXTERNAL 0x800u

#define ALARM_LOW WORD_AT(0x02004000)
#define ALARM_HIGH WORD_AT(0x02004004)
#define CLOCK_LOW WORD_AT(0x0200BFF8)
#define CLOCK_HIGH WORD_AT(0x0200BFFC)
#define TICK_NANOSECONDS 100u

#endif
