/* Mailboxes, signal words, and waiting for them. */
#include <sys/eventfd.h>
#include <sys/socket.h>

#include "offload/host/internal.h"

void yoke_mail_tell_host(yoke_context *context)
{
    yoke_bell_tell_host(context->wire, yoke_offload_region()->any_context, context->descriptor);
}

void yoke_mail_tell_core(yoke_context *context, enum bell_fence fence)
{
    if (offload_load(&context->store_address) == YOKE_STORE_ADDRESS) {
        yoke_bell_ring(&context->wire->core_bell, fence);
        return;
    }
    yoke_port_fence(); /* the change of state before `sleepers`; firmware has no heavy fence */
    if (!offload_load(&context->wire->core_bell.sleepers))
        return;
    pthread_mutex_lock(&context->lock);
    if (context->serial_port >= 0)
        send(context->serial_port, "", 1, MSG_DONTWAIT | MSG_NOSIGNAL);
    pthread_mutex_unlock(&context->lock);
}

struct errand {
    yoke_context *context;
    unsigned which; /* a mailbox or a signal word */
    uint32_t *word;
};

static int try_move(void *argument)
{
    const struct errand *errand = argument;
    yoke_context *context = errand->context;
    /* Before the look, so that a core's last word is not missed. */
    int otherwise = offload_load(&context->gone) ? YOKE_ERROR_PEER_GONE : YOKE_ERROR_TIMEOUT;
    if (!offload_can_move(context->wire, &context->wire->host, errand->which))
        return otherwise;
    yoke_lock *lock = &context->mailbox_locks[errand->which];
    yoke_port_key key = yoke_lock_enter(lock, YOKE_LOCK_OBJECT);
    bool moved = offload_move(context->wire, &context->wire->host, errand->which, errand->word);
    yoke_lock_leave(lock, YOKE_LOCK_OBJECT, key);
    if (moved)
        yoke_mail_tell_core(context, BELL_SLEEPER_FENCES);
    return moved ? 0 : otherwise;
}

static int run_errand(int (*attempt)(void *), struct errand errand, bool valid, yoke_time deadline)
{
    if (!yoke_context_is_live(errand.context))
        return YOKE_ERROR_BAD_HANDLE;
    if (!valid || !errand.word)
        return YOKE_ERROR_ARGUMENT;
    return yoke_bell_wait(&errand.context->wire->mail_bell, BELL_SLEEPER_FENCES, attempt, &errand, deadline);
}

int yoke_context_send(yoke_context *context, uint32_t word, yoke_time deadline)
{
    return run_errand(try_move, (struct errand){context, YOKE_MAILBOX_IN, &word}, true, deadline);
}

int yoke_context_receive(yoke_context *context, yoke_mailbox mailbox, uint32_t *word, yoke_time deadline)
{
    return run_errand(try_move, (struct errand){context, mailbox, word},
                      mailbox == YOKE_MAILBOX_OUT || mailbox == YOKE_MAILBOX_INTERRUPT, deadline);
}

int yoke_context_count(yoke_context *context, yoke_mailbox mailbox)
{
    if (!yoke_context_is_live(context))
        return YOKE_ERROR_BAD_HANDLE;
    return (unsigned)mailbox < YOKE_MAILBOXES ? (int)offload_count(context->wire, mailbox)
                                              : YOKE_ERROR_ARGUMENT;
}

static int signal_bits(const struct signal_word *words)
{
    return (words[0].written ? YOKE_READY_SIGNAL_0 : 0) | (words[1].written ? YOKE_READY_SIGNAL_1 : 0);
}

static bool take(struct signal_word *word, uint32_t *bits)
{
    if (!word->written)
        return false;
    *bits = word->bits;
    *word = (struct signal_word){0};
    return true;
}

