/* Hands out DMA tags, so that libraries in one program do not wait for each other's transfers. */
#include "compat/spu/spu.h"

static uint32_t taken;

/* 0 unless all are tags. */
static uint32_t run_of(unsigned first, unsigned count)
{
    if (count == 0 || first >= YOKE_HOST_TAGS || count > YOKE_HOST_TAGS - first)
        return 0;
    return UINT32_MAX >> (YOKE_HOST_TAGS - count) << first;
}

unsigned int mfc_multi_tag_reserve(unsigned int count)
{
    for (unsigned first = 0; run_of(first, count); first++) {
        if (!(taken & run_of(first, count))) {
            taken |= run_of(first, count);
            return first;
        }
    }
    return MFC_TAG_INVALID;
}

unsigned int mfc_multi_tag_release(unsigned int first, unsigned int count)
{
    uint32_t tags = run_of(first, count);
    if (!tags || (taken & tags) != tags)
        return MFC_TAG_INVALID;
    taken &= ~tags;
    return MFC_TAG_VALID;
}
