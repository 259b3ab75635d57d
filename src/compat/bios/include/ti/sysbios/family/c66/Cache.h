#ifndef ti_sysbios_family_c66_Cache__include
#define ti_sysbios_family_c66_Cache__include

#include <ti/sysbios/hal/Cache.h>

#endif
