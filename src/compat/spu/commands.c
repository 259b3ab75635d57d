/* The MFC's commands. Each is checked and handed to Yoke's DMA at once, unless it has to follow a list that
 * has stalled; only such lists, and what waits for them, stay in the queue. */
#include "compat/spu/dma_rules.h"
#include "compat/spu/spu.h"

enum {
    QUEUE_DEPTH = 16,
    ORDERING = MFC_BARRIER_ENABLE | MFC_FENCE_ENABLE
};

struct command {
    uint64_t address;
    uintptr_t local;
    const volatile mfc_list_element_t *list;
    uint32_t size;     /* of a list: what is left of it */
    uint8_t operation; /* without its ORDERING bits */
    uint8_t ordering;
    uint8_t tag;
    bool stalled;
};

static struct command queue[QUEUE_DEPTH];
static unsigned queued;
static bool reserved;

static void check_access(int result, uint64_t address)
{
    if (result < 0)
        yoke_host_fault(YOKE_FAULT_DMA_ADDRESS, address);
}

static void transfer(const struct command *command, uint64_t address, uint32_t size)
{
    if (!dma_is_aligned(command->local, address, size))
        yoke_host_fault(YOKE_FAULT_DMA_ALIGNMENT, address);
    if (size == 0)
        return;
    void *local = (void *)command->local;
    if (!local) /* or the host's address would get the blame */
        yoke_host_fault(YOKE_FAULT_ACCESS, 0);
    bool gets = (command->operation & ~MFC_LIST_ENABLE) == MFC_GET_CMD;
    check_access(gets ? yoke_host_get(local, address, size, command->tag)
                      : yoke_host_put(local, address, size, command->tag),
                 address);
}

/* Goes to the list's end or its next stall. */
static void transfer_list(struct command *command)
{
    if (((uintptr_t)command->list | command->size) % sizeof *command->list ||
        command->size > MFC_MAX_DMA_LIST_SIZE)
        yoke_host_fault(YOKE_FAULT_DMA_ALIGNMENT, command->address);
    while (command->size && !command->stalled) {
        mfc_list_element_t element = *command->list++;
        command->size -= MFC_MIN_DMA_LIST_SIZE;
        uint64_t address = mfc_hl2ea(mfc_ea2h(command->address), element.eal);
        /* A small element takes the same place in its quadword as it has in the host's memory. */
        if (element.size && element.size < DMA_QUADWORD)
            command->local =
                command->local / DMA_QUADWORD * DMA_QUADWORD + (uintptr_t)(address % DMA_QUADWORD);
        transfer(command, address, element.size);
        command->local = (command->local + element.size + DMA_QUADWORD - 1) / DMA_QUADWORD * DMA_QUADWORD;
        command->stalled = element.notify;
    }
    if (command->stalled)
        yoke_spu_report_stall(command->tag);
}

static void transfer_line(const struct command *command)
{
    void *local = (void *)command->local;
    uint64_t address = command->address;
    if ((command->local | address) % YOKE_ATOMIC_LINE_BYTES)
        yoke_host_fault(YOKE_FAULT_DMA_ALIGNMENT, address);
    if (command->operation == MFC_GETLLAR_CMD) {
        check_access(yoke_host_reserve_line(local, address), address);
        reserved = true;
        yoke_spu_report_atomic(MFC_GETLLAR_STATUS);
    } else if (command->operation == MFC_PUTLLC_CMD) {
        int stored = yoke_host_store_line_if_reserved(local, address);
        check_access(stored, address);
        reserved = false;
        yoke_spu_report_atomic(stored ? 0 : MFC_PUTLLC_STATUS);
    } else {
        check_access(yoke_host_store_line(local, address), address);
        if (command->operation == MFC_PUTLLUC_CMD)
            yoke_spu_report_atomic(MFC_PUTLLUC_STATUS);
    }
}

