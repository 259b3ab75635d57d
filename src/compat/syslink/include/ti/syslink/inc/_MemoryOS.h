#include <ti/syslink/utils/MemoryOS.h>
