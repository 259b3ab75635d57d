/* The host's ways into a local store. Proxy DMA is complete on return, so every order holds by itself. */
#include "compat/spe/spe.h"
#include "compat/spu/dma_rules.h"

enum {
    LAST_TAG = 15,
    LAST_CLASS = 255
};

static int transfer(bool gets, spe_context_ptr_t spe, unsigned ls, void *ea, unsigned size, unsigned tag,
                    unsigned classes)
{
    yoke_context *native = yoke_spe_native(spe);
    if (!native)
        return -1;
    if (tag > LAST_TAG || classes > LAST_CLASS || !dma_is_aligned(ls, (uintptr_t)ea, size))
        return spe_fail(EINVAL);
    if (yoke_spe_result(gets ? yoke_context_get(native, ls, ea, size)
                             : yoke_context_put(native, ls, ea, size)) < 0)
        return -1;
    spe->finished_tags |= 1u << tag;
    yoke_offload_wake();
    return 0;
}

#define DEFINE_TRANSFER(name, gets)                                                                 \
    int name(spe_context_ptr_t spe, unsigned int ls, void *ea, unsigned int size, unsigned int tag, \
             unsigned int tid, unsigned int rid)                                                    \
    {                                                                                               \
        return transfer(gets, spe, ls, ea, size, tag, tid | rid);                                   \
    }
DEFINE_TRANSFER(spe_mfcio_put, false)
DEFINE_TRANSFER(spe_mfcio_putb, false)
DEFINE_TRANSFER(spe_mfcio_putf, false)
DEFINE_TRANSFER(spe_mfcio_get, true)
DEFINE_TRANSFER(spe_mfcio_getb, true)
DEFINE_TRANSFER(spe_mfcio_getf, true)

int spe_mfcio_tag_status_read(spe_context_ptr_t spe, unsigned int mask, unsigned int behavior,
                              unsigned int *status)
{
    if (!yoke_spe_native(spe))
        return -1;
    if (!status || behavior < SPE_TAG_ALL || behavior > SPE_TAG_IMMEDIATE)
        return spe_fail(EINVAL);
    if (mask && spe->flags & SPE_MAP_PS) {
        spe->finished_tags &= ~mask;
        *status = mask;
    } else {
        *status = atomic_exchange(&spe->finished_tags, 0);
    }
    return 0;
}

int spe_mssync_start(spe_context_ptr_t spe)
{
    atomic_thread_fence(memory_order_seq_cst);
    return spe_mssync_status(spe);
}

int spe_mssync_status(spe_context_ptr_t spe)
{
    return yoke_spe_native(spe) ? 0 : -1;
}

void *spe_ls_area_get(spe_context_ptr_t spe)
{
    yoke_context *native = yoke_spe_native(spe);
    return native ? yoke_context_store(native) : NULL;
}

int spe_ls_size_get(spe_context_ptr_t spe)
{
    return yoke_spe_native(spe) ? (int)YOKE_STORE_BYTES : -1;
}

void *spe_ps_area_get(spe_context_ptr_t spe, enum ps_area area)
{
    if (!yoke_spe_native(spe))
        return NULL;
    if (!(spe->flags & SPE_MAP_PS))
        return spe_fail_null(EACCES);
    return spe_fail_null((unsigned)area > SPE_SIG_NOTIFY_2_AREA ? EINVAL : ENOTSUP);
}
