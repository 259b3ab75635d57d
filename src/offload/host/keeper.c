/* A thread for each core's process, which starts it and waits for its end. Linux kills the process when that
 * thread ends, so it cannot be one of the program's. */
#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "offload/host/internal.h"

static const char *const fault_texts[YOKE_FAULTS] = {
    [YOKE_FAULT_ACCESS] = "made a bad access or overflowed its stack",
    [YOKE_FAULT_INSTRUCTION] = "ran an illegal instruction",
    [YOKE_FAULT_ARITHMETIC] = "divided by zero or overflowed",
    [YOKE_FAULT_HALT] = "aborted",
    [YOKE_FAULT_LOST] = "was ended from outside",
    [YOKE_FAULT_CHANNEL] = "used a bad channel, or waited for what cannot come",
    [YOKE_FAULT_DMA_ALIGNMENT] = "asked for DMA with a bad size or alignment",
    [YOKE_FAULT_DMA_COMMAND] = "asked for DMA with a bad command or tag",
    [YOKE_FAULT_DMA_ADDRESS] = "asked for DMA at a bad address",
};

static int launch_native(yoke_context *context, struct problem *problem)
{
    const int keep[] = {context->memory, yoke_offload_region()->file, context->descriptor};
    char path[32], argument[64];
    snprintf(path, sizeof path, "/proc/self/fd/%d", context->program.file);
    snprintf(argument, sizeof argument, OFFLOAD_ARGUMENT "%d,%d,%d", keep[0], keep[1], keep[2]);
    const struct child_plan plan = {.program = path,
                                    .arguments = (char *[]){"yoke-context", argument, NULL},
                                    .output = -1,
                                    .keep = keep,
                                    .keep_count = sizeof keep / sizeof *keep,
                                    .cpu = -1};
    return child_start(&context->child, &plan, problem);
}

/* Returns once the process has ended. Until then it passes firmware's rings on. */
static void watch(yoke_context *context)
{
    struct pollfd watched[] = {{context->child.descriptor, POLLIN, 0}, {context->serial_port, POLLIN, 0}};
    while (poll(watched, 2, -1) <= 0 || !watched[0].revents) {
        char rings[256];
        uint64_t detail;
        if (!watched[1].revents)
            continue;
        if (recv(watched[1].fd, rings, sizeof rings, MSG_DONTWAIT) == 0)
            watched[1].fd = -1;
        yoke_mail_tell_host(context);
        yoke_bell_ring(&context->wire->server_bell, BELL_RINGER_FENCES);
        if (yoke_firmware_ending(context, &detail))
            child_signal(&context->child, SIGKILL);
    }
}

static yoke_stop explain(const yoke_context *context, const siginfo_t *end)
{
    uint32_t ending = offload_load(&context->wire->ending);
    uint64_t detail = context->wire->ending_detail;
    if (!ending && context->program.target != TARGET_NATIVE) {
        ending = yoke_firmware_ending(context, &detail);
    } else if (!ending && end->si_code == CLD_EXITED) {
        ending = OFFLOAD_EXITED;
        detail = (uint64_t)end->si_status;
    }
    if (!ending && context->killed)
        return (yoke_stop){.reason = YOKE_STOP_KILLED, .text = "was killed"};

    yoke_stop stop = {.reason = YOKE_STOP_EXIT, .code = (uint8_t)detail};
    if (ending == OFFLOAD_EXITED) {
        snprintf(stop.text, sizeof stop.text, "exited with status %d", stop.code);
        return stop;
    }
    bool known = ending && ending < YOKE_FAULTS;
    stop = (yoke_stop){YOKE_STOP_FAULT, known ? (int)ending : YOKE_FAULT_LOST, known ? detail : 0, ""};
    if (stop.value)
        snprintf(stop.text, sizeof stop.text, "%s (0x%" PRIx64 ")", fault_texts[stop.code], stop.value);
    else
        snprintf(stop.text, sizeof stop.text, "%s", fault_texts[stop.code]);
    return stop;
}

static void close_once(int *descriptor)
{
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

static void *keep(void *argument)
{
    yoke_context *context = argument;
    pthread_mutex_lock(&context->lock);
    context->killed = context->called_off;
    int result = context->killed ? YOKE_ERROR_STATE
                 : context->program.target == TARGET_NATIVE
                     ? launch_native(context, context->keeper_problem)
                     : yoke_firmware_launch(context, context->keeper_problem);
    struct offload_card *card = offload_card_in(context->shared);
    card->target = context->program.target;
    card->process = context->child.process;
    card->starts++;
    pthread_mutex_unlock(&context->lock);
    if (result == 0)
        watch(context);

    pthread_mutex_lock(&context->lock);
    siginfo_t end = {0};
    if (context->child.process) {
        struct problem ignored;
        waitid(P_PIDFD, (id_t)context->child.descriptor, &end, WEXITED | WNOWAIT | WNOHANG);
        child_reap(&context->child, &ignored);
    }
    context->ending = explain(context, &end);
    card->ending = context->ending.reason;
    card->process = 0;
    close_once(&context->serial_port);
    close_once(&context->gdb.socket);
    pthread_mutex_unlock(&context->lock);

    offload_publish(&context->gone, true);
    yoke_mail_tell_host(context);
    yoke_bell_ring(&context->wire->server_bell, BELL_RINGER_FENCES);
    return NULL;
}

static void prepare_wire(yoke_context *context)
{
    struct offload_wire *wire = context->wire;
    wire->flags =
        (context->flags & YOKE_CONTEXT_FILES ? OFFLOAD_MAY_OPEN_FILES : 0) |
        (context->flags & YOKE_CONTEXT_HOST_DMA ? 0 : OFFLOAD_MAY_REACH_HOST) |
        (context->flags & YOKE_CONTEXT_KEEP_VARIABLES && context->store_filled ? OFFLOAD_KEEPS_VARIABLES : 0);
    wire->region_address = (uintptr_t)yoke_offload_region()->memory;
    wire->toe_address = context->program.toe_address;
    wire->toe_size = context->program.toe_size;
    if (wire->toe_size)
        memcpy(wire->buffer, context->program.toe, wire->toe_size);
    wire->called = wire->answered = context->serving = 0;
    wire->ending = 0;
    wire->core_bell.sleepers = 0;
}

int yoke_keeper_start(yoke_context *context)
{
    prepare_wire(context);
    offload_publish(&context->gone, false);
    context->keeper_problem = &yoke_offload_last_problem;
    context->keeper_problem->text[0] = '\0';
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    errno = pthread_create(&context->keeper, NULL, keep, context);
    context->has_keeper = errno == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return context->has_keeper ? 0 : yoke_offload_cannot("start a thread for a core");
}

void yoke_keeper_end(yoke_context *context)
{
    if (!context->has_keeper)
        return;
    pthread_mutex_lock(&context->lock);
    child_signal(&context->child, SIGKILL);
    pthread_mutex_unlock(&context->lock);
    pthread_join(context->keeper, NULL);
    context->has_keeper = false;
}
