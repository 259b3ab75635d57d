/* Holding off interrupts: event callbacks, Clock functions and timeouts, and with them all other tasks. */
#ifndef ti_sysbios_hal_Hwi__include
#define ti_sysbios_hal_Hwi__include

#include <xdc/runtime/Error.h>

YOKE_XDC_BEGIN

/* Both return a key for Hwi_restore(). Interrupts do not nest, so enabling them inside one does nothing. */
UInt Hwi_disable(Void);
UInt Hwi_enable(Void);
Void Hwi_restore(UInt key);

YOKE_XDC_END

#endif
