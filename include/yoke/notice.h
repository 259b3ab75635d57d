/* Notices: words that a member shows to another core until it changes them or leaves. They suit handshakes,
 * because nothing that a dead member said stays behind. Every function here is interrupt-safe and never
 * waits. */
#ifndef YOKE_NOTICE_H
#define YOKE_NOTICE_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

/* Each member has this many for each core. The TI interfaces use the last two. */
#define YOKE_NOTICES 3

/* Shows `value` to `core`; 0 withdraws the notice. Fails with YOKE_ERROR_ARGUMENT. */
int yoke_notice_post(int core, unsigned slot, uint32_t value);

/* Goes through the notices that the members of `core` show to this core. Start with *cursor 0. Returns 0
 * after the last, and for a bad argument. */
uint32_t yoke_notice_next(int core, unsigned slot, uint32_t *cursor);

#ifdef __linux__
/* A will says what the supervisor does to a core when this process detaches, ends or dies: halt it, or post
 * it an event. A process has one will for each core. All three fail with YOKE_ERROR_ARGUMENT. */
int yoke_will_halt(int core);
int yoke_will_post(int core, unsigned id, uint16_t payload);
int yoke_will_revoke(int core);
#endif

YOKE_END_DECLARATIONS

#endif
