#ifndef xdc_runtime_IInstance__include
#define xdc_runtime_IInstance__include

#include <xdc/runtime/Types.h>

#endif
