#ifndef ti_sysbios_BIOS__include
#define ti_sysbios_BIOS__include

#include <xdc/runtime/Error.h>

YOKE_XDC_BEGIN

#define BIOS_WAIT_FOREVER (~(UInt)0)
#define BIOS_NO_WAIT ((UInt)0)

typedef enum BIOS_ThreadType {
    BIOS_ThreadType_Hwi,
    BIOS_ThreadType_Swi,
    BIOS_ThreadType_Task,
    BIOS_ThreadType_Main
} BIOS_ThreadType;

/* Enables interrupts and runs the tasks. When the last one has ended, the program exits with 0. */
__attribute__((noreturn)) Void BIOS_start(Void);
__attribute__((noreturn)) Void BIOS_exit(Int status);

/* The rate of Timestamp, so that programs which convert its counts with this get the right time. */
Void BIOS_getCpuFreq(Types_FreqHz *frequency);
BIOS_ThreadType BIOS_getThreadType(Void);

YOKE_XDC_END

#endif
