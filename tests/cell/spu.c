/* The SPU's side of host.c. */
#include <spu_mfcio.h>
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "jobs.h"

#define AT(field) (shared + offsetof(struct shared, field))

static uint64_t shared;
static _Alignas(128) uint8_t local[16384];

static unsigned idle_among(unsigned tags)
{
    mfc_write_tag_mask(tags);
    return mfc_read_tag_status_immediate();
}

static void fill_heap(void)
{
    static void *volatile block, *volatile refused;
    for (int round = 0; round < 3; round++) {
        block = malloc(150000);
        refused = calloc(1000, 100);
        CHECK(block && !refused);
        block = realloc(block, 32);
        mfc_get(block, AT(source), 16, 0, 0, 0);
        block = realloc(block, 150000);
        CHECK(block && ((uint8_t *)block)[15] == 15);
        free(block);
    }
}

static void *volatile constructed;

__attribute__((constructor)) static void construct(void)
{
    if (!constructed)
        constructed = malloc(1);
}

static int lend_heap(void)
{
    CHECK(constructed);
    char *volatile text = strdup("heap");
    spu_write_out_mbox((unsigned)(uintptr_t)text);
    spu_stop(1);
    return text[0];
}

static int use_stack(size_t size) /* NOLINT(misc-no-recursion) */
{
    volatile char frame[512];
    frame[0] = 0;
    return size > sizeof frame ? use_stack(size - sizeof frame) + frame[0] : 0;
}

/* Each run adds a block to a list, and exits with its length. */
static int count_runs(void)
{
    static struct run {
        struct run *earlier;
    } * last;
    struct run *run = malloc(10000);
    run->earlier = last;
    int runs = 0;
    for (last = run; run; run = run->earlier)
        runs++;
    return runs;
}

static void move_blocks(uint64_t speid)
{
    unsigned tag = mfc_tag_reserve();
    CHECK(tag == 0 && mfc_multi_tag_reserve(31) == 1 && mfc_tag_reserve() == MFC_TAG_INVALID);
    CHECK(mfc_multi_tag_release(1, 31) == MFC_TAG_VALID && mfc_tag_release(1) == MFC_TAG_INVALID);
    mfc_get(local, AT(source), sizeof local, tag, 0, 0);
    mfc_getf(local + 6, AT(source) + 22, 2, tag, 0, 0);
    spu_writech(MFC_LSA, (unsigned)(uintptr_t)local);
    spu_writech(MFC_EAH, mfc_ea2h(AT(result)));
    spu_writech(MFC_EAL, mfc_ea2l(AT(result)));
    spu_writech(MFC_Size, sizeof local);
    spu_writech(MFC_TagID, tag);
    spu_writech(MFC_Cmd, MFC_CMD_WORD(1, 2, MFC_PUTB_CMD));
    _Alignas(16) uint64_t on_stack = speid;
    mfc_put(&on_stack, AT(speid), 8, 31, 0, 0);
    mfc_sync(31);
    mfc_write_tag_mask(0x80000001);
    CHECK(!mfc_stat_tag_status());
    mfc_write_tag_update_all();
    CHECK(mfc_stat_tag_status() && mfc_read_tag_status() == 0x80000001 && mfc_read_tag_mask() == 0x80000001);
    CHECK(mfc_stat_cmd_queue() == 16 && mfc_ceil128(129u) == 256);
}

static void move_lists(void)
{
    unsigned source = mfc_ea2l(AT(source));
    mfc_list_element_t list[] = {{.size = 32, .eal = source + 64},
                                 {.size = 4, .eal = source + 8, .notify = 1},
                                 {.size = 16, .eal = source}};
    mfc_getl(local, shared, list, sizeof list, 3, 0, 0);
    mfc_putf(local, AT(result), 64, 3, 0, 0);
    mfc_get(local + 128, AT(source) + 16, 16, 4, 0, 0);
    CHECK(idle_among(0x18) == 0x10 && mfc_read_tag_status_any() == 0x10 && mfc_stat_cmd_queue() == 14);
    mfc_barrier(5);
    mfc_get(local + 144, AT(source) + 32, 16, 6, 0, 0);
    CHECK(local[0] == 64 && local[40] == 8 && local[49] == 0 && local[128] == 16 && local[144] == 0);
    spu_write_event_mask(MFC_LIST_STALL_NOTIFY_EVENT);
    CHECK(spu_read_event_status() == MFC_LIST_STALL_NOTIFY_EVENT && mfc_read_list_stall_status() == 8);
    list[2].eal = source + 160;
    mfc_write_list_stall_ack(3);
    CHECK(idle_among(~0u) == ~0u && local[144] == 32);

    const uint32_t words[2] __attribute__((aligned(8))) = {16, mfc_ea2l(AT(result)) + 256};
    mfc_putl(local, shared, words, sizeof words, 0, 0, 0);

    mfc_getllar(local, AT(line), 0, 0);
    CHECK(mfc_read_atomic_status() == MFC_GETLLAR_STATUS);
    mfc_put(local + 128, AT(line), 16, 0, 0, 0);
    spu_write_event_mask(MFC_LLR_LOST_EVENT);
    CHECK(spu_read_event_status() == MFC_LLR_LOST_EVENT);
    mfc_putllc(local, AT(line), 0, 0);
    CHECK(mfc_read_atomic_status() == MFC_PUTLLC_STATUS);
    mfc_putlluc(local, AT(line), 0, 0);
    CHECK(mfc_read_atomic_status() == MFC_PUTLLUC_STATUS);
}

