/* The iDMA library: one engine, which runs descriptors in order, either from a ring or from queued tasks.
 *
 * One end of each transfer must be in DTCM. The engine does no cache upkeep. A call's own mistake is its
 * negative result; a descriptor that the engine cannot run stops it until the next idma_init(). Callbacks and
 * handlers run as interrupts. Every call but idma_sleep() and idma_hw_wait_all() returns at once. */
#ifndef YOKE_AMEBA_XTENSA_IDMA_H
#define YOKE_AMEBA_XTENSA_IDMA_H

#include <xtensa/hal.h>

YOKE_BEGIN_DECLARATIONS

typedef enum {
    IDMA_ERR_NO_BUF = -40,   /* no ring is set up, or the buffer is NULL */
    IDMA_ERR_BAD_DESC = -20, /* a bad type or count; 2D in a 1D buffer; copies mixed with adds */
    IDMA_ERR_BAD_CHAN,       /* there is only channel 0 */
    IDMA_ERR_NOT_INIT,       /* idma_init() has to come first */
    IDMA_ERR_TASK_NOT_INIT,  /* the buffer is neither a task nor a ring */
    IDMA_ERR_BAD_TASK,       /* the task lacks descriptors */
    IDMA_ERR_BUSY,           /* the buffer or the engine still has descriptors outstanding */
    IDMA_ERR_IN_SPEC_MODE,   /* a call for tasks while there is a ring */
    IDMA_ERR_NOT_SPEC_MODE,  /* a call for the ring while tasks are queued */
    IDMA_ERR_TASK_EMPTY,     /* a descriptor that was never added */
    IDMA_ERR_TASK_OUTSTAND_NEG,
    IDMA_ERR_TASK_IN_ERROR,   /* a task has stopped the engine */
    IDMA_ERR_BUFFER_IN_ERROR, /* the ring has stopped the engine */
    IDMA_ERR_NO_NEXT_TASK,
    IDMA_ERR_BUF_OVFL, /* more descriptors than the buffer holds */
    IDMA_ERR_HW_ERROR, /* the engine has stopped; see idma_error_details() */
    IDMA_ERR_BAD_INIT, /* a setting is out of range */
    IDMA_OK = 0,
    IDMA_CANT_SLEEP = 1
} idma_status_t;

typedef enum {
    IDMA_1D_DESC = 1,
    IDMA_2D_DESC = 2,
    IDMA_64B_DESC = 4
} idma_type_t;

typedef enum {
    MAX_BLOCK_2,
    MAX_BLOCK_4,
    MAX_BLOCK_8,
    MAX_BLOCK_16
} idma_max_block_t;

typedef enum {
    TICK_CYCLES_1,
    TICK_CYCLES_2,
    TICK_CYCLES_4,
    TICK_CYCLES_8,
    TICK_CYCLES_16,
    TICK_CYCLES_32,
    TICK_CYCLES_64,
    TICK_CYCLES_128
} idma_ticks_cyc_t;

typedef enum {
    IDMA_STATE_IDLE,    /* nothing was scheduled since idma_init() */
    IDMA_STATE_STANDBY, /* never given here */
    IDMA_STATE_BUSY,
    IDMA_STATE_DONE,
    IDMA_STATE_HALT, /* paused */
    IDMA_STATE_ERROR
} idma_state_t;

typedef enum {
    IDMA_TASK_ABORTED = -3,
    IDMA_TASK_ERROR = -2,
    IDMA_TASK_NOINIT = -1,
    IDMA_TASK_DONE = 0,
    IDMA_TASK_EMPTY = 0
} task_status_t;

typedef enum {
    IDMA_NO_ERR = 0,
    IDMA_ERR_DESC_PRIVILEGE = 1 << 0,
    IDMA_ERR_DESC_NULL_ADDR = 1 << 1,
    IDMA_ERR_DESC_BAD_PARAMS = 1 << 2,
    IDMA_ERR_DESC_UNSUP_DIR = 1 << 3,
    IDMA_ERR_DESC_UNKNW = 1 << 4,
    IDMA_ERR_DESC_OVFL = 1 << 5,
    IDMA_ERR_TRIG_OVFL = 1 << 6,
    IDMA_ERR_REG_TIMEOUT = 1 << 7,
    IDMA_ERR_WRITE_DATA = 1 << 8,
    IDMA_ERR_WRITE_ADDR = 1 << 9,
    IDMA_ERR_READ_DATA = 1 << 10,
    IDMA_ERR_READ_ADDR = 1 << 11,
    IDMA_ERR_FETCH_DATA = 1 << 12,
    IDMA_ERR_FETCH_ADDR = 1 << 13
} idma_hw_error_t;

/* On a 64-bit PC, the addresses' lower halves. */
typedef struct {
    uint32_t err_type;
    uint32_t currDesc;
    uint32_t srcAddr;
    uint32_t dstAddr;
} idma_error_details_t;

