/* Programs include this beside the header that has the calls. */
#include <ti/csl/csl_cacheAux.h>
