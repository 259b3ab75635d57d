#include <stdio.h>
#include <xdc/runtime/System.h>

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

static void describe(FILE *stream, const Error_Block *eb)
{
    if (eb->site.file)
        fprintf(stream, "%s:%d: ", eb->site.file, eb->site.line);
    fprintf(stream, eb->id, eb->data.arg[0], eb->data.arg[1]);
    fputc('\n', stream);
}

Void Error_print(Error_Block *eb)
{
    if (Error_check(eb))
        describe(stdout, eb);
}

Void Error_raiseX(Error_Block *eb, CString file, Int line, Error_Id id, IArg arg1, IArg arg2)
{
    Error_Block error = {id ? id : "error", {{arg1, arg2}}, {file, line}};
    if (!eb) {
        describe(stderr, &error);
        System_abort("the call had no Error_Block to take this error");
    }
    if (eb != Error_IGNORE)
        *eb = error;
}
