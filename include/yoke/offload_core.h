/* Offload, the core's side. Build with `--api offload-core`. The host's side is <yoke/offload.h>.
 *
 * In a context, main() gets yoke_context_run()'s three uint64_t arguments, and may declare fewer. Its static
 * data and its stack lie in the local store. The standard streams and fopen() are the host's. Only the thread
 * that runs main() may use them or make these calls.
 *
 * Run alone, as by `yoke exec`, main() gets argc and argv, and calls fail with YOKE_ERROR_NOT_ATTACHED. */
#ifndef YOKE_OFFLOAD_CORE_H
#define YOKE_OFFLOAD_CORE_H

#include <yoke/error.h>
#include <yoke/offload_types.h>
#include <yoke/wait.h>

YOKE_BEGIN_DECLARATIONS

/* Defines _EAR_name, whose `address` is that of the host's global `name` once the image is embedded. */
typedef struct yoke_host_symbol {
    uint64_t address, unused;
} yoke_host_symbol;
#define YOKE_HOST_SYMBOL(name) \
    __attribute__((section(".toe"), aligned(16), used)) volatile yoke_host_symbol _EAR_##name

/* Whether this program runs in a context. */
bool yoke_host_present(void);

/* One of yoke_context_run()'s arguments, or 0. */
uint64_t yoke_host_argument(unsigned index);

/* Makes the host's run return with YOKE_STOP_SIGNAL. Returns the reply of its yoke_context_resume(). */
int yoke_host_stop(int code, uint64_t value);

/* Ends the program with YOKE_STOP_FAULT. Run alone, it aborts. */
__attribute__((noreturn)) void yoke_host_fault(yoke_fault fault, uint64_t address);

/* ---- Mailboxes and signal words. Waits fail with YOKE_ERROR_TIMEOUT. ---- */

int yoke_host_receive(uint32_t *word, yoke_time deadline);
int yoke_host_send(yoke_mailbox mailbox, uint32_t word, yoke_time deadline);

/* The number of words that wait in a mailbox. */
int yoke_host_count(yoke_mailbox mailbox);

/* Takes and clears signal word 0 or 1, once the host has written it. */
int yoke_host_take_signal(unsigned index, uint32_t *bits, yoke_time deadline);

/* Adds bits to the host's signal word 0 or 1. */
int yoke_host_signal(unsigned index, uint32_t bits);

/* Waits until one of the `wanted` yoke_ready bits holds, and returns those that do. It takes nothing. */
int yoke_host_wait(unsigned wanted, yoke_time deadline);

/* ---- DMA ----
 * `address` is any address of the host program; size and alignment are free. Transfers take effect in the
 * order of their calls. Fail with YOKE_ERROR_FOREIGN if the host has no such memory, after copying part. */

int yoke_host_get(void *local, uint64_t address, size_t size, unsigned tag);
int yoke_host_put(const void *local, uint64_t address, size_t size, unsigned tag);

/* Waits for the transfers whose tags' bits are set. Call it before using their buffers, although on the
 * present targets each transfer is complete when its call returns. */
int yoke_host_finish(uint32_t tags, yoke_time deadline);

/* ---- Atomic lines ----
 * Each call moves YOKE_ATOMIC_LINE_BYTES at an `address` aligned to that, in one step for all contexts of the
 * host. A context has one reservation. It is lost when any context stores the line with these calls, or when
 * the bytes have changed in any other way. The host's own stores and plain DMA are not atomic with them. */

int yoke_host_reserve_line(void *local, uint64_t address);

/* Returns 1 if the line was still reserved and is now stored, else 0. */
int yoke_host_store_line_if_reserved(const void *local, uint64_t address);
int yoke_host_store_line(const void *local, uint64_t address);

/* Returns 1 while the reservation holds, else 0. */
int yoke_host_line_is_reserved(void);

YOKE_END_DECLARATIONS

#endif
