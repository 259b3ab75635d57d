#include <stdio.h>
#include <stdlib.h>
#include <xdc/runtime/Error.h>

const Char Error_E_generic[] = "%s";
const Char Error_E_memory[] = "out of memory: heap=%p, size=%u";

Error_Block Error_IgnoreBlock;

Void Error_init(Error_Block *eb)
{
    if (eb)
        *eb = (Error_Block){0};
}

Bool Error_check(Error_Block *eb)
{
    return eb && eb->id;
}

Void Error_print(Error_Block *eb)
{
    if (!Error_check(eb))
        return;
    if (eb->site.file)
        printf("%s:%d: ", eb->site.file, eb->site.line);
    printf(eb->id, eb->data.arg[0], eb->data.arg[1]);
    printf("\n");
}

Void Error_raiseX(Error_Block *eb, CString file, Int line, Error_Id id, IArg arg1, IArg arg2)
{
    Error_Block error = {id, {{arg1, arg2}}, {file, line}};
    if (!eb) {
        Error_print(&error);
        exit(EXIT_FAILURE);
    }
    if (eb != Error_IGNORE)
        *eb = error;
}
