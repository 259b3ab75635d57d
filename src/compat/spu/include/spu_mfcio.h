/* DMA, mailboxes, signals, events and the decrementer of a Cell SPU. See docs/cell.md.
 *
 * The transfer and replacement classes, `tid` and `rid`, only tune a bus, and have no effect here. */
#ifndef YOKE_SPU_MFCIO_H
#define YOKE_SPU_MFCIO_H

#include <spu_intrinsics.h>

YOKE_BEGIN_DECLARATIONS

/* The fields are ordered so that the two 32-bit words have the values they have on a Cell, since many
 * programs build lists from words. An initialiser therefore has to name its fields. */
#if __has_attribute(designated_init) && !defined __cplusplus
#pragma GCC diagnostic error "-Wdesignated-init"
#define YOKE_SPU_NAMED_FIELDS __attribute__((designated_init))
#else
#define YOKE_SPU_NAMED_FIELDS
#endif
typedef struct YOKE_SPU_NAMED_FIELDS mfc_list_element {
    uint64_t size : 15;
    uint64_t reserved : 16;
    uint64_t notify : 1;
    uint64_t eal : 32;
} mfc_list_element_t;

#define MFC_MIN_DMA_SIZE 16
#define MFC_MAX_DMA_SIZE 16384
#define MFC_MIN_DMA_LIST_SIZE 8
#define MFC_MAX_DMA_LIST_SIZE 16384

#define MFC_BARRIER_ENABLE 0x01
#define MFC_FENCE_ENABLE 0x02
#define MFC_LIST_ENABLE 0x04

#define MFC_PUT_CMD 0x20
#define MFC_PUTB_CMD 0x21
#define MFC_PUTF_CMD 0x22
#define MFC_GET_CMD 0x40
#define MFC_GETB_CMD 0x41
#define MFC_GETF_CMD 0x42
#define MFC_PUTL_CMD 0x24
#define MFC_PUTLB_CMD 0x25
#define MFC_PUTLF_CMD 0x26
#define MFC_GETL_CMD 0x44
#define MFC_GETLB_CMD 0x45
#define MFC_GETLF_CMD 0x46
#define MFC_SNDSIG_CMD 0xA0
#define MFC_SNDSIGB_CMD 0xA1
#define MFC_SNDSIGF_CMD 0xA2
#define MFC_PUTLLUC_CMD 0xB0
#define MFC_PUTLLC_CMD 0xB4
#define MFC_PUTQLLUC_CMD 0xB8
#define MFC_BARRIER_CMD 0xC0
#define MFC_EIEIO_CMD 0xC8
#define MFC_SYNC_CMD 0xCC
#define MFC_GETLLAR_CMD 0xD0
#define MFC_CMD_WORD(tid, rid, command) ((unsigned int)(tid) << 24 | (unsigned int)(rid) << 16 | (command))

#define MFC_TAG_UPDATE_IMMEDIATE 0
#define MFC_TAG_UPDATE_ANY 1
#define MFC_TAG_UPDATE_ALL 2
#define MFC_TAG_VALID 0u
#define MFC_TAG_INVALID 0xFFFFFFFFu

#define MFC_PUTLLC_STATUS 1
#define MFC_PUTLLUC_STATUS 2
#define MFC_GETLLAR_STATUS 4

#define MFC_TAG_STATUS_UPDATE_EVENT 0x1
#define MFC_LIST_STALL_NOTIFY_EVENT 0x2
#define MFC_COMMAND_QUEUE_AVAILABLE_EVENT 0x8
#define MFC_IN_MBOX_AVAILABLE_EVENT 0x10
#define MFC_DECREMENTER_EVENT 0x20
#define MFC_OUT_INTR_MBOX_AVAILABLE_EVENT 0x40
#define MFC_OUT_MBOX_AVAILABLE_EVENT 0x80
#define MFC_SIGNAL_NOTIFY_2_EVENT 0x100
#define MFC_SIGNAL_NOTIFY_1_EVENT 0x200
#define MFC_LLR_LOST_EVENT 0x400

/* ---- Addresses ---- */

