/* The host's side of Cell's libspe2, over Yoke's offload API. See docs/cell.md.
 *
 * Calls fail with -1 or NULL, and errno. A context, gang or event handler that is not live gives ESRCH. */
#ifndef YOKE_LIBSPE2_H
#define YOKE_LIBSPE2_H

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <yoke/types.h>
#include <yoke_spe_casts.h>

YOKE_BEGIN_DECLARATIONS

typedef struct spe_context *spe_context_ptr_t;
typedef struct spe_gang_context *spe_gang_context_ptr_t;
typedef void *spe_event_handler_ptr_t;

typedef struct spe_program_handle {
    unsigned int handle_size;
    void *elf_image;
    void *toe_shadow;
} spe_program_handle_t;

typedef struct spe_stop_info {
    unsigned int stop_reason;
    union {
        int spe_exit_code;
        int spe_signal_code;
        int spe_runtime_error;
        int spe_runtime_exception;
        int spe_runtime_fatal;
        int spe_callback_error;
        int spe_isolation_error;
        uint64_t padding;
    } result;
    int spu_status;
} spe_stop_info_t;

typedef union spe_event_data {
    void *ptr;
    unsigned int u32;
    unsigned long long u64;
} spe_event_data_t;

typedef struct spe_event_unit {
    unsigned int events;
    spe_context_ptr_t spe;
    spe_event_data_t data;
} spe_event_unit_t;

/* ---- Contexts, gangs and images ---- */

#define SPE_CFG_SIGNOTIFY1_OR 0x10
#define SPE_CFG_SIGNOTIFY2_OR 0x20
#define SPE_MAP_PS 0x40
#define SPE_ISOLATE 0x80
#define SPE_ISOLATE_EMULATE 0x100
#define SPE_EVENTS_ENABLE 0x1000
#define SPE_AFFINITY_MEMORY 0x2000
#define SPE_NOSCHED 0x4000

/* Isolation gives ENODEV, and affinity ENOTSUP. */
spe_context_ptr_t spe_context_create(unsigned int flags, spe_gang_context_ptr_t gang);
spe_context_ptr_t spe_context_create_affinity(unsigned int flags, spe_context_ptr_t neighbor,
                                              spe_gang_context_ptr_t gang);
int spe_context_destroy(spe_context_ptr_t spe);
spe_gang_context_ptr_t spe_gang_context_create(unsigned int flags);
int spe_gang_context_destroy(spe_gang_context_ptr_t gang);

/* An image that cannot run here gives EINVAL, and the reason on standard error. */
spe_program_handle_t *spe_image_open(const char *path);
int spe_image_close(spe_program_handle_t *program);
int spe_program_load(spe_context_ptr_t spe, spe_program_handle_t *program);

/* ---- Running ---- */

#define SPE_DEFAULT_ENTRY UINT_MAX
#define SPE_RUN_USER_REGS 1
#define SPE_NO_CALLBACKS 2

#define SPE_EXIT 1
#define SPE_STOP_AND_SIGNAL 2
#define SPE_RUNTIME_ERROR 3
#define SPE_RUNTIME_EXCEPTION 4
#define SPE_RUNTIME_FATAL 5
#define SPE_CALLBACK_ERROR 6
#define SPE_ISOLATION_ERROR 7

#define SPE_SPU_STOPPED_BY_STOP 0x02
#define SPE_SPU_HALT 0x04
#define SPE_SPU_WAITING_ON_CHANNEL 0x08
#define SPE_SPU_SINGLE_STEP 0x10
#define SPE_SPU_INVALID_INSTR 0x20
#define SPE_SPU_INVALID_CHANNEL 0x40

#define SPE_DMA_ALIGNMENT 0x08
#define SPE_DMA_SEGMENTATION 0x20
#define SPE_DMA_STORAGE 0x40
#define SPE_INVALID_DMA 0x800

/* Waits until the program stops. Returns 0 if it has exited, or the code of a stop after which it can go on.
 * `*entry` is SPE_DEFAULT_ENTRY, or what such a stop left there; anything else gives EINVAL. */
int spe_context_run(spe_context_ptr_t spe, unsigned int *entry, unsigned int flags, void *argp, void *envp,
                    spe_stop_info_t *info);

#define SPE_CALLBACK_NEW 1
#define SPE_CALLBACK_UPDATE 2

/* `handler` is an int (*)(void *local_store, unsigned int offset). */
int spe_callback_handler_register(void *handler, unsigned int number, unsigned int mode);
int spe_callback_handler_deregister(unsigned int number);
void *spe_callback_handler_query(unsigned int number);

/* ---- Mailboxes and signals ---- */