typedef void (*idma_callback_fn)(void *data);
typedef void (*idma_err_callback_fn)(const idma_error_details_t *details);
typedef void (*os_handler)(void *channel);

#define IDMA_OCD_HALT_ON 1u
#define IDMA_CHANNEL_0 0

/* A descriptor's flags. Only the first has an effect, and TRIG_WAIT is an error: nothing could trigger it. */
#define DESC_NOTIFY_W_INT 0x80000000u
#define DESC_IDMA_TRIG_OUT 0x40000000u
#define DESC_IDMA_TRIG_WAIT 0x20000000u
#define DESC_IDMA_PRIOR_H 0x8000u
#define DESC_IDMA_PRIOR_L 0u
#define DESC_IDMA_NOPRIV_DST 0x800u
#define DESC_IDMA_NOPRIV_SRC 0x200u

#ifdef IDMA_USE_DRAM1
#define IDMA_DRAM __attribute__((section(".dram1.data")))
#else
#define IDMA_DRAM __attribute__((section(".dram0.data")))
#endif
#define ALIGNDCACHE __attribute__((aligned(XCHAL_DCACHE_LINESIZE)))
#define IDMA_SIZE(size) (((size) + XCHAL_DCACHE_LINESIZE - 1) / XCHAL_DCACHE_LINESIZE * XCHAL_DCACHE_LINESIZE)

/* A buffer is IDMA_BUFFER_SIZE() bytes at any address. Its content is the library's. */
typedef char idma_buffer_t;
#define YOKE_IDMA_HEADER_BYTES (32 + 4 * sizeof(void *))
#define YOKE_IDMA_DESCRIPTOR_BYTES (16 + 14 * sizeof(void *))
#define IDMA_BUFFER_SIZE(count, type) (YOKE_IDMA_HEADER_BYTES + (size_t)(count)*YOKE_IDMA_DESCRIPTOR_BYTES)
#define IDMA_BUFFER_DEFINE(name, count, type) IDMA_DRAM idma_buffer_t name[IDMA_BUFFER_SIZE(count, type)]

/* Drops whatever is outstanding, and the ring. The settings are checked, and have no effect. */
idma_status_t idma_init(uint32_t flags, idma_max_block_t max_block, uint32_t pif_requests,
                        idma_ticks_cyc_t ticks, uint32_t timeout_ticks, idma_err_callback_fn on_error);

/* Handlers, or NULL, for the interrupts of DESC_NOTIFY_W_INT and of errors. They run after the callbacks. */
int32_t idma_register_interrupts(int32_t channel, os_handler done, os_handler error);

/* Appends to a task or a ring, without starting anything. A pitch is from one row's start to the next's. */
idma_status_t idma_add_desc(idma_buffer_t *buffer, void *to, const void *from, size_t size, uint32_t flags);
idma_status_t idma_add_2d_desc(idma_buffer_t *buffer, void *to, const void *from, size_t row_size,
                               uint32_t flags, uint32_t rows, uint32_t from_pitch, uint32_t to_pitch);

/* The ring. `callback` runs for each descriptor that has DESC_NOTIFY_W_INT. */
idma_status_t idma_init_loop(idma_buffer_t *buffer, idma_type_t type, int32_t count, void *data,
                             idma_callback_fn callback);

/* These start descriptors, and give the running index of the last, which counts from 1 in 31 bits. Use either
 * the copies, or idma_add_desc() and scheduling. */
int32_t idma_copy_desc(void *to, const void *from, size_t size, uint32_t flags);
int32_t idma_copy_2d_desc(void *to, const void *from, size_t row_size, uint32_t flags, uint32_t rows,
                          uint32_t from_pitch, uint32_t to_pitch);
int32_t idma_schedule_desc(uint32_t count);
int32_t idma_schedule_desc_fast(uint32_t count);

/* Edit the descriptor that will be scheduled next. */
idma_status_t idma_update_desc_dst(void *to);
idma_status_t idma_update_desc_src(const void *from);
idma_status_t idma_update_desc_size(uint32_t size);

/* The number of descriptors outstanding, or an error. */
int32_t idma_buffer_status(void);

/* 1 or 0; -1 after an error or without a ring. */
int32_t idma_desc_done(int32_t index);

idma_hw_error_t idma_buffer_check_errors(void);
idma_error_details_t *idma_buffer_error_details(void);

/* Tasks. One needs exactly `count` descriptors, and can be scheduled again once it has ended. `callback` runs
 * when it has ended well. */
idma_status_t idma_init_task(idma_buffer_t *task, idma_type_t type, int32_t count, idma_callback_fn callback,
                             void *data);
idma_status_t idma_schedule_task(idma_buffer_t *task);
idma_status_t idma_copy_task(idma_buffer_t *task, void *to, const void *from, size_t size, uint32_t flags,
                             void *data, idma_callback_fn callback);
