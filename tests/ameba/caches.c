/* Sends a line of cached SRAM through DTCM and back, once for each form of upkeep. The argument names a call
 * to leave out. */
#include <xtensa/idma.h>

#include "check.h"

#define LINE XCHAL_DCACHE_LINESIZE

IDMA_BUFFER_DEFINE(ring, 2, IDMA_1D_DESC);
static u8 near[LINE] IDMA_DRAM;
static u8 input[LINE] ALIGNDCACHE __attribute__((section(".sram_dsp.data")));
static u8 output[LINE] ALIGNDCACHE __attribute__((section(".sram_dsp.data")));

#define FORMS 8

static void write_back(int form)
{
    switch (form) {
    case 0:
        xthal_dcache_region_writeback(input, LINE);
        break;
    case 1:
        xthal_dcache_region_writeback_inv(input, LINE);
        break;
    case 2:
        xthal_dcache_line_writeback(input);
        break;
    case 3:
        xthal_dcache_line_writeback_inv(input);
        break;
    case 4:
        xthal_dcache_all_writeback();
        break;
    case 5:
        xthal_dcache_all_writeback_inv();
        break;
    case 6:
        DCache_Clean((uintptr_t)input, LINE);
        break;
    default:
        DCache_CleanInvalidate(input, UINT32_MAX);
        break;
    }
    xthal_dcache_sync();
}

static void invalidate(int form)
{
    switch (form) {
    case 0:
        xthal_dcache_region_invalidate(output, LINE);
        break;
    case 1:
        xthal_dcache_region_writeback_inv(output, LINE);
        break;
    case 2:
        xthal_dcache_line_invalidate(output);
        break;
    case 3:
        xthal_dcache_line_writeback_inv(output);
        break;
    case 4:
        xthal_dcache_all_writeback_inv();
        break;
    default:
        DCache_Invalidate(output, LINE);
        break;
    }
}

static void harmless_calls(void)
{
    char on_stack[16] = "kept";
    xthal_dcache_region_writeback_inv(on_stack, sizeof on_stack);
    xthal_dcache_region_invalidate(near, LINE);
    xthal_dcache_region_invalidate(NULL, 0);
    xthal_icache_region_invalidate(near, LINE);
    CHECK(strcmp(on_stack, "kept") == 0 && near[0] == FORMS);

    unsigned before = xthal_get_ccount();
    DelayUs(100);
    CHECK(xthal_get_ccount() - before >= 50000);
}

int main(int count, char **arguments)
{
    const char *omitted = count > 1 ? arguments[1] : "";
    idma_init(0, MAX_BLOCK_16, 16, TICK_CYCLES_1, 0, NULL);
    idma_init_loop(ring, IDMA_1D_DESC, 2, NULL, NULL);
    for (int form = 0; form < FORMS; form++) {
        input[0] = (u8)(form + 1); /* the store */
        if (strcmp(omitted, "writeback") != 0)
            write_back(form);
        idma_copy_desc(near, input, LINE, 0);  /* the hand-over */
        idma_copy_desc(output, near, LINE, 0); /* the way back */
        if (strcmp(omitted, "wait") == 0)
            near[1] = 1; /* the early store */
        idma_hw_wait_all();
        if (strcmp(omitted, "invalidate") != 0)
            invalidate(form);
        CHECK(output[0] == form + 1 || *omitted); /* the load */
    }
    if (!*omitted)
        harmless_calls();
    printf("passed\n");
    return 0;
}
