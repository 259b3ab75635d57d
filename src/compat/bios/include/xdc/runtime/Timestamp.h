/* A counter of nanoseconds. */
#ifndef xdc_runtime_Timestamp__include
#define xdc_runtime_Timestamp__include

#include <xdc/runtime/Types.h>

YOKE_XDC_BEGIN

Bits32 Timestamp_get32(Void);
Void Timestamp_get64(Types_Timestamp64 *result);
Void Timestamp_getFreq(Types_FreqHz *frequency);

YOKE_XDC_END

#endif