static void count(void)
{
    static _Alignas(128) uint32_t line[32];
    for (int done = 0; done < INCREMENTS; done += !mfc_read_atomic_status()) {
        mfc_getllar(line, AT(line), 0, 0);
        mfc_read_atomic_status();
        line[0]++;
        mfc_putllc(line, AT(line), 0, 0);
    }
}

static void talk(void)
{
    CHECK(spu_stat_in_mbox() == 4 && spu_stat_out_mbox() == 1 && spu_stat_signal1() == 1);
    CHECK(spu_read_signal1() == 3 && spu_read_signal2() == 2 && spu_stat_signal1() == 0);
    unsigned sum = 0;
    spu_write_event_mask(MFC_IN_MBOX_AVAILABLE_EVENT);
    for (int words = 0; words < 6;) {
        CHECK(spu_read_event_status() == MFC_IN_MBOX_AVAILABLE_EVENT);
        spu_write_event_ack(MFC_IN_MBOX_AVAILABLE_EVENT);
        for (; spu_stat_in_mbox(); words++)
            sum = sum * 10 + spu_read_in_mbox();
    }
    spu_write_event_mask(MFC_DECREMENTER_EVENT);
    spu_write_decrementer(79800);
    CHECK(spu_read_event_status() == MFC_DECREMENTER_EVENT && spu_read_decrementer() > 79800);
    spu_write_out_mbox(sum);
    CHECK(spu_stat_out_mbox() == 0);
    spu_write_out_intr_mbox(77);
}

static void get_as_told(void)
{
    unsigned offset = spu_read_in_mbox(), size = spu_read_in_mbox(), tag = spu_read_in_mbox();
    mfc_get(local + offset, shared, size, tag, 0, 0);
}

int main(unsigned long long speid, unsigned long long argp, unsigned long long envp)
{
    shared = argp;
    switch (envp) {
    case JOB_INTRINSICS:
        check_intrinsics();
        break;
    case JOB_HEAP:
        fill_heap();
        break;
    case JOB_LEND_HEAP:
        return lend_heap();
    case JOB_USE_STACK:
        return use_stack((size_t)argp);
    case JOB_BAD_FREE:
        free((void *)((uintptr_t)local + (uintptr_t)argp));
        break;
    case JOB_COUNT_RUNS:
        return count_runs();
    case JOB_PREINSTALLED:
        spu_stop(0x2100 + (unsigned)argp);
        break;
    case JOB_DMA:
        move_blocks(speid);
        break;
    case JOB_LISTS:
        move_lists();
        break;
    case JOB_COUNT:
        count();
        break;
    case JOB_TALK:
        talk();
        break;
    case JOB_INTERRUPT:
        spu_write_out_intr_mbox(1);
        break;
    case JOB_STOPS:
        spu_stop(0x1234);
        spu_stop(0x2100 + CALLBACK);
        spu_stop(0x2100 + CALLBACK);
        spu_stop(0x2203);
        spu_stop(0x2000 + 42);
        break;
    case JOB_CALLBACK:
        return __send_to_ppe(0x2100 + CALLBACK, 3, (int[4]){7});
    case JOB_SHOW_STORE:
        local[0] = 99;
        spu_write_out_mbox((unsigned)(uintptr_t)local);
        spu_stop(1);
        return local[17];
    case JOB_GET:
        get_as_told();
        break;
    case JOB_BAD_COMMAND:
        spu_mfcdma32(local, 0, 16, 0, 0x10);
        break;
    case JOB_BAD_CHANNEL:
        return (int)spu_readch(SPU_WrOutMbox);
    case JOB_HALT:
        spu_hcmpeq(envp, JOB_HALT);
        break;
    case JOB_CRASH:
        return *(volatile int *)(uintptr_t)argp;
    }
    return 0;
}
