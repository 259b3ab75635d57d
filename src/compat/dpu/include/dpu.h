/* The debug and profiling unit of the MSC8251. docs/dpu.md is its manual.
 *
 * The names, the base address and the codes that that page lists follow what is published of the chip. Every
 * bit position, every other code, the EDCA registers and the functions are Yoke's own. */
#ifndef YOKE_DPU_H
#define YOKE_DPU_H

#include <yoke/counter.h>
#include <yoke_dpu_instructions.h>

YOKE_BEGIN_DECLARATIONS

#define DPU_BASE 0xFFF0A000u
#define DPU_BYTES 0x200u

/* These two work everywhere. They take a register's offset. */
#define DPU_READ(offset) dpu_read(offset)
#define DPU_WRITE(offset, value) dpu_write(offset, value)
uint32_t dpu_read(uint32_t offset);
void dpu_write(uint32_t offset, uint32_t value);

/* The register itself, where its address can be trapped. */
#if defined(__linux__) && defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
#define DPU_REGISTER(offset) (*(volatile uint32_t *)(uintptr_t)(DPU_BASE + (offset)))
#endif

/* A field is known by its mask: DPU_SET(DP_TENM, DP_ON_MARK) | DPU_SET(DP_CEG, DP_ICACHE). */
#define DPU_SET(field, value) ((uint32_t)(value) * ((field) & (0u - (field))) & (field))
#define DPU_GET(field, word) (((word) & (field)) / ((field) & (0u - (field))))

/* Counters A0 to B2 are numbers 0 to 5. */
#define DPU_COUNTERS 6u
#define DPU_CHANNELS 6u

#define DP_CR 0x00u
#define DP_TIDCM 0x3u
#define DP_EIS 0x4u                              /* sends the emulator's interrupt to Debug B, not A */
#define DP_ISEDCA(channel) (0x100u << (channel)) /* the same for the channel's own */
#define DP_DEC(counter) (0x30000u << 2 * (counter))
#define DP_DECA0 DP_DEC(0)
#define DP_DECA1 DP_DEC(1)
#define DP_DECA2 DP_DEC(2)
#define DP_DECB0 DP_DEC(3)
#define DP_DECB1 DP_DEC(4)
#define DP_DECB2 DP_DEC(5)

enum { /* TIDCM */
    DP_ANY_TASK,
    DP_PROGRAM_ID,
    DP_DATA_ID,
    DP_BOTH_IDS
};

enum { /* DECAx, DECBx and DETB */
    DP_NO_ACTION,
    DP_DEBUG_REQUEST, /* a breakpoint */
    DP_DEBUG_A,
    DP_DEBUG_B
};

#define DP_SR 0x04u
#define DP_ENC(counter) (0x1u << (counter)) /* it is counting */
#define DP_ENCA0 DP_ENC(0)
#define DP_ENCA1 DP_ENC(1)
#define DP_ENCA2 DP_ENC(2)
#define DP_ENCB0 DP_ENC(3)
#define DP_ENCB1 DP_ENC(4)
#define DP_ENCB2 DP_ENC(5)
#define DP_TWBA 0x100u                                 /* trace records are on their way; never set */
#define DP_FAULTY(counter) (0x10000u << (counter))     /* reading its value would end the program */
#define DP_MODELLED(counter) (0x1000000u << (counter)) /* and not measured */

#define DP_MR 0x08u /* sticky; write ones to clear */
#define DP_DRC(counter) (0x1u << (counter))
#define DP_DRCA0 DP_DRC(0)
#define DP_DRCA1 DP_DRC(1)
#define DP_DRCA2 DP_DRC(2)
#define DP_DRCB0 DP_DRC(3)
#define DP_DRCB1 DP_DRC(4)
#define DP_DRCB2 DP_DRC(5)
#define DP_DRTB 0x40u
#define DP_DREDCA(channel) (0x100u << (channel))

#define DP_RPID 0x0Cu /* 16 bits each */
#define DP_RDID 0x10u

#define DP_TAC 0x20u
#define DP_TBC 0x24u
#define DP_TCEN 0x1u
#define DP_TENM 0xF0u
#define DP_TENMP 0x300u
#define DP_TDM 0xF000u
#define DP_TDMP 0x30000u
#define DP_CEG 0x1F00000u
#define DP_CMODE 0x30000000u

