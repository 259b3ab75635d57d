#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <yoke/offload_core.h>

#include "jobs.h"

YOKE_HOST_SYMBOL(counter);

static volatile int runs, variable = 7;

static int echo(void)
{
    for (uint32_t word; yoke_host_receive(&word, YOKE_FOREVER) == 0;) {
        if (word == 0)
            return 0;
        yoke_host_send(word % 2 ? YOKE_MAILBOX_OUT : YOKE_MAILBOX_INTERRUPT, word + 1, YOKE_FOREVER);
    }
    return 1;
}

static int return_signals(void)
{
    uint32_t bits;
    for (unsigned index = 0; index < YOKE_CONTEXT_SIGNALS; index++)
        if (yoke_host_take_signal(index, &bits, YOKE_FOREVER) != 0 || yoke_host_signal(index, bits) != 0)
            return 1;
    return yoke_host_take_signal(0, &bits, yoke_after_ms(1)) != YOKE_ERROR_TIMEOUT;
}

static int invert(uint64_t address)
{
    static unsigned char bytes[DMA_BYTES];
    int result = yoke_host_get(bytes, address, sizeof bytes, 3);
    if (result < 0 || (result = yoke_host_finish(1u << 3, YOKE_FOREVER)) < 0)
        return -result;
    for (size_t index = 0; index < sizeof bytes; index++)
        bytes[index] ^= 0xFF;
    return -yoke_host_put(bytes, address, sizeof bytes, 31);
}

static int add(void)
{
    uint32_t line[YOKE_ATOMIC_LINE_BYTES / sizeof(uint32_t)];
    for (int added = 0; added < ADDITIONS;) {
        if (yoke_host_reserve_line(line, _EAR_counter.address) != 0)
            return 1;
        line[0]++;
        added += yoke_host_store_line_if_reserved(line, _EAR_counter.address);
    }
    /* Each store uses its reservation up. */
    return yoke_host_store_line_if_reserved(line, _EAR_counter.address);
}

static int append(uint64_t address)
{
    char path[PATH_BYTES];
    yoke_host_get(path, address, sizeof path, 0);
    FILE *file = fopen(path, "r+");
    if (!file)
        return errno;
    int first = fgetc(file);
    fseek(file, 0, SEEK_END);
    fprintf(file, "%c%d", first, 42);
    return fclose(file);
}

static int descend(int depth) /* NOLINT(misc-no-recursion) */
{
    volatile char frame[256];
    frame[0] = (char)depth;
    return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

int main(void)
{
    uint64_t argument = yoke_host_argument(1);
    switch ((enum job)yoke_host_argument(0)) {
    case JOB_COUNT:
        return ++runs + (int)argument;
    case JOB_STOP: {
        int reply = yoke_host_stop(5, (uintptr_t)&variable);
        yoke_host_stop(6, (uintptr_t)&reply);
        return reply + variable;
    }
    case JOB_ECHO:
        return echo();
    case JOB_SIGNALS:
        return return_signals();
    case JOB_INVERT:
        return invert(argument);
    case JOB_DMA_AFTER_ERRORS:
        if (invert(16) != -YOKE_ERROR_FOREIGN || yoke_host_get(NULL, argument, 1, 0) != YOKE_ERROR_ARGUMENT ||
            yoke_host_put(&argument, argument, 1, YOKE_HOST_TAGS) != YOKE_ERROR_ARGUMENT)
            return 1;
        return yoke_host_get(NULL, 0, 0, 0) || invert(argument);
    case JOB_ADD:
        return add();
    case JOB_FILE:
        return append(argument);
    case JOB_CRASH:
        return *(volatile int *)WILD_ADDRESS;
    case JOB_OVERFLOW:
        return descend(0);
    case JOB_ABORT:
        abort();
    case JOB_BAD_DMA:
        yoke_host_fault(YOKE_FAULT_DMA_ADDRESS, argument);
    case JOB_SPIN:
        yoke_host_send(YOKE_MAILBOX_OUT, 1, YOKE_FOREVER);
        for (;;)
            runs = 1;
    }
    return EXIT_FAILURE;
}
