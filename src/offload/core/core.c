/* A context's core, on any target. */
#include "offload/core/core.h"

#include <stdlib.h>
#include <string.h>

enum {
    LINUX_NAME_TOO_LONG = 36
};

struct offload_wire *yoke_host_wire;

bool yoke_host_present(void)
{
    return yoke_host_wire != NULL;
}

int yoke_host_is_answered(void *unused)
{
    (void)unused;
    return offload_load(&yoke_host_wire->answered) == yoke_host_wire->called ? 0 : YOKE_ERROR_TIMEOUT;
}

void yoke_host_ask(struct offload_call call)
{
    yoke_host_wire->call = call;
    offload_publish(&yoke_host_wire->called, yoke_host_wire->called + 1);
    yoke_host_announce_call();
}

int yoke_host_call(struct offload_call call)
{
    if (!yoke_host_wire)
        return YOKE_ERROR_NOT_ATTACHED;
    yoke_host_ask(call);
    yoke_host_await(yoke_host_is_answered, NULL, YOKE_FOREVER);
    return yoke_host_wire->result;
}

size_t yoke_host_image_bytes(const struct offload_wire *wire)
{
    bool keeps = wire && wire->flags & OFFLOAD_KEEPS_VARIABLES;
    return (size_t)((keeps ? yoke_store_variables : yoke_store_data_end) - yoke_store_start);
}

void yoke_host_run_main(void)
{
    exit(__real_main(yoke_host_argument(0), yoke_host_argument(1), yoke_host_argument(2)));
}

void yoke_host_join(struct offload_wire *wire)
{
    yoke_host_wire = wire;
    if (wire->toe_size)
        memcpy((void *)(uintptr_t)wire->toe_address, wire->buffer, wire->toe_size);
    yoke_host_call((struct offload_call){.operation = OFFLOAD_START});
}

uint64_t yoke_host_argument(unsigned index)
{
    return yoke_host_wire && index < YOKE_CONTEXT_ARGUMENTS ? yoke_host_wire->arguments[index] : 0;
}

int yoke_host_stop(int code, uint64_t value)
{
    return yoke_host_call(
        (struct offload_call){.operation = OFFLOAD_STOP, .index = (uint32_t)code, .value = value});
}

void yoke_host_record_ending(uint32_t ending, uint64_t detail)
{
    yoke_host_wire->ending_detail = detail;
    offload_publish(&yoke_host_wire->ending, ending);
}

void yoke_host_fault(yoke_fault fault, uint64_t address)
{
    if (!yoke_host_wire || fault < YOKE_FAULT_ACCESS || fault >= YOKE_FAULTS)
        abort();
    yoke_host_record_ending(fault, address);
    _Exit(EXIT_FAILURE);
}

struct move {
    yoke_mailbox mailbox;
    uint32_t *word;
};

static int try_move(void *argument)
{
    const struct move *move = argument;
    if (!offload_move(yoke_host_wire, &yoke_host_wire->core, move->mailbox, move->word))
        return YOKE_ERROR_TIMEOUT;
    yoke_host_announce_word();
    return 0;
}

static int move_word(struct move move, yoke_time deadline)
{
    return yoke_host_wire ? yoke_host_await(try_move, &move, deadline) : YOKE_ERROR_NOT_ATTACHED;
}

int yoke_host_receive(uint32_t *word, yoke_time deadline)
{
    return word ? move_word((struct move){YOKE_MAILBOX_IN, word}, deadline) : YOKE_ERROR_ARGUMENT;
}

int yoke_host_send(yoke_mailbox mailbox, uint32_t word, yoke_time deadline)
{
    if (mailbox != YOKE_MAILBOX_OUT && mailbox != YOKE_MAILBOX_INTERRUPT)
        return YOKE_ERROR_ARGUMENT;
    return move_word((struct move){mailbox, &word}, deadline);
}

int yoke_host_count(yoke_mailbox mailbox)
{
    if ((unsigned)mailbox >= YOKE_MAILBOXES)
        return YOKE_ERROR_ARGUMENT;
    return yoke_host_wire ? (int)offload_count(yoke_host_wire, mailbox) : YOKE_ERROR_NOT_ATTACHED;
}

static int is_ready(void *wanted)
{
    const struct offload_wire *wire = yoke_host_wire;
    uint32_t ready =
        (offload_ready(wire, &wire->core) | offload_load(&wire->host.signals)) & *(unsigned *)wanted;
    return ready ? (int)ready : YOKE_ERROR_TIMEOUT;
}

