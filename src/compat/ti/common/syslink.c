#include "compat/ti/ti.h"

#include <ti/syslink/SysLink.h>

Void SysLink_setup(Void)
{
    yoke_ti_setup();
}

Void SysLink_destroy(Void)
{
    /* A BIOS program goes on using the other modules. */
    if (!YOKE_TI_BIOS)
        yoke_ti_destroy();
}
