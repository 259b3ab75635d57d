#include <xdc/runtime/Memory.h>
