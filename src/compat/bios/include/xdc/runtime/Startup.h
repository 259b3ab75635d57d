/* Programs include this, but call nothing in it. */
#ifndef xdc_runtime_Startup__include
#define xdc_runtime_Startup__include

#include <xdc/runtime/Error.h>

#endif
