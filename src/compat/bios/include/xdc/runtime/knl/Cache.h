#ifndef xdc_runtime_knl_Cache__include
#define xdc_runtime_knl_Cache__include

#include <ti/sysbios/hal/Cache.h>

#endif
