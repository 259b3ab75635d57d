/* A call that fails records the cause in its Error_Block. Given NULL instead, it ends the program. */
#ifndef xdc_runtime_Error__include
#define xdc_runtime_Error__include

#include <xdc/runtime/Types.h>

YOKE_XDC_BEGIN

/* An id is the format of its message, which takes two arguments. */
typedef CString Error_Id;
extern const Char Error_E_generic[], Error_E_memory[];

typedef struct Error_Data {
    IArg arg[2];
} Error_Data;

typedef struct Error_Block {
    Error_Id id;
    Error_Data data;
    Types_Site site;
} Error_Block;

/* Pass this to learn of a failure from the result alone. */
extern Error_Block Error_IgnoreBlock;
#define Error_IGNORE (&Error_IgnoreBlock)
#define Error_ABORT ((Error_Block *)NULL)

Void Error_init(Error_Block *eb);
Bool Error_check(Error_Block *eb);
Void Error_print(Error_Block *eb);
Void Error_raiseX(Error_Block *eb, CString file, Int line, Error_Id id, IArg arg1, IArg arg2);

#define Error_raise(eb, id, arg1, arg2) Error_raiseX(eb, __FILE__, __LINE__, id, (IArg)(arg1), (IArg)(arg2))
#define Error_getId(eb) ((eb)->id)
#define Error_getMsg(eb) ((String)(eb)->id)
#define Error_getData(eb) (&(eb)->data)
#define Error_getSite(eb) (&(eb)->site)

YOKE_XDC_END

#endif
