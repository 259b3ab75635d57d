/* Requests to the supervisor among tasks. A member has one mailbox, and the task whose request lies in it may
 * never run again. So whoever needs the mailbox next delivers the answer. */
#include "base/mailbox.h"
#include "tasks/internal.h"

struct request {
    struct yoke_ask *ask;
    uintptr_t caller;
    uint32_t answered;
    int result;
    bool finished;
};

/* The one in the mailbox. Attempts run under the hold, which guards it. */
static struct request *posted;

static void finish(int result)
{
    posted->result = result;
    posted->finished = true;
    posted = NULL;
    yoke_mailbox_give_up();
}

static int advance(void *context, uint32_t *channels)
{
    struct request *request = context;
    if (request->finished)
        return YOKE_OK;
    const yoke_word *sequence = &yoke_local.self->answer.sequence;
    yoke_waiting_at(channels, sequence);
    if (posted && yoke_load(sequence) != posted->answered) {
        yoke_scheduler.changed |= posted != request;
        finish(yoke_mailbox_read(posted->ask));
    }
    if (!request->finished && !posted && yoke_mailbox_take()) {
        posted = request;
        request->answered = yoke_peek(sequence);
        int result = yoke_mailbox_post(request->ask, request->answered);
        if (result < 0)
            finish(result);
    }
    return request->finished ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

static int complete(struct request *request)
{
    int result;
    do {
        result = yoke_wait_for(advance, request, &yoke_local.self->general,
                               yoke_port_now() + YOKE_ASK_AGAIN_AFTER);
        bool was_held = yoke_tasks_hold();
        if (posted && result == YOKE_ERROR_TIMEOUT)
            yoke_mailbox_post_again(posted->answered);
        else if (posted == request)
            finish(result);
        yoke_tasks_release(was_held);
    } while (result == YOKE_ERROR_TIMEOUT);
    return request->finished ? request->result : result;
}

/* Replaces a weak function in libyoke. */
int yoke_ask(struct yoke_ask *ask)
{
    if (!yoke_on_task_thread || !yoke_local.header)
        return yoke_ask_alone(ask);
    return complete(&(struct request){.ask = ask, .caller = yoke_task_caller});
}

void yoke_task_complete_request(const struct yoke_task *task)
{
    if (posted && posted->caller == (uintptr_t)task)
        complete(posted);
}
