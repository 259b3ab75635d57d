/* Shared among the files of the DPU. Its state changes only between yoke_counters_enter() and _leave(), which
 * the functions here need. */
#ifndef YOKE_COMPAT_DPU_UNIT_H
#define YOKE_COMPAT_DPU_UNIT_H

#include <dpu.h>

#include "counters/unit.h"

/* As last written. */
extern uint32_t yoke_dpu_registers[DPU_BYTES / 4];
#define REGISTER(offset) yoke_dpu_registers[(offset) / 4]

/* registers.c. These two enter and leave by themselves. */
uint32_t yoke_dpu_load(uint32_t offset, enum leaving how);
void yoke_dpu_store(uint32_t offset, uint32_t value, uint32_t lanes, enum leaving how);

/* Ends the program, with the message "DPU: SUBJECT: PROBLEM". */
_Noreturn void yoke_dpu_fail(const char *subject, const char *problem);

/* counters.c */
void yoke_dpu_configure(unsigned counter, uint32_t written_offset);
void yoke_dpu_set_value(unsigned counter, uint32_t value);
uint32_t yoke_dpu_value(unsigned counter);
uint32_t yoke_dpu_counter_status(void);
void yoke_dpu_poll_counters(void);
void yoke_dpu_amend_status(struct counter_row rows[COUNTER_ROWS]);

/* detection.c */
void yoke_dpu_set_channel(unsigned channel);
uint32_t yoke_dpu_channel_hits(unsigned channel);
void yoke_dpu_set_trace(uint32_t control);
uint32_t yoke_dpu_trace_pointer(void);
void yoke_dpu_poll_detection(void);

/* interrupts.c */

/* Sets a flag of DP_MR and takes the action, a value of DECAx. If the flag is still set, it does nothing and
 * returns false. */
bool yoke_dpu_raise(uint32_t flag, unsigned action);
bool yoke_dpu_line_is_set_up(unsigned line);

/* Brings DP_MR up to date. Every access begins with it, since the emulator's interrupts come late. */
void yoke_dpu_poll(void);
yoke_counter_callback yoke_dpu_on_alert;

/* instructions.c */
void yoke_dpu_break(void);

#endif
