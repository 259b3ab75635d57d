/* Programs include this without using it. The device is not modelled, so its calls do not build. */
#include <ti/csl/csl.h>
