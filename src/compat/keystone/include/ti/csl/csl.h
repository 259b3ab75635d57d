/* What all of the chip support library shares. A core, source, event or semaphore that the chip lacks ends
 * the program with a message, except in calls that return a CSL_Status. */
#ifndef YOKE_KEYSTONE_CSL_H
#define YOKE_KEYSTONE_CSL_H

#include <c6x.h>
#include <ti/csl/soc.h>
#include <ti/csl/tistdtypes.h>

typedef Int16 CSL_Status;
typedef uint64_t CSL_Uint64;

#define CSL_SOK 1
#define CSL_ESYS_FAIL (-1)
#define CSL_ESYS_INUSE (-2)
#define CSL_ESYS_OVFL (-4)
#define CSL_ESYS_BADHANDLE (-5)
#define CSL_ESYS_INVPARAMS (-6)
#define CSL_ESYS_INVCMD (-7)

#endif