#define mfc_ea2h(ea) ((unsigned int)((unsigned long long)(ea) >> 32))
#define mfc_ea2l(ea) ((unsigned int)(unsigned long long)(ea))
#define mfc_hl2ea(high, low) ((unsigned long long)(high) << 32 | (unsigned int)(low))
#define mfc_ceil128(value) (((value) + 127) & ~(__typeof__((value) + 127))127)

/* ---- Commands ---- */

/* Like spu_mfcdma64(), with whole pointers. `list` is NULL unless the command takes one. */
void yoke_spu_command(volatile void *local, uint64_t address, const volatile void *list, unsigned int size,
                      unsigned int tag, unsigned int command);
#define YOKE_SPU_COMMAND(name, ls, ea, list, size, tag, tid, rid)                                     \
    yoke_spu_command((volatile void *)(ls), (uint64_t)(ea), (const volatile void *)(list), size, tag, \
                     MFC_CMD_WORD(tid, rid, MFC_##name##_CMD))

#define mfc_put(ls, ea, size, tag, tid, rid) YOKE_SPU_COMMAND(PUT, ls, ea, 0, size, tag, tid, rid)
#define mfc_putb(ls, ea, size, tag, tid, rid) YOKE_SPU_COMMAND(PUTB, ls, ea, 0, size, tag, tid, rid)
#define mfc_putf(ls, ea, size, tag, tid, rid) YOKE_SPU_COMMAND(PUTF, ls, ea, 0, size, tag, tid, rid)
#define mfc_get(ls, ea, size, tag, tid, rid) YOKE_SPU_COMMAND(GET, ls, ea, 0, size, tag, tid, rid)
#define mfc_getb(ls, ea, size, tag, tid, rid) YOKE_SPU_COMMAND(GETB, ls, ea, 0, size, tag, tid, rid)
#define mfc_getf(ls, ea, size, tag, tid, rid) YOKE_SPU_COMMAND(GETF, ls, ea, 0, size, tag, tid, rid)
#define mfc_putl(ls, ea, list, size, tag, tid, rid) YOKE_SPU_COMMAND(PUTL, ls, ea, list, size, tag, tid, rid)
#define mfc_putlb(ls, ea, list, size, tag, tid, rid) \
    YOKE_SPU_COMMAND(PUTLB, ls, ea, list, size, tag, tid, rid)
#define mfc_putlf(ls, ea, list, size, tag, tid, rid) \
    YOKE_SPU_COMMAND(PUTLF, ls, ea, list, size, tag, tid, rid)
#define mfc_getl(ls, ea, list, size, tag, tid, rid) YOKE_SPU_COMMAND(GETL, ls, ea, list, size, tag, tid, rid)
#define mfc_getlb(ls, ea, list, size, tag, tid, rid) \
    YOKE_SPU_COMMAND(GETLB, ls, ea, list, size, tag, tid, rid)
#define mfc_getlf(ls, ea, list, size, tag, tid, rid) \
    YOKE_SPU_COMMAND(GETLF, ls, ea, list, size, tag, tid, rid)
#define mfc_sndsig(ls, ea, tag, tid, rid) YOKE_SPU_COMMAND(SNDSIG, ls, ea, 0, 4, tag, tid, rid)
#define mfc_sndsigb(ls, ea, tag, tid, rid) YOKE_SPU_COMMAND(SNDSIGB, ls, ea, 0, 4, tag, tid, rid)
#define mfc_sndsigf(ls, ea, tag, tid, rid) YOKE_SPU_COMMAND(SNDSIGF, ls, ea, 0, 4, tag, tid, rid)
#define mfc_getllar(ls, ea, tid, rid) YOKE_SPU_COMMAND(GETLLAR, ls, ea, 0, 128, 0, tid, rid)
#define mfc_putllc(ls, ea, tid, rid) YOKE_SPU_COMMAND(PUTLLC, ls, ea, 0, 128, 0, tid, rid)
#define mfc_putlluc(ls, ea, tid, rid) YOKE_SPU_COMMAND(PUTLLUC, ls, ea, 0, 128, 0, tid, rid)
#define mfc_putqlluc(ls, ea, tag, tid, rid) YOKE_SPU_COMMAND(PUTQLLUC, ls, ea, 0, 128, tag, tid, rid)
#define mfc_barrier(tag) YOKE_SPU_COMMAND(BARRIER, 0, 0, 0, 0, tag, 0, 0)
#define mfc_sync(tag) YOKE_SPU_COMMAND(SYNC, 0, 0, 0, 0, tag, 0, 0)
#define mfc_eieio(tag, tid, rid) YOKE_SPU_COMMAND(EIEIO, 0, 0, 0, 0, tag, tid, rid)
#define mfc_stat_cmd_queue() spu_readchcnt(MFC_Cmd)

/* ---- Tags ---- */

/* Reserving gives the first of `count` tags in a row, releasing gives MFC_TAG_VALID; or MFC_TAG_INVALID. */
unsigned int mfc_multi_tag_reserve(unsigned int count);
unsigned int mfc_multi_tag_release(unsigned int first, unsigned int count);
#define mfc_tag_reserve() mfc_multi_tag_reserve(1)
#define mfc_tag_release(tag) mfc_multi_tag_release(tag, 1)

#define mfc_write_tag_update_immediate() mfc_write_tag_update(MFC_TAG_UPDATE_IMMEDIATE)
#define mfc_write_tag_update_any() mfc_write_tag_update(MFC_TAG_UPDATE_ANY)
#define mfc_write_tag_update_all() mfc_write_tag_update(MFC_TAG_UPDATE_ALL)
#define mfc_read_tag_status_immediate() spu_mfcstat(MFC_TAG_UPDATE_IMMEDIATE)
#define mfc_read_tag_status_any() spu_mfcstat(MFC_TAG_UPDATE_ANY)
#define mfc_read_tag_status_all() spu_mfcstat(MFC_TAG_UPDATE_ALL)

/* ---- Channels by name ---- */

#define mfc_write_tag_mask(value) spu_writech(MFC_WrTagMask, value)
#define mfc_read_tag_mask() spu_readch(MFC_RdTagMask)
#define mfc_write_tag_update(value) spu_writech(MFC_WrTagUpdate, value)
#define mfc_stat_tag_update() spu_readchcnt(MFC_WrTagUpdate)
#define mfc_read_tag_status() spu_readch(MFC_RdTagStat)
#define mfc_read_list_stall_status() spu_readch(MFC_RdListStallStat)
#define mfc_read_atomic_status() spu_readch(MFC_RdAtomicStat)
#define mfc_stat_tag_status() spu_readchcnt(MFC_RdTagStat)
#define mfc_stat_list_stall_status() spu_readchcnt(MFC_RdListStallStat)
#define mfc_stat_atomic_status() spu_readchcnt(MFC_RdAtomicStat)
#define mfc_write_list_stall_ack(value) spu_writech(MFC_WrListStallAck, value)

#define spu_read_in_mbox() spu_readch(SPU_RdInMbox)
#define spu_read_signal1() spu_readch(SPU_RdSigNotify1)
#define spu_read_signal2() spu_readch(SPU_RdSigNotify2)
#define spu_read_event_status() spu_readch(SPU_RdEventStat)
#define spu_stat_in_mbox() spu_readchcnt(SPU_RdInMbox)
#define spu_stat_signal1() spu_readchcnt(SPU_RdSigNotify1)
#define spu_stat_signal2() spu_readchcnt(SPU_RdSigNotify2)
#define spu_stat_event_status() spu_readchcnt(SPU_RdEventStat)
#define spu_write_out_mbox(value) spu_writech(SPU_WrOutMbox, value)
#define spu_write_out_intr_mbox(value) spu_writech(SPU_WrOutIntrMbox, value)
#define spu_stat_out_mbox() spu_readchcnt(SPU_WrOutMbox)
#define spu_stat_out_intr_mbox() spu_readchcnt(SPU_WrOutIntrMbox)
#define spu_write_decrementer(value) spu_writech(SPU_WrDec, value)
#define spu_read_decrementer() spu_readch(SPU_RdDec)
#define spu_write_event_mask(value) spu_writech(SPU_WrEventMask, value)
#define spu_read_event_mask() spu_readch(SPU_RdEventMask)
#define spu_write_event_ack(value) spu_writech(SPU_WrEventAck, value)

YOKE_END_DECLARATIONS

#endif
