#include <ti/sysbios/hal/Cache.h>
