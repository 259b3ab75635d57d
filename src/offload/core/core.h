/* Between the portable part of a context's core and that for Linux or firmware. */
#ifndef YOKE_OFFLOAD_CORE_CORE_H
#define YOKE_OFFLOAD_CORE_CORE_H

#include <yoke/offload_core.h>

#include "offload/core/store.h"
#include "offload/wire.h"

/* NULL when the program runs alone. */
extern struct offload_wire *yoke_host_wire;

/* How much of the store is to be filled from the image. `wire` may be NULL. */
size_t yoke_host_image_bytes(const struct offload_wire *wire);

/* Calls main() with the host's arguments, and exits. */
_Noreturn void yoke_host_run_main(void);

/* Takes the host's symbols, and returns once the host runs the context. */
void yoke_host_join(struct offload_wire *wire);

/* Waits for the host's answer, and returns its result. */
int yoke_host_call(struct offload_call call);

/* Its two halves; the second is an attempt for yoke_host_await(). */
void yoke_host_ask(struct offload_call call);
int yoke_host_is_answered(void *unused);

/* As much of `size` as one call can carry. */
static inline uint32_t offload_clip(size_t size)
{
    return size < OFFLOAD_BUFFER_BYTES ? (uint32_t)size : OFFLOAD_BUFFER_BYTES;
}

/* The host's files. All give minus Linux's errno on failure; a write may take fewer bytes than it is given.
 */
int yoke_host_open(const char *path, const char *mode);
int yoke_host_read(uint32_t file, void *bytes, size_t size);
int yoke_host_write(uint32_t file, const void *bytes, size_t size);
int64_t yoke_host_seek(uint32_t file, int64_t offset, int origin);
int yoke_host_close(uint32_t file);

void yoke_host_record_ending(uint32_t ending, uint64_t detail);

/* The linker sends the start-up code's call of main() to __wrap_main(). */
int __real_main();
int __wrap_main(int count, char **arguments);

/* ---- Each platform defines these ---- */

/* Repeats `attempt` while it gives YOKE_ERROR_TIMEOUT and the deadline has not passed. */
int yoke_host_await(int (*attempt)(void *argument), void *argument, yoke_time deadline);
void yoke_host_announce_word(void);
void yoke_host_announce_call(void);

/* Where the core has these bytes of the host mapped, or NULL. */
void *yoke_host_find_mapped(uint64_t address, size_t size);

/* Copies without the host's help, if it can. */
bool yoke_host_copy_directly(void *local, uint64_t address, size_t size, bool to_host);

/* Linux only: makes the standard streams the host's. */
void yoke_host_replace_streams(void);

#endif