int yoke_host_wait(unsigned wanted, yoke_time deadline)
{
    return yoke_host_wire ? yoke_host_await(is_ready, &wanted, deadline) : YOKE_ERROR_NOT_ATTACHED;
}

int yoke_host_take_signal(unsigned index, uint32_t *bits, yoke_time deadline)
{
    if (index >= YOKE_CONTEXT_SIGNALS || !bits)
        return YOKE_ERROR_ARGUMENT;
    int result = yoke_host_wait((unsigned)YOKE_READY_SIGNAL_0 << index, deadline);
    if (result < 0)
        return result;
    result = yoke_host_call((struct offload_call){.operation = OFFLOAD_TAKE_SIGNAL, .index = index});
    *bits = (uint32_t)yoke_host_wire->value;
    return result;
}

int yoke_host_signal(unsigned index, uint32_t bits)
{
    return yoke_host_call((struct offload_call){.operation = OFFLOAD_SIGNAL, .index = index, .value = bits});
}

/* A call that takes `call.size` bytes to the host, or fetches them. */
static int call_with(struct offload_call call, void *local, bool to_host)
{
    if (!yoke_host_wire)
        return YOKE_ERROR_NOT_ATTACHED;
    if (!local)
        return YOKE_ERROR_ARGUMENT;
    if (to_host)
        memcpy(yoke_host_wire->buffer, local, call.size);
    int result = yoke_host_call(call);
    if (!to_host && result >= 0)
        memcpy(local, yoke_host_wire->buffer, call.operation == OFFLOAD_READ ? (size_t)result : call.size);
    return result;
}

static int move_line(enum offload_operation operation, const void *local, uint64_t address)
{
    struct offload_call call = {.operation = operation, .value = address, .size = YOKE_ATOMIC_LINE_BYTES};
    return call_with(call, (void *)local, operation != OFFLOAD_RESERVE);
}

int yoke_host_reserve_line(void *local, uint64_t address)
{
    return move_line(OFFLOAD_RESERVE, local, address);
}

int yoke_host_store_line_if_reserved(const void *local, uint64_t address)
{
    return move_line(OFFLOAD_STORE_IF, local, address);
}

int yoke_host_store_line(const void *local, uint64_t address)
{
    return move_line(OFFLOAD_STORE, local, address);
}

int yoke_host_line_is_reserved(void)
{
    return yoke_host_call((struct offload_call){.operation = OFFLOAD_IS_RESERVED});
}

int yoke_host_open(const char *path, const char *mode)
{
    size_t mode_size = strlen(mode) + 1, path_size = strlen(path) + 1;
    if (mode_size + path_size > OFFLOAD_BUFFER_BYTES)
        return -LINUX_NAME_TOO_LONG;
    memcpy(yoke_host_wire->buffer, mode, mode_size);
    memcpy(yoke_host_wire->buffer + mode_size, path, path_size);
    return yoke_host_call(
        (struct offload_call){.operation = OFFLOAD_OPEN, .size = (uint32_t)(mode_size + path_size)});
}

int yoke_host_read(uint32_t file, void *bytes, size_t size)
{
    return call_with(
        (struct offload_call){.operation = OFFLOAD_READ, .index = file, .size = offload_clip(size)}, bytes,
        false);
}

int yoke_host_write(uint32_t file, const void *bytes, size_t size)
{
    return call_with(
        (struct offload_call){.operation = OFFLOAD_WRITE, .index = file, .size = offload_clip(size)},
        (void *)bytes, true);
}

int64_t yoke_host_seek(uint32_t file, int64_t offset, int origin)
{
    int result = yoke_host_call((struct offload_call){
        .operation = OFFLOAD_SEEK, .index = file, .value = (uint64_t)offset, .size = (uint32_t)origin});
    return result < 0 ? result : (int64_t)yoke_host_wire->value;
}

int yoke_host_close(uint32_t file)
{
    return yoke_host_call((struct offload_call){.operation = OFFLOAD_CLOSE, .index = file});
}

/* Stays in the image's file and takes no memory. */
__asm__(".pushsection " OFFLOAD_VERSION_SECTION ",\"R\",%progbits\n.long 2\n.popsection");
_Static_assert(OFFLOAD_VERSION == 2, "the line above says it too");
