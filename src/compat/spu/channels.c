/* The SPU's channels, as Yoke's mailboxes, signal words and DMA. */
#include "compat/spu/spu.h"

/* A channel that holds one word until it is read. */
struct status {
    uint32_t value;
    bool full;
};

static struct status tag_status, stall_status, atomic_status;
static uint32_t parameters[MFC_Cmd - MFC_LSA];
static uint32_t tag_mask;
static bool update_wanted;
static unsigned update_condition;

#define PARAMETER(channel) parameters[(channel)-MFC_LSA]

static uint32_t take_status(struct status *status)
{
    if (!status->full)
        spu_channel_fault();
    uint32_t value = status->value;
    *status = (struct status){0};
    return value;
}

void yoke_spu_report_atomic(unsigned status)
{
    atomic_status = (struct status){status, true};
}

void yoke_spu_report_stall(unsigned tag)
{
    stall_status = (struct status){stall_status.value | 1u << tag, true};
    yoke_spu_raise(MFC_LIST_STALL_NOTIFY_EVENT);
}

void yoke_spu_report_progress(void)
{
    if (!update_wanted)
        return;
    uint32_t idle = tag_mask & ~yoke_spu_busy_tags();
    bool met = update_condition == MFC_TAG_UPDATE_IMMEDIATE || idle == tag_mask ||
               (update_condition == MFC_TAG_UPDATE_ANY && idle);
    if (!met)
        return;
    spu_checked(yoke_host_finish(idle, YOKE_FOREVER));
    update_wanted = false;
    tag_status = (struct status){idle, true};
    yoke_spu_raise(MFC_TAG_STATUS_UPDATE_EVENT);
}

static void request_update(unsigned condition)
{
    if (condition > MFC_TAG_UPDATE_ALL)
        spu_channel_fault();
    tag_status.full = false;
    update_wanted = true;
    update_condition = condition;
    yoke_spu_report_progress();
}

unsigned int spu_mfcstat(unsigned int condition)
{
    request_update(condition);
    return take_status(&tag_status);
}

static uint32_t receive(void)
{
    uint32_t word = 0;
    spu_checked(yoke_host_receive(&word, YOKE_FOREVER));
    yoke_spu_rearm(YOKE_READY_IN);
    return word;
}

static uint32_t take_signal(unsigned index, yoke_ready source)
{
    uint32_t bits = 0;
    spu_checked(yoke_host_take_signal(index, &bits, YOKE_FOREVER));
    yoke_spu_rearm(source);
    return bits;
}

static void send(yoke_mailbox mailbox, yoke_ready source, uint32_t word)
{
    spu_checked(yoke_host_send(mailbox, word, YOKE_FOREVER));
    yoke_spu_rearm(source);
}

unsigned int spu_readch(unsigned int channel)
{
    switch (channel) {
    case SPU_RdInMbox:
        return receive();
    case SPU_RdSigNotify1:
        return take_signal(0, YOKE_READY_SIGNAL_0);
    case SPU_RdSigNotify2:
        return take_signal(1, YOKE_READY_SIGNAL_1);
    case SPU_RdEventStat:
        return yoke_spu_wait_for_events();
    case SPU_RdEventMask:
        return yoke_spu_event_mask();
    case SPU_RdDec:
        return yoke_spu_decrementer();
    case MFC_RdTagMask:
        return tag_mask;
    case MFC_RdTagStat:
        return take_status(&tag_status);
    case MFC_RdListStallStat:
        return take_status(&stall_status);
    case MFC_RdAtomicStat:
        return take_status(&atomic_status);
    default:
        spu_channel_fault();
    }
}

void spu_writech(unsigned int channel, unsigned int value)
{
    switch (channel) {
    case SPU_WrOutMbox:
        send(YOKE_MAILBOX_OUT, YOKE_READY_OUT, value);
        break;
    case SPU_WrOutIntrMbox:
        send(YOKE_MAILBOX_INTERRUPT, YOKE_READY_INTERRUPT, value);
        break;
    case SPU_WrEventMask:
        yoke_spu_set_event_mask(value);
        break;
    case SPU_WrEventAck:
        yoke_spu_acknowledge(value);
        break;
    case SPU_WrDec:
        yoke_spu_set_decrementer(value);
        break;
    case MFC_LSA ... MFC_TagID:
        PARAMETER(channel) = value;
        break;
    case MFC_Cmd:
        spu_mfcdma64((void *)(uintptr_t)PARAMETER(MFC_LSA), PARAMETER(MFC_EAH), PARAMETER(MFC_EAL),
                     PARAMETER(MFC_Size), PARAMETER(MFC_TagID), value);
        PARAMETER(MFC_EAH) = 0; /* programs with 32-bit addresses never write it */
        break;
    case MFC_WrTagMask:
        tag_mask = value;
        break;
    case MFC_WrTagUpdate:
        request_update(value);
        break;
    case MFC_WrListStallAck:
        yoke_spu_resume_lists(value);
        break;
    default:
        spu_channel_fault();
    }
}

unsigned int spu_readchcnt(unsigned int channel)
{
    switch (channel) {
    case SPU_RdInMbox:
        return spu_checked(yoke_host_count(YOKE_MAILBOX_IN));
    case SPU_WrOutMbox:
        return spu_ready(YOKE_READY_OUT, YOKE_NO_WAIT) != 0;
    case SPU_WrOutIntrMbox:
        return spu_ready(YOKE_READY_INTERRUPT, YOKE_NO_WAIT) != 0;
    case SPU_RdSigNotify1:
        return spu_ready(YOKE_READY_SIGNAL_0, YOKE_NO_WAIT) != 0;
    case SPU_RdSigNotify2:
        return spu_ready(YOKE_READY_SIGNAL_1, YOKE_NO_WAIT) != 0;
    case SPU_RdEventStat:
        return yoke_spu_poll_events() != 0;
    case MFC_Cmd:
        return yoke_spu_free_slots();
    case MFC_RdTagStat:
        return tag_status.full;
    case MFC_RdListStallStat:
        return stall_status.full;
    case MFC_RdAtomicStat:
        return atomic_status.full;
    case SPU_WrEventMask:
    case SPU_WrEventAck:
    case SPU_WrDec:
    case SPU_RdDec:
    case SPU_RdEventMask:
    case MFC_RdTagMask:
    case MFC_LSA ... MFC_TagID:
    case MFC_WrTagMask:
    case MFC_WrTagUpdate:
    case MFC_WrListStallAck:
        return 1;
    default:
        spu_channel_fault();
    }
}
