/* Programs include this, but call nothing in it. */
#ifndef xdc_runtime_Main__include
#define xdc_runtime_Main__include

#include <xdc/runtime/Diags.h>

#endif