#define SPE_MBOX_ALL_BLOCKING 1
#define SPE_MBOX_ANY_BLOCKING 2
#define SPE_MBOX_ANY_NONBLOCKING 3
#define SPE_SIG_NOTIFY_REG_1 1
#define SPE_SIG_NOTIFY_REG_2 2

/* These return the number of words moved. A wait ends when the SPU's program does: with EIO if none was. */
int spe_in_mbox_write(spe_context_ptr_t spe, unsigned int *data, int count, unsigned int behavior);
int spe_out_mbox_read(spe_context_ptr_t spe, unsigned int *data, int count);
int spe_out_intr_mbox_read(spe_context_ptr_t spe, unsigned int *data, int count, unsigned int behavior);

/* Free places in the first, waiting words in the others. */
int spe_in_mbox_status(spe_context_ptr_t spe);
int spe_out_mbox_status(spe_context_ptr_t spe);
int spe_out_intr_mbox_status(spe_context_ptr_t spe);
int spe_signal_write(spe_context_ptr_t spe, unsigned int which, unsigned int data);

/* ---- Events ---- */

#define SPE_EVENT_OUT_INTR_MBOX 1
#define SPE_EVENT_IN_MBOX 2
#define SPE_EVENT_TAG_GROUP 4
#define SPE_EVENT_SPE_STOPPED 8
#define SPE_EVENT_ALL_EVENTS 15

spe_event_handler_ptr_t spe_event_handler_create(void);
int spe_event_handler_destroy(spe_event_handler_ptr_t handler);
int spe_event_handler_register(spe_event_handler_ptr_t handler, spe_event_unit_t *unit);
int spe_event_handler_deregister(spe_event_handler_ptr_t handler, spe_event_unit_t *unit);
int spe_event_wait(spe_event_handler_ptr_t handler, spe_event_unit_t *units, int most, int milliseconds);
int spe_stop_info_read(spe_context_ptr_t spe, spe_stop_info_t *info);

/* ---- Proxy DMA and direct access ---- */

#define SPE_TAG_ALL 1
#define SPE_TAG_ANY 2
#define SPE_TAG_IMMEDIATE 3

/* Complete on return. A size or alignment that a Cell refuses gives EINVAL, and a bad address EFAULT. */
int spe_mfcio_put(spe_context_ptr_t spe, unsigned int ls, void *ea, unsigned int size, unsigned int tag,
                  unsigned int tid, unsigned int rid);
int spe_mfcio_putb(spe_context_ptr_t spe, unsigned int ls, void *ea, unsigned int size, unsigned int tag,
                   unsigned int tid, unsigned int rid);
int spe_mfcio_putf(spe_context_ptr_t spe, unsigned int ls, void *ea, unsigned int size, unsigned int tag,
                   unsigned int tid, unsigned int rid);
int spe_mfcio_get(spe_context_ptr_t spe, unsigned int ls, void *ea, unsigned int size, unsigned int tag,
                  unsigned int tid, unsigned int rid);
int spe_mfcio_getb(spe_context_ptr_t spe, unsigned int ls, void *ea, unsigned int size, unsigned int tag,
                   unsigned int tid, unsigned int rid);
int spe_mfcio_getf(spe_context_ptr_t spe, unsigned int ls, void *ea, unsigned int size, unsigned int tag,
                   unsigned int tid, unsigned int rid);
int spe_mfcio_tag_status_read(spe_context_ptr_t spe, unsigned int mask, unsigned int behavior,
                              unsigned int *status);
int spe_mssync_start(spe_context_ptr_t spe);
int spe_mssync_status(spe_context_ptr_t spe);

void *spe_ls_area_get(spe_context_ptr_t spe);
int spe_ls_size_get(spe_context_ptr_t spe);

/* There are no problem-state registers: a call that is otherwise right gives ENOTSUP. */
enum ps_area {
    SPE_MSSYNC_AREA,
    SPE_MFC_COMMAND_AREA,
    SPE_CONTROL_AREA,
    SPE_SIG_NOTIFY_1_AREA,
    SPE_SIG_NOTIFY_2_AREA
};
void *spe_ps_area_get(spe_context_ptr_t spe, enum ps_area area);

/* ---- The machine: always one Cell with eight SPEs ---- */

#define SPE_COUNT_PHYSICAL_CPU_NODES 1
#define SPE_COUNT_PHYSICAL_SPES 2
#define SPE_COUNT_USABLE_SPES 3
#define SPE_CPU_TYPE 4
#define SPE_CPU_IS_CELLBE 1
#define SPE_CPU_IS_CELLEDP 2

int spe_cpu_info_get(int what, int node);

YOKE_END_DECLARATIONS

#endif
