#include <xdc/runtime/IHeap.h>
