/* What both sides of the offload API share. */
#ifndef YOKE_OFFLOAD_TYPES_H
#define YOKE_OFFLOAD_TYPES_H

#include <yoke/types.h>

#define YOKE_STORE_BYTES 0x40000u
#define YOKE_STORE_ADDRESS 0x40000u /* where a native core has its local store */
#define YOKE_CONTEXT_ARGUMENTS 3
#define YOKE_CONTEXT_SIGNALS 2u
#define YOKE_ATOMIC_LINE_BYTES 128u
#define YOKE_HOST_TAGS 32u
#define YOKE_OFFLOAD_REGION_BYTES (1u << 30)

/* Queues of 32-bit words, named as the core sees them. */
typedef enum yoke_mailbox {
    YOKE_MAILBOX_IN,
    YOKE_MAILBOX_OUT,
    YOKE_MAILBOX_INTERRUPT, /* a second one to the host */
    YOKE_MAILBOXES
} yoke_mailbox;
#define YOKE_MAILBOX_DEPTH(mailbox) ((mailbox) == YOKE_MAILBOX_IN ? 4u : 1u)

/* What the side that asks can do without waiting: take a word, or put one. */
typedef enum yoke_ready {
    YOKE_READY_IN = 1 << YOKE_MAILBOX_IN,
    YOKE_READY_OUT = 1 << YOKE_MAILBOX_OUT,
    YOKE_READY_INTERRUPT = 1 << YOKE_MAILBOX_INTERRUPT,
    YOKE_READY_SIGNAL_0 = 8,
    YOKE_READY_SIGNAL_1 = 16,
    YOKE_READY_STOPPED = 32, /* for the host: the core has stopped since it was last loaded, run or resumed */
} yoke_ready;

typedef enum yoke_fault {
    YOKE_FAULT_ACCESS = 1, /* a bad load, store or jump of the core's own, or a stack overflow */
    YOKE_FAULT_INSTRUCTION,
    YOKE_FAULT_ARITHMETIC,
    YOKE_FAULT_HALT, /* abort(), a failed assertion or a trap */
    YOKE_FAULT_LOST, /* something else ended the core's process */
    /* Only yoke_host_fault() raises the rest, for interfaces whose calls cannot return an error. */
    YOKE_FAULT_CHANNEL,
    YOKE_FAULT_DMA_ALIGNMENT,
    YOKE_FAULT_DMA_COMMAND,
    YOKE_FAULT_DMA_ADDRESS,
    YOKE_FAULTS
} yoke_fault;

#endif
