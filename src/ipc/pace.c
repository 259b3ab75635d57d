#include "ipc/pace.h"

YOKE_THREAD_LOCAL struct pace yoke_pace;
