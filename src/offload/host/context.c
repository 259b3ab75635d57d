/* The life of a context: create, load, run, kill, destroy. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "offload/host/internal.h"
#include "port/linux/threads.h"

#define ALL_FLAGS                                                                                       \
    (YOKE_CONTEXT_OR_SIGNAL_0 | YOKE_CONTEXT_OR_SIGNAL_1 | YOKE_CONTEXT_FILES | YOKE_CONTEXT_HOST_DMA | \
     YOKE_CONTEXT_KEEP_VARIABLES)

_Thread_local struct problem yoke_offload_last_problem;

/* A table, so that a handle is checked without a lock. Places are used in turn, so a stale one stays bad. */
static yoke_context contexts[CONTEXTS_MAX];
static bool taken[CONTEXTS_MAX];
static unsigned turn;

const char *yoke_offload_problem(void)
{
    return yoke_offload_last_problem.text;
}

int yoke_offload_cannot(const char *what)
{
    int error = errno;
    problem_set(&yoke_offload_last_problem, 0, "cannot %s: %s", what, strerror(error));
    errno = error;
    return YOKE_ERROR_SYSTEM;
}

static int refuse(int error, const char *why)
{
    return problem_set(&yoke_offload_last_problem, error, "%s", why);
}

int yoke_offload_own_descriptor(int descriptor)
{
    if (descriptor < 0 || descriptor > STDERR_FILENO)
        return descriptor;
    int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    return moved;
}

bool yoke_context_is_live(const yoke_context *context)
{
    uintptr_t offset = (uintptr_t)context - (uintptr_t)contexts;
    return offset < sizeof contexts && offset % sizeof *context == 0 && offload_load(&context->live);
}

/* The cores stay their host's, and their keepers are not in a forked process. */
static void disown_contexts(void)
{
    for (size_t index = 0; index < CONTEXTS_MAX; index++)
        if (taken[index])
            contexts[index].live = false;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, disown_contexts);
}

static yoke_context *take_place(void)
{
    for (size_t tries = 0; tries < (size_t)2 * CONTEXTS_MAX; tries++) {
        unsigned index = __atomic_fetch_add(&turn, 1, __ATOMIC_RELAXED) % CONTEXTS_MAX;
        if (!__atomic_exchange_n(&taken[index], true, __ATOMIC_ACQUIRE))
            return &contexts[index];
    }
    return NULL;
}

static void free_place(yoke_context *context)
{
    yoke_memory_close(context);
    offload_publish(&taken[context - contexts], false);
}

int yoke_context_create(unsigned flags, yoke_gang *gang, yoke_context **context)
{
    if (!context || flags & ~(unsigned)ALL_FLAGS)
        return refuse(YOKE_ERROR_ARGUMENT, "unknown flags, or nowhere to put the context");
    if (!yoke_port_register_fences())
        return yoke_offload_cannot(
            "use membarrier(2), which needs Linux 4.16 and a seccomp filter that allows it");
    yoke_context *made = take_place();
    if (!made)
        return problem_set(&yoke_offload_last_problem, YOKE_ERROR_NO_MEMORY,
                           "a program can have %d contexts at a time", CONTEXTS_MAX);
    *made = (yoke_context){.flags = flags,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .released = PTHREAD_COND_INITIALIZER,
                           .serial_port = -1,
                           .gdb.socket = -1,
                           .program.file = -1};
    int result = yoke_memory_open(made);
    if (result == 0 && gang && yoke_gang_join(gang, made) < 0)
        result = refuse(YOKE_ERROR_BAD_HANDLE, "there is no such gang");
    if (result < 0) {
        free_place(made);
        return result;
    }
    /* Under Yama this lets our descendants, and nobody else, reach our memory. Without Yama it fails. */
    if (!(flags & YOKE_CONTEXT_HOST_DMA))
        prctl(PR_SET_PTRACER, getpid());
    offload_publish(&made->live, true);
    *context = made;
    return 0;
}

int yoke_context_claim(yoke_context *context)
{
    if (!yoke_context_is_live(context))
        return refuse(YOKE_ERROR_BAD_HANDLE, "there is no such context");
    pthread_mutex_lock(&context->lock);
    bool busy = context->claimed;
    if (!busy) {
        context->claimed = true;
        context->called_off = false;
    }
    pthread_mutex_unlock(&context->lock);
    return busy ? refuse(YOKE_ERROR_STATE, "the context is running") : 0;
}

void yoke_context_release(yoke_context *context)
{
    pthread_mutex_lock(&context->lock);
    context->claimed = false;
    pthread_cond_broadcast(&context->released);
    pthread_mutex_unlock(&context->lock);
}

