/* Cache upkeep. It acts on regions that the system file calls `cached`, and always completes at once. */
#ifndef YOKE_TI_SYSLINK_UTILS_CACHE_H
#define YOKE_TI_SYSLINK_UTILS_CACHE_H

#include <ti/yoke_side.h>

YOKE_TI_BEGIN

#define Cache_S_ALREADYSETUP 1
#define Cache_S_SUCCESS 0
#define Cache_E_FAIL (-1)
#define Cache_E_INVALIDARG (-2)
#define Cache_E_OSFAILURE (-3)

typedef enum Cache_Type {
    Cache_Type_L1P = 1,
    Cache_Type_L1D = 2,
    Cache_Type_L1 = 3,
    Cache_Type_L2P = 4,
    Cache_Type_L2D = 8,
    Cache_Type_L2 = 0xC,
    Cache_Type_ALL = 0xFFFF
} Cache_Type;

typedef enum Cache_Mode {
    Cache_Mode_FREEZE,
    Cache_Mode_BYPASS,
    Cache_Mode_NORMAL
} Cache_Mode;

Void Cache_inv(Ptr block, UInt32 byteCnt, Bits16 type, Bool wait);
Void Cache_wb(Ptr block, UInt32 byteCnt, Bits16 type, Bool wait);
Void Cache_wbInv(Ptr block, UInt32 byteCnt, Bits16 type, Bool wait);
Void Cache_wait(Void);

/* A process cannot change the mode, so the result is always Cache_Mode_NORMAL. */
enum Cache_Mode Cache_setMode(Bits16 type, enum Cache_Mode mode);

YOKE_TI_END

#endif
