/* Usage: yoke-bench-bios SCENARIO CONTENDER PEER
 * Side 1 of the SysLink rows, as a BIOS task. It needs a program of its own, because the scheduler takes over
 * a process. It reads a count of operations from standard input, does them, and writes a byte. */
#include <xdc/std.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ti/sysbios/BIOS.h>
#include <ti/sysbios/knl/Semaphore.h>
#include <ti/sysbios/knl/Task.h>
#include <unistd.h>
#include <yoke/core.h>

#include "../syslink.h"
#include "../syslink_streams.h"

static UInt16 host;
static bool answers, answers_in_callback;
static Semaphore_Handle heard;
static UInt32 last_payload;

void bench_fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    _exit(EXIT_FAILURE);
}

static void answer_event(UInt32 payload)
{
    syslink_check(Notify_sendEvent(host, 0, SYSLINK_EVENT, payload, TRUE), "send an event");
}

/* A payload is the number of events still to come. */
static Void on_event(UInt16 sender, UInt16 line, UInt32 id, UArg argument, UInt32 payload)
{
    (void)sender, (void)line, (void)id, (void)argument;
    last_payload = payload;
    if (answers_in_callback)
        answer_event(payload);
    if (answers || payload == 0)
        Semaphore_post(heard);
}

static void serve_events(uint64_t count)
{
    for (count = answers ? count : 1; count; count--) {
        Semaphore_pend(heard, (UInt)BIOS_WAIT_FOREVER);
        if (answers)
            answer_event(last_payload);
    }
}

static void serve_messages(uint64_t first, uint64_t count)
{
    for (uint64_t sequence = first; sequence < first + count; sequence++) {
        syslink_receive(BENCH_SMALL, sequence);
        if (answers)
            syslink_send(BENCH_SMALL, sequence);
    }
}

static void pend(void)
{
    Semaphore_pend(heard, (UInt)BIOS_WAIT_FOREVER);
}

static void post(void)
{
    Semaphore_post(heard);
}

static Void serve(UArg uses_events, UArg arguments)
{
    char **argv = (char **)arguments;
    bool uses_streams = strstr(argv[1], "ringio") || strstr(argv[1], "frameq");
    HeapBufMP_Handle heap;
    if (uses_streams) {
        streams_open(1, argv[1], argv[2], (struct streams_semaphore){pend, post});
    } else if (uses_events) {
        syslink_check(Notify_registerEventSingle(host, 0, SYSLINK_EVENT, on_event, 0), "register");
    } else {
        while (HeapBufMP_open(SYSLINK_HEAP, &heap) == HeapBufMP_E_NOTFOUND)
            continue;
        syslink_open_queues(heap, host);
    }
    uint64_t done = 0, count;
    for (; write(STDOUT_FILENO, "", 1) == 1 && read(STDIN_FILENO, &count, sizeof count) == sizeof count;
         done += count) {
        if (uses_streams)
            streams_run(done, count, NULL);
        else if (uses_events)
            serve_events(count);
        else
            serve_messages(done, count);
    }
    yoke_detach();
    _exit(EXIT_SUCCESS);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    host = MultiProc_getId(argv[3]);
    answers_in_callback = strstr(argv[2], "callback");
    answers = strstr(argv[1], "trip") && !answers_in_callback;
    heard = Semaphore_create(0, NULL, NULL);
    Task_Params params;
    Task_Params_init(&params);
    params.arg0 = strstr(argv[1], "notify") != NULL;
    params.arg1 = (UArg)argv;
    Task_create(serve, &params, NULL);
    BIOS_start();
    return 0;
}
