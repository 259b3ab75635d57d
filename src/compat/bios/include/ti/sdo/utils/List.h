#include <xdc/runtime/Error.h>

#include <ti/syslink/utils/List.h>
