/* Access to device registers and other fixed addresses. */
#ifndef YOKE_PORT_BARE_DEVICE_H
#define YOKE_PORT_BARE_DEVICE_H

#include <stdint.h>

/* NOLINTBEGIN(performance-no-int-to-ptr) */
#define ADDRESS(address) ((void *)(uintptr_t)(address))
#define WORD_AT(address) (*(volatile uint32_t *)ADDRESS(address))
#define BYTE_AT(address) (*(volatile uint8_t *)ADDRESS(address))
/* NOLINTEND(performance-no-int-to-ptr) */

#endif
