#include "defect.h"

#include <string.h>

static const char *defect = "";

bool has_defect(const char *name)
{
    return strcmp(name, defect) == 0;
}

WRAP(int, main, (int count, char **arguments))
{
    if (count > 1)
        defect = arguments[1];
    return __real_main(count, arguments);
}
