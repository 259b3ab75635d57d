/* The functions that an SPU program calls on the host by stopping. */
#include "compat/spe/spe.h"

enum {
    CALLBACKS = 256,
    RESERVED = 4
};

typedef int callback(void *store, unsigned int offset);

/* Stands in the places of the Cell's own C library, whose work Yoke does another way. */
static int refuse(void *store, unsigned int offset)
{
    (void)store, (void)offset;
    fputs("libspe2: callbacks 0, 1 and 5 serve the Cell's own C library, which Yoke replaces; call printf(), "
          "fopen() or mfc_get() on the SPU instead of stopping for them\n",
          stderr);
    return -1;
}

static callback *_Atomic callbacks[CALLBACKS] = {[0] = refuse, [1] = refuse, [5] = refuse};

int yoke_spe_call_back(unsigned number, void *store, unsigned offset)
{
    callback *handler = callbacks[number];
    return handler ? handler(store, offset) : -1;
}

int spe_callback_handler_register(void *handler, unsigned int number, unsigned int mode)
{
    if (!handler || number >= CALLBACKS || (mode != SPE_CALLBACK_NEW && mode != SPE_CALLBACK_UPDATE))
        return spe_fail(EINVAL);
    callback *old = callbacks[number];
    do {
        if (mode == SPE_CALLBACK_NEW && (old || number < RESERVED))
            return spe_fail(EACCES);
        if (mode == SPE_CALLBACK_UPDATE && !old)
            return spe_fail(ESRCH);
    } while (!atomic_compare_exchange_weak(&callbacks[number], &old, (callback *)handler));
    return 0;
}

int spe_callback_handler_deregister(unsigned int number)
{
    if (number >= CALLBACKS)
        return spe_fail(EINVAL);
    if (number < RESERVED)
        return spe_fail(EACCES);
    return atomic_exchange(&callbacks[number], NULL) ? 0 : spe_fail(ESRCH);
}

void *spe_callback_handler_query(unsigned int number)
{
    if (number >= CALLBACKS)
        return spe_fail_null(EINVAL);
    callback *handler = callbacks[number];
    return handler ? (void *)handler : spe_fail_null(ESRCH);
}