int yoke_context_signal(yoke_context *context, unsigned index, uint32_t bits)
{
    if (!yoke_context_is_live(context))
        return YOKE_ERROR_BAD_HANDLE;
    if (index >= YOKE_CONTEXT_SIGNALS)
        return YOKE_ERROR_ARGUMENT;
    pthread_mutex_lock(&context->lock);
    if (context->flags & (unsigned)YOKE_CONTEXT_OR_SIGNAL_0 << index)
        bits |= context->to_core[index].bits;
    context->to_core[index] = (struct signal_word){bits, true};
    offload_publish(&context->wire->host.signals, (uint32_t)signal_bits(context->to_core));
    pthread_mutex_unlock(&context->lock);
    yoke_mail_tell_core(context, BELL_SLEEPER_FENCES);
    return 0;
}

static int try_take_signal(void *argument)
{
    const struct errand *errand = argument;
    yoke_context *context = errand->context;
    int otherwise = offload_load(&context->gone) ? YOKE_ERROR_PEER_GONE : YOKE_ERROR_TIMEOUT;
    pthread_mutex_lock(&context->lock);
    bool taken = take(&context->to_host[errand->which], errand->word);
    pthread_mutex_unlock(&context->lock);
    return taken ? 0 : otherwise;
}

int yoke_context_take_signal(yoke_context *context, unsigned index, uint32_t *bits, yoke_time deadline)
{
    return run_errand(try_take_signal, (struct errand){context, index, bits}, index < YOKE_CONTEXT_SIGNALS,
                      deadline);
}

int yoke_mail_serve(yoke_context *context, const struct offload_call *call)
{
    if (call->index >= YOKE_CONTEXT_SIGNALS)
        return YOKE_ERROR_ARGUMENT;
    pthread_mutex_lock(&context->lock);
    if (call->operation == OFFLOAD_SIGNAL) {
        struct signal_word *word = &context->to_host[call->index];
        *word = (struct signal_word){word->bits | (uint32_t)call->value, true};
    } else {
        uint32_t bits = 0;
        take(&context->to_core[call->index], &bits);
        context->wire->value = bits;
        offload_publish(&context->wire->host.signals, (uint32_t)signal_bits(context->to_core));
    }
    pthread_mutex_unlock(&context->lock);
    yoke_mail_tell_host(context);
    return 0;
}

int yoke_context_ready(yoke_context *context)
{
    if (!yoke_context_is_live(context))
        return YOKE_ERROR_BAD_HANDLE;
    /* First, so that the words of a core that has stopped are all seen. */
    int ready = offload_load(&context->stopped) ? YOKE_READY_STOPPED : 0;
    pthread_mutex_lock(&context->lock);
    ready |= signal_bits(context->to_host) | (int)offload_ready(context->wire, &context->wire->host);
    pthread_mutex_unlock(&context->lock);
    return ready;
}

struct question {
    int (*test)(void *argument);
    void *argument;
    int answer;
};

static int ask(void *argument)
{
    struct question *question = argument;
    question->answer = question->test(question->argument);
    return question->answer ? 0 : YOKE_ERROR_TIMEOUT;
}

int yoke_offload_wait(int (*test)(void *argument), void *argument, yoke_time deadline)
{
    const struct offload_region *region = yoke_offload_region();
    if (!test || !region)
        return test ? YOKE_ERROR_SYSTEM : YOKE_ERROR_ARGUMENT;
    struct question question = {test, argument, 0};
    int result = yoke_bell_wait(region->any_context, BELL_SLEEPER_FENCES, ask, &question, deadline);
    return result < 0 ? result : question.answer;
}

void yoke_offload_wake(void)
{
    const struct offload_region *region = yoke_offload_region();
    if (region)
        yoke_bell_ring(region->any_context, BELL_SLEEPER_FENCES);
}

int yoke_context_descriptor(yoke_context *context)
{
    return yoke_context_is_live(context) ? context->descriptor : YOKE_ERROR_BAD_HANDLE;
}

int yoke_context_arm(yoke_context *context)
{
    if (!yoke_context_is_live(context))
        return YOKE_ERROR_BAD_HANDLE;
    eventfd_t rings;
    eventfd_read(context->descriptor, &rings);
    offload_publish(&context->wire->armed, 1);
    yoke_port_heavy_fence(); /* `armed` before the look, as for a sleeper */
    return yoke_context_ready(context);
}