static void kill_locked(yoke_context *context)
{
    context->killed = context->called_off = true;
    child_signal(&context->child, SIGKILL);
}

int yoke_context_kill(yoke_context *context)
{
    if (!yoke_context_is_live(context))
        return YOKE_ERROR_BAD_HANDLE;
    pthread_mutex_lock(&context->lock);
    kill_locked(context);
    pthread_mutex_unlock(&context->lock);
    return 0;
}

static void end_core(yoke_context *context)
{
    yoke_keeper_end(context);
    yoke_files_close(context);
    yoke_lines_forget(context);
}

int yoke_context_destroy(yoke_context *context)
{
    if (!yoke_context_is_live(context))
        return YOKE_ERROR_BAD_HANDLE;
    pthread_mutex_lock(&context->lock);
    kill_locked(context);
    while (context->claimed)
        pthread_cond_wait(&context->released, &context->lock);
    context->claimed = true;
    pthread_mutex_unlock(&context->lock);
    yoke_gang_leave(context);
    offload_publish(&context->live, false);
    end_core(context);
    yoke_program_drop(&context->program);
    free_place(context);
    return 0;
}

/* Starts a core afresh, and returns when it waits to be run. */
static int boot(yoke_context *context)
{
    end_core(context);
    context->state = CONTEXT_EMPTY;
    offload_publish(&context->stopped, false);
    int result = yoke_keeper_start(context);
    if (result < 0)
        return result;
    struct offload_call call;
    bool ready = yoke_calls_serve(context, &call) == OFFLOAD_START;
    context->store_filled |= ready;
    /* A kill is no failure of the load: the next run reports it. */
    if (ready || (offload_load(&context->gone) && context->ending.reason == YOKE_STOP_KILLED)) {
        context->state = CONTEXT_LOADED;
        return 0;
    }
    yoke_keeper_end(context);
    if (yoke_offload_last_problem.text[0])
        return YOKE_ERROR_SYSTEM;
    return problem_set(&yoke_offload_last_problem, YOKE_ERROR_IMAGE, "the core %s before it reached main()",
                       context->ending.text);
}

int yoke_context_load(yoke_context *context, const yoke_program *program)
{
    int result = yoke_context_claim(context);
    if (result < 0)
        return result;
    struct loaded_program copy;
    result = yoke_program_copy(program, &copy);
    if (result == 0) {
        yoke_keeper_end(context);
        yoke_program_drop(&context->program);
        context->program = copy;
        context->store_filled = false;
        yoke_memory_follow_target(context);
        result = boot(context);
    }
    yoke_context_release(context);
    return result;
}

int yoke_context_prepare(yoke_context *context, const uint64_t *arguments)
{
    if (context->state == CONTEXT_EMPTY)
        return refuse(YOKE_ERROR_STATE, "the context has no program; load one");
    int result = context->state == CONTEXT_LOADED ? 0 : boot(context);
    for (size_t index = 0; index < YOKE_CONTEXT_ARGUMENTS; index++)
        context->wire->arguments[index] = arguments ? arguments[index] : 0;
    return result;
}

void yoke_context_proceed(yoke_context *context, int reply, yoke_stop *stop)
{
    offload_publish(&context->stopped, false);
    struct offload_call call;
    uint32_t operation;
    do {
        yoke_calls_answer(context, reply);
        operation = yoke_calls_serve(context, &call);
    } while (operation == OFFLOAD_START); /* only a core that has gone astray asks again */

    if (operation == OFFLOAD_STOP) {
        context->state = CONTEXT_SIGNALLED;
        *stop = (yoke_stop){.reason = YOKE_STOP_SIGNAL, .code = (int)call.index, .value = call.value};
        snprintf(stop->text, sizeof stop->text, "stopped with code %d", stop->code);
    } else {
        context->state = CONTEXT_ENDED;
        *stop = context->ending;
        end_core(context);
    }
    offload_publish(&context->stopped, true);
    yoke_mail_tell_host(context);
}

int yoke_context_run(yoke_context *context, const uint64_t arguments[YOKE_CONTEXT_ARGUMENTS], yoke_stop *stop)
{
    int result = stop ? yoke_context_claim(context) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    result = yoke_context_prepare(context, arguments);
    if (result == 0)
        yoke_context_proceed(context, 0, stop);
    yoke_context_release(context);
    return result;
}

int yoke_context_resume(yoke_context *context, int reply, yoke_stop *stop)
{
    int result = stop && reply >= 0 ? yoke_context_claim(context) : YOKE_ERROR_ARGUMENT;
    if (result < 0)
        return result;
    if (context->state == CONTEXT_SIGNALLED)
        yoke_context_proceed(context, reply, stop);
    else
        result = YOKE_ERROR_STATE;
    yoke_context_release(context);
    return result;
}
