#ifndef xdc_runtime_Types__include
#define xdc_runtime_Types__include

#include <xdc/std.h>

typedef struct Types_FreqHz {
    Bits32 hi, lo;
} Types_FreqHz;

typedef struct Types_Timestamp64 {
    Bits32 hi, lo;
} Types_Timestamp64;

typedef struct Types_Site {
    CString file;
    Int line;
} Types_Site;

/* What `instance` points to in every module's Params. */
typedef struct IInstance_Params {
    String name;
} IInstance_Params;

/* The first members of every Params. */
#define YOKE_XDC_INSTANCE       \
    IInstance_Params *instance; \
    IInstance_Params yoke_instance

#endif
