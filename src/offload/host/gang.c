/* Gangs: contexts that start and stop together. */
#include <errno.h>
#include <semaphore.h>
#include <stdlib.h>

#include "offload/host/internal.h"

struct yoke_gang {
    yoke_gang *next;
    yoke_context *members;
    bool running;
    sem_t start; /* holds the runners back until all are ready */
};

struct runner {
    yoke_gang *gang;
    yoke_context *context;
    yoke_stop *stop; /* NULL if the run is called off */
    pthread_t thread;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static yoke_gang *gangs;

/* The link to a gang, which holds NULL if there is no such gang. Needs the lock. */
static yoke_gang **find(const yoke_gang *gang)
{
    yoke_gang **link = &gangs;
    while (*link && *link != gang)
        link = &(*link)->next;
    return link;
}

static yoke_context **find_member(yoke_gang *gang, const yoke_context *context)
{
    yoke_context **link = &gang->members;
    while (*link != context)
        link = &(*link)->next_member;
    return link;
}

int yoke_gang_create(yoke_gang **gang)
{
    if (!gang)
        return YOKE_ERROR_ARGUMENT;
    yoke_gang *made = calloc(1, sizeof *made);
    if (!made)
        return YOKE_ERROR_NO_MEMORY;
    pthread_mutex_lock(&lock);
    made->next = gangs;
    *gang = gangs = made;
    pthread_mutex_unlock(&lock);
    return 0;
}

int yoke_gang_destroy(yoke_gang *gang)
{
    pthread_mutex_lock(&lock);
    yoke_gang **link = find(gang);
    int result = !*link ? YOKE_ERROR_BAD_HANDLE : gang->running ? YOKE_ERROR_STATE : 0;
    if (result == 0) {
        for (yoke_context *member = gang->members; member; member = member->next_member)
            member->gang = NULL;
        *link = gang->next;
        free(gang);
    }
    pthread_mutex_unlock(&lock);
    return result;
}

int yoke_gang_join(yoke_gang *gang, yoke_context *context)
{
    pthread_mutex_lock(&lock);
    context->gang = *find(gang);
    if (context->gang)
        *find_member(gang, NULL) = context;
    int result = context->gang ? 0 : YOKE_ERROR_BAD_HANDLE;
    pthread_mutex_unlock(&lock);
    return result;
}

void yoke_gang_leave(yoke_context *context)
{
    pthread_mutex_lock(&lock);
    if (context->gang)
        *find_member(context->gang, context) = context->next_member;
    pthread_mutex_unlock(&lock);
}

int yoke_gang_kill(yoke_gang *gang)
{
    pthread_mutex_lock(&lock);
    bool found = *find(gang) != NULL;
    for (yoke_context *member = found ? gang->members : NULL; member; member = member->next_member)
        yoke_context_kill(member);
    pthread_mutex_unlock(&lock);
    return found ? 0 : YOKE_ERROR_BAD_HANDLE;
}

static void *run_member(void *argument)
{
    const struct runner *runner = argument;
    while (sem_wait(&runner->gang->start) != 0)
        continue;
    if (!runner->stop)
        return NULL;
    yoke_context_proceed(runner->context, 0, runner->stop);
    if (runner->stop->reason == YOKE_STOP_FAULT || runner->stop->reason == YOKE_STOP_KILLED)
        yoke_gang_kill(runner->gang);
    return NULL;
}

/* Claims the members and marks the gang, or does neither. */
static int claim_members(yoke_gang *gang, struct runner *runners, size_t count)
{
    pthread_mutex_lock(&lock);
    int result = !*find(gang) ? YOKE_ERROR_BAD_HANDLE : gang->running ? YOKE_ERROR_STATE : 0;
    size_t claimed = 0;
    for (yoke_context *member = result ? NULL : gang->members; member && !result;
         member = member->next_member) {
        result = claimed < count ? yoke_context_claim(member) : YOKE_ERROR_ARGUMENT;
        if (result == 0)
            runners[claimed++] = (struct runner){.gang = gang, .context = member};
    }
    if (result == 0 && claimed < count)
        result = YOKE_ERROR_ARGUMENT;
    if (result == 0)
        gang->running = true;
    while (result < 0 && claimed)
        yoke_context_release(runners[--claimed].context);
    pthread_mutex_unlock(&lock);
    return result;
}

static int run_members(yoke_gang *gang, struct runner *runners,
                       const uint64_t (*arguments)[YOKE_CONTEXT_ARGUMENTS], yoke_stop *stops, size_t count)
{
    sem_init(&gang->start, 0, 0);
    int result = 0;
    size_t threads = 0;
    while (result == 0 && threads < count) {
        struct runner *runner = &runners[threads];
        result = yoke_context_prepare(runner->context, arguments ? arguments[threads] : NULL);
        if (result == 0 && (errno = pthread_create(&runner->thread, NULL, run_member, runner)) != 0)
            result = yoke_offload_cannot("start a thread for a member of a gang");
        threads += result == 0;
    }
    for (size_t index = 0; result == 0 && index < count; index++)
        runners[index].stop = &stops[index];
    for (size_t index = 0; index < threads; index++)
        sem_post(&gang->start);
    for (size_t index = 0; index < threads; index++)
        pthread_join(runners[index].thread, NULL);
    sem_destroy(&gang->start);
    return result;
}

int yoke_gang_run(yoke_gang *gang, const uint64_t (*arguments)[YOKE_CONTEXT_ARGUMENTS], yoke_stop *stops,
                  size_t count)
{
    if (!stops || count > CONTEXTS_MAX)
        return YOKE_ERROR_ARGUMENT;
    struct runner runners[CONTEXTS_MAX] = {0};
    int result = claim_members(gang, runners, count);
    if (result < 0)
        return result;
    result = run_members(gang, runners, arguments, stops, count);
    pthread_mutex_lock(&lock);
    gang->running = false;
    for (size_t index = 0; index < count; index++)
        yoke_context_release(runners[index].context);
    pthread_mutex_unlock(&lock);
    return result;
}
