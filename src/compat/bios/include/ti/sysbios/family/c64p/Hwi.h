#ifndef ti_sysbios_family_c64p_Hwi__include
#define ti_sysbios_family_c64p_Hwi__include

#include <ti/sysbios/hal/Hwi.h>

#endif
