#include <yoke/error.h>

const char *yoke_error_text(int result)
{
    static const char *const texts[] = {
        [-YOKE_ERROR_TIMEOUT] = "the deadline passed",
        [-YOKE_ERROR_ARGUMENT] = "an argument is NULL or out of range",
        [-YOKE_ERROR_NOT_ATTACHED] = "not attached: call yoke_attach() first",
        [-YOKE_ERROR_NOT_FOUND] = "nothing has that name",
        [-YOKE_ERROR_EXISTS] = "the name or role is taken",
        [-YOKE_ERROR_NO_MEMORY] = "the region or heap has no room",
        [-YOKE_ERROR_LIMIT] = "a limit is reached: see `limits` in the system file",
        [-YOKE_ERROR_TOO_BIG] = "too big for the pool, buffer or field",
        [-YOKE_ERROR_BAD_HANDLE] = "the object is gone, of another kind, or not this member's",
        [-YOKE_ERROR_FOREIGN] = "the pointer is not one that Yoke handed out",
        [-YOKE_ERROR_NOT_OWNER] = "already freed or sent, or held by another member",
        [-YOKE_ERROR_UNREACHABLE] = "one of the cores does not see that region",
        [-YOKE_ERROR_UNBLOCKED] = "the queue was unblocked",
        [-YOKE_ERROR_NO_LISTENER] = "that core does not listen to the event",
        [-YOKE_ERROR_CORRUPT] = "shared state is damaged",
        [-YOKE_ERROR_VERSION] = "built for another wire version than the supervisor",
        [-YOKE_ERROR_SUPERVISOR] = "the supervisor is gone or cannot be reached",
        [-YOKE_ERROR_STATE] = "the core or object is in the wrong state",
        [-YOKE_ERROR_IMAGE] = "the image is missing, damaged or for another target",
        [-YOKE_ERROR_SYSTEM] = "the operating system refused",
        [-YOKE_ERROR_UNSUPPORTED] = "this target cannot do that",
        [-YOKE_ERROR_END] = "the stream has ended",
        [-YOKE_ERROR_PEER_GONE] = "the other side has left",
        [-YOKE_ERROR_ATTRIBUTE] = "an attribute comes first",
        [-YOKE_ERROR_STAGE] = "the function of a worker or stage returned an error",
        [-YOKE_ERROR_DEADLY] = "the item keeps killing workers",
    };
    if (result >= 0)
        return "success";
    return result > -(int)(sizeof texts / sizeof *texts) ? texts[-result] : "unknown error";
}