#define DP_CA0C 0x2Cu
#define DP_CA0V 0x30u
#define DP_CA1C 0x34u
#define DP_CA1V 0x38u
#define DP_CA2C 0x3Cu
#define DP_CA2V 0x40u
#define DP_CB0C 0x54u
#define DP_CB0V 0x58u
#define DP_CB1C 0x5Cu
#define DP_CB1V 0x60u
#define DP_CB2C 0x64u
#define DP_CB2V 0x68u
#define DP_CONTROL(counter) (((counter) < 3 ? DP_CA0C : DP_CB0C) + (counter) % 3u * 8u)
#define DP_VALUE(counter) (DP_CONTROL(counter) + 4u)
#define DP_CENM DP_TENM /* DP_CMODE is the same too */
#define DP_CENMP DP_TENMP
#define DP_CDM DP_TDM
#define DP_CDMP DP_TDMP
#define DP_CE DP_CEG /* the counter has the event that it would have in that group */

enum { /* TENM and TDM */
    DP_NEVER = 0,
    DP_ON_MARK = 1,
    DP_ON_DEBUGEV = 1,
    DP_ON_EDCA0 = 2, /* plus the channel */
    DP_AT_ONCE = 15  /* to start with the write */
};

enum { /* TENMP and TDMP */
    DP_BY_ANYONE,
    DP_BY_USER_TASK /* one that passes TIDCM */
};

enum { /* CMODE */
    DP_ONE_SHOT,
    DP_TRACE
};

enum {                        /* CEG: the events of counters 0, 1 and 2 */
    DP_ICACHE = 0x00,         /* misses, hits, prefetch hits */
    DP_DCACHE = 0x01,         /* the same */
    DP_CLOCK = 0x02,          /* cycles for all three */
    DP_THRASHES = 0x03,       /* of the ICache, of the DCache, and the DCache's conflict misses */
    DP_STALLS = 0x04,         /* cycles, stall cycles, instructions */
    DP_TASK = 0x05,           /* nanoseconds, task switches, page faults */
    DP_BUS1 = 0x0C,           /* cycles, instruction transfer cycles, data transfer cycles */
    DP_BUS2 = 0x0D,           /* the same */
    DP_L2_INSTRUCTION = 0x10, /* misses, hits, accesses */
    DP_L2_DATA = 0x11         /* the same */
};

/* The trace buffer holds yoke_flow_records. Its other settings are taken when DP_TEN is switched on. */
#define DP_TC 0x7Cu
#define DP_TEN 0x1u
#define DP_TCHOF 0x2u  /* changes of flow */
#define DP_TCOUNT 0x4u /* with each of those, the counters that are in trace mode */
#define DP_TMARK 0x8u  /* those counters at each MARK and DEBUGEV */
#define DP_TWRAP 0x10u
#define DP_DETB 0x300u
#define DP_TSA 0x80u
#define DP_TEA 0x84u /* the first address beyond it */
#define DP_TER 0x88u /* sets DP_DRTB when DP_TW gets this far; 0 for never */
#define DP_TW 0x8Cu  /* read-only */
#define DP_TD 0x90u  /* a write adds a note */

/* A channel takes its address and size when its control register is written. */
#define EDCA_CTRL(channel) (0x100u + (channel)*0x20u)
#define EDCA_READ 0x1u
#define EDCA_WRITE 0x2u
#define EDCA_EXECUTE 0x4u /* goes alone */
#define EDCA_ACTION 0x30u
#define EDCA_SNAPSHOT 0x40u /* of the counters that are in trace mode */
#define EDCA_REF(channel) (EDCA_CTRL(channel) + 0x4u)
#define EDCA_REF_HIGH(channel) (EDCA_CTRL(channel) + 0x8u) /* for a PC's stack and heap */
#define EDCA_SIZE(channel) (EDCA_CTRL(channel) + 0xCu)
#define EDCA_HITS(channel) (EDCA_CTRL(channel) + 0x10u) /* read-only */

enum { /* EDCA_ACTION */
    EDCA_NO_ACTION,
    EDCA_DEBUG_REQUEST,
    EDCA_INTERRUPT,         /* goes where ISEDCAx says */
    EDCA_EMULATOR_INTERRUPT /* goes where EIS says */
};

/* What the MMU holds on the chip: the calling task's IDs, which start as 0. */
void dpu_set_task_id(uint16_t program_id, uint16_t data_id);

/* What the EPIC does on the chip. `line` is DP_DEBUG_A or DP_DEBUG_B, or the call gives YOKE_ERROR_ARGUMENT.
 * An interrupt stays pending until its line has a handler and is enabled. Handlers run as the callbacks of
 * <yoke/counter.h> do. */
int dpu_epic_attach(int line, void (*handler)(void *argument), void *argument);
int dpu_epic_enable(int line, bool enabled);

/* The same as asm volatile("MARK") and asm volatile("DEBUGEV"). */
void dpu_mark(void);
void dpu_debugev(void);

YOKE_END_DECLARATIONS

#endif
