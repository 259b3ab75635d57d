/* The ranges of the 14-bit code with which an SPU stops. */
#ifndef YOKE_COMPAT_SPU_STOP_CODES_H
#define YOKE_COMPAT_SPU_STOP_CODES_H

enum {
    STOP_EXIT = 0x2000,      /* plus the exit status */
    STOP_CALLBACK = 0x2100,  /* plus the callback's number */
    STOP_ISOLATION = 0x2200, /* plus an error of four bits */
    STOP_ISOLATION_LOADED = 0x2206,
    STOP_MASK = 0x3FFF, /* as a code, a debugger's breakpoint */
};

#endif
