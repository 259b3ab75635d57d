#include "compat/ti/handshake.h"

#include <stdio.h>
#include <ti/ipc/Ipc.h>

#define SPACE "Ipc config"

struct name {
    char text[32];
};

/* With the size in the name, a reader that expects another size finds nothing. */
static struct name name_of(UInt16 reader, UInt32 tag, SizeT size)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "%u %x %x", (unsigned)reader, tag, (unsigned)size);
    return name;
}

Int Ipc_writeConfig(UInt16 remoteProcId, UInt32 tag, Ptr cfg, SizeT size)
{
    Int status = yoke_ti_check_peer(remoteProcId);
    if (status < 0)
        return status;
    /* A second name records the size, which a withdrawal need not state. */
    UInt32 old_size;
    struct name record = name_of(remoteProcId, tag, 0);
    bool existed = yoke_ti_find_on(yoke_ti.self, SPACE " size", record.text, &old_size, sizeof old_size) ==
                   sizeof old_size;
    if (existed) {
        yoke_ti_withdraw(SPACE, name_of(remoteProcId, tag, old_size).text);
        yoke_ti_withdraw(SPACE " size", record.text);
    }
    if (!cfg)
        return existed ? Ipc_S_SUCCESS : Ipc_E_FAIL;
    status = yoke_ti_publish(SPACE " size", record.text, &(UInt32){(UInt32)size}, sizeof(UInt32));
    return status < 0 ? status : yoke_ti_publish(SPACE, name_of(remoteProcId, tag, size).text, cfg, size);
}

Int Ipc_readConfig(UInt16 remoteProcId, UInt32 tag, Ptr cfg, SizeT size)
{
    Int status = cfg ? yoke_ti_check_peer(remoteProcId) : Ipc_E_INVALIDARG;
    if (status < 0)
        return status;
    status = yoke_ti_find((const UInt16[]){remoteProcId, 0xFFFF}, SPACE,
                          name_of(yoke_ti.self, tag, size).text, cfg, size);
    return status < 0 ? Ipc_E_FAIL : Ipc_S_SUCCESS;
}