static void execute(struct command *command)
{
    command->ordering = 0;
    switch (command->operation) {
    case MFC_SNDSIG_CMD:
    case MFC_PUT_CMD:
    case MFC_GET_CMD:
        transfer(command, command->address, command->size);
        break;
    case MFC_PUTL_CMD:
    case MFC_GETL_CMD:
        transfer_list(command);
        break;
    case MFC_PUTQLLUC_CMD:
        transfer_line(command);
        break;
    case MFC_BARRIER_CMD:
    case MFC_EIEIO_CMD:
    case MFC_SYNC_CMD:
        spu_dsync();
        break;
    default:
        yoke_host_fault(YOKE_FAULT_DMA_COMMAND, command->address);
    }
}

static bool must_follow(const struct command *command, const struct command *earlier)
{
    if (command->operation == MFC_BARRIER_CMD || earlier->operation == MFC_BARRIER_CMD)
        return true;
    return command->tag == earlier->tag && (command->ordering || earlier->ordering & MFC_BARRIER_ENABLE);
}

/* Executes what may go ahead, and closes the gaps. */
static void advance(void)
{
    unsigned kept = 0;
    for (unsigned index = 0; index < queued; index++) {
        struct command *command = &queue[index];
        bool held = command->stalled;
        for (unsigned earlier = 0; earlier < kept; earlier++)
            held |= must_follow(command, &queue[earlier]);
        if (!held)
            execute(command);
        if (held || command->stalled)
            queue[kept++] = *command;
    }
    queued = kept;
    yoke_spu_report_progress();
}

void yoke_spu_command(volatile void *local, uint64_t address, const volatile void *list, unsigned int size,
                      unsigned int tag, unsigned int word)
{
    struct command command = {.address = address,
                              .local = (uintptr_t)local,
                              .list = list,
                              .size = size,
                              .operation = (uint8_t)(word & ~(unsigned)ORDERING),
                              .ordering = word & ORDERING,
                              .tag = (uint8_t)tag};
    if (word & 0xFF00)
        yoke_host_fault(YOKE_FAULT_DMA_COMMAND, address);
    switch (word & 0xFF) {
    case MFC_GETLLAR_CMD:
    case MFC_PUTLLC_CMD:
    case MFC_PUTLLUC_CMD:
        transfer_line(&command);
        return;
    case MFC_PUTQLLUC_CMD:
        command.ordering = MFC_FENCE_ENABLE;
        break;
    case MFC_EIEIO_CMD:
    case MFC_SYNC_CMD:
        command.ordering = MFC_BARRIER_ENABLE;
        break;
    }
    if (tag >= YOKE_HOST_TAGS)
        yoke_host_fault(YOKE_FAULT_DMA_COMMAND, address);
    if (queued == QUEUE_DEPTH)
        spu_channel_fault();
    queue[queued++] = command;
    advance();
}

void spu_mfcdma64(volatile void *local, unsigned int high, unsigned int low, unsigned int size,
                  unsigned int tag, unsigned int command)
{
    yoke_spu_command(local, mfc_hl2ea(high, low), (void *)(uintptr_t)low, size, tag, command);
}

void yoke_spu_resume_lists(unsigned tag)
{
    bool was_full = queued == QUEUE_DEPTH;
    for (unsigned index = 0; index < queued; index++) {
        if (queue[index].tag == tag)
            queue[index].stalled = false;
    }
    advance();
    if (was_full && queued < QUEUE_DEPTH)
        yoke_spu_raise(MFC_COMMAND_QUEUE_AVAILABLE_EVENT);
}

unsigned yoke_spu_free_slots(void)
{
    return QUEUE_DEPTH - queued;
}

uint32_t yoke_spu_busy_tags(void)
{
    uint32_t tags = 0;
    for (unsigned index = 0; index < queued; index++)
        tags |= 1u << queue[index].tag;
    return tags;
}

bool yoke_spu_has_reservation(void)
{
    return reserved;
}

bool yoke_spu_lost_reservation(void)
{
    if (!reserved || yoke_host_line_is_reserved() == 1)
        return false;
    reserved = false;
    return true;
}
