/* The SPU's channels and stop instructions. Programs get them from <spu_intrinsics.h>.
 *
 * None of these returns an error: a misuse ends the program, and the host's spe_context_run() reports it. */
#ifndef YOKE_SPU_CHANNELS_H
#define YOKE_SPU_CHANNELS_H

#include <stdint.h>
#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define SPU_RdEventStat 0
#define SPU_WrEventMask 1
#define SPU_WrEventAck 2
#define SPU_RdSigNotify1 3
#define SPU_RdSigNotify2 4
#define SPU_WrDec 7
#define SPU_RdDec 8
#define SPU_RdEventMask 11
#define MFC_RdTagMask 12
#define MFC_LSA 16
#define MFC_EAH 17
#define MFC_EAL 18
#define MFC_Size 19
#define MFC_TagID 20
#define MFC_Cmd 21
#define MFC_WrTagMask 22
#define MFC_WrTagUpdate 23
#define MFC_RdTagStat 24
#define MFC_RdListStallStat 25
#define MFC_WrListStallAck 26
#define MFC_RdAtomicStat 27
#define SPU_WrOutMbox 28
#define SPU_RdInMbox 29
#define SPU_WrOutIntrMbox 30

/* Both wait while the channel's count is 0. */
unsigned int spu_readch(unsigned int channel);
void spu_writech(unsigned int channel, unsigned int value);
unsigned int spu_readchcnt(unsigned int channel);

/* Queues a command. For a list, `low` is the list's place in the local store. */
void spu_mfcdma64(volatile void *local, unsigned int high, unsigned int low, unsigned int size,
                  unsigned int tag, unsigned int command);
#define spu_mfcdma32(local, address, size, tag, command) spu_mfcdma64(local, 0, address, size, tag, command)

/* Asks for the tag status under an MFC_TAG_UPDATE_ condition, and reads it. */
unsigned int spu_mfcstat(unsigned int condition);

void spu_stop(unsigned int code);

/* Stops with `code`. The host's callback finds `opcode` in the top byte of its word, over the offset of
 * `data`, which has at least four ints. Returns the first of them, and sets errno to the fourth. */
int __send_to_ppe(unsigned int code, unsigned int opcode, void *data);

/* Halt if equal, or if the first is greater. */
__attribute__((noreturn)) void yoke_spu_halt(void);
#define spu_hcmpeq(a, b) ((a) == (b) ? yoke_spu_halt() : (void)0)
#define spu_hcmpgt(a, b) ((a) > (b) ? yoke_spu_halt() : (void)0)

#define spu_dsync() __atomic_thread_fence(__ATOMIC_SEQ_CST)
#define spu_sync() spu_dsync()
#define spu_sync_c() spu_dsync()

YOKE_END_DECLARATIONS

#endif
