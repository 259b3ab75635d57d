/* The system gate holds off interrupts, as Hwi_disable() does. */
#ifndef xdc_runtime_Gate__include
#define xdc_runtime_Gate__include

#include <ti/sysbios/hal/Hwi.h>

#define Gate_enterSystem() ((IArg)Hwi_disable())
#define Gate_leaveSystem(key) Hwi_restore((UInt)(key))

#endif