idma_status_t idma_copy_2d_task(idma_buffer_t *task, void *to, const void *from, size_t row_size,
                                uint32_t flags, uint32_t rows, uint32_t from_pitch, uint32_t to_pitch,
                                void *data, idma_callback_fn callback);

/* The number of descriptors outstanding, or a task_status_t. It changes, and callbacks run, only in
 * idma_process_tasks() and in the interrupts of DESC_NOTIFY_W_INT and of errors. */
int32_t idma_task_status(idma_buffer_t *task);
idma_status_t idma_process_tasks(void);

/* Aborts the queued tasks, and clears an error. */
idma_status_t idma_abort_tasks(void);

/* Lets other tasks run until the next interrupt of the engine, or until it has nothing left to do. Gives
 * IDMA_CANT_SLEEP if that is so already. */
idma_status_t idma_sleep(void);

/* Drops whatever is outstanding. Only idma_init() makes the engine work again. */
idma_status_t idma_stop(void);

/* During a pause no further descriptor begins. */
void idma_pause(void);
void idma_resume(void);

/* Returns when nothing is outstanding, or after an error. */
void idma_hw_wait_all(void);

uint32_t idma_hw_num_outstanding(void);
idma_state_t idma_get_state(void);
idma_error_details_t *idma_error_details(void);

#ifdef IDMA_USE_MULTICHANNEL
/* For the calls that cannot return IDMA_ERR_BAD_CHAN: ends the program unless the channel is 0. */
void yoke_idma_require_channel(const char *call, int32_t channel);

#define YOKE_IDMA_ON(channel, call) ((channel) == 0 ? call : IDMA_ERR_BAD_CHAN)
#define YOKE_IDMA_ONLY_ON(channel, name) (yoke_idma_require_channel(#name, channel), (name)())

#define idma_init(channel, ...) YOKE_IDMA_ON(channel, idma_init(__VA_ARGS__))
#define idma_init_loop(channel, ...) YOKE_IDMA_ON(channel, idma_init_loop(__VA_ARGS__))
#define idma_copy_desc(channel, ...) YOKE_IDMA_ON(channel, idma_copy_desc(__VA_ARGS__))
#define idma_copy_2d_desc(channel, ...) YOKE_IDMA_ON(channel, idma_copy_2d_desc(__VA_ARGS__))
#define idma_schedule_desc(channel, count) YOKE_IDMA_ON(channel, idma_schedule_desc(count))
#define idma_schedule_desc_fast(channel, count) YOKE_IDMA_ON(channel, idma_schedule_desc_fast(count))
#define idma_update_desc_dst(channel, to) YOKE_IDMA_ON(channel, idma_update_desc_dst(to))
#define idma_update_desc_src(channel, from) YOKE_IDMA_ON(channel, idma_update_desc_src(from))
#define idma_update_desc_size(channel, size) YOKE_IDMA_ON(channel, idma_update_desc_size(size))
#define idma_buffer_status(channel) YOKE_IDMA_ON(channel, idma_buffer_status())
#define idma_desc_done(channel, index) ((channel) == 0 ? idma_desc_done(index) : -1)
#define idma_init_task(channel, ...) YOKE_IDMA_ON(channel, idma_init_task(__VA_ARGS__))
#define idma_copy_task(channel, ...) YOKE_IDMA_ON(channel, idma_copy_task(__VA_ARGS__))
#define idma_copy_2d_task(channel, ...) YOKE_IDMA_ON(channel, idma_copy_2d_task(__VA_ARGS__))
#define idma_process_tasks(channel) YOKE_IDMA_ON(channel, idma_process_tasks())
#define idma_abort_tasks(channel) YOKE_IDMA_ON(channel, idma_abort_tasks())
#define idma_sleep(channel) YOKE_IDMA_ON(channel, idma_sleep())
#define idma_stop(channel) YOKE_IDMA_ON(channel, idma_stop())
#define idma_pause(channel) YOKE_IDMA_ONLY_ON(channel, idma_pause)
#define idma_resume(channel) YOKE_IDMA_ONLY_ON(channel, idma_resume)
#define idma_hw_wait_all(channel) YOKE_IDMA_ONLY_ON(channel, idma_hw_wait_all)
#define idma_hw_num_outstanding(channel) YOKE_IDMA_ONLY_ON(channel, idma_hw_num_outstanding)
#define idma_get_state(channel) YOKE_IDMA_ONLY_ON(channel, idma_get_state)
#define idma_error_details(channel) YOKE_IDMA_ONLY_ON(channel, idma_error_details)
#define idma_buffer_check_errors(channel) YOKE_IDMA_ONLY_ON(channel, idma_buffer_check_errors)
#define idma_buffer_error_details(channel) YOKE_IDMA_ONLY_ON(channel, idma_buffer_error_details)
#endif

YOKE_END_DECLARATIONS

#endif
