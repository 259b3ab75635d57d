/* Upkeep of the regions that are `cached`. Every operation is complete when it returns. */
#ifndef ti_sysbios_hal_Cache__include
#define ti_sysbios_hal_Cache__include

#include <xdc/runtime/Error.h>

YOKE_XDC_BEGIN

typedef enum Cache_Type {
    Cache_Type_L1P = 0x1,
    Cache_Type_L1D = 0x2,
    Cache_Type_L1 = 0x3,
    Cache_Type_L2P = 0x4,
    Cache_Type_L2D = 0x8,
    Cache_Type_L2 = 0xC,
    Cache_Type_ALLP = 0x5,
    Cache_Type_ALLD = 0xA,
    Cache_Type_ALL = 0x7FFF
} Cache_Type;

Void Cache_inv(Ptr block, SizeT size, Bits16 type, Bool wait);
Void Cache_wb(Ptr block, SizeT size, Bits16 type, Bool wait);
Void Cache_wbInv(Ptr block, SizeT size, Bits16 type, Bool wait);
Void Cache_wbAll(Void);
Void Cache_wbInvAll(Void);
Void Cache_wait(Void);

YOKE_XDC_END

#endif
