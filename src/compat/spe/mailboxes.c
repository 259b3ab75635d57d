/* Mailboxes and signal notification. */
#include "compat/spe/spe.h"

struct errand {
    spe_context_ptr_t spe;
    yoke_context *native;
    yoke_mailbox mailbox;
    unsigned int *word;
};

static int move_word(const struct errand *errand, yoke_time deadline)
{
    return errand->mailbox == YOKE_MAILBOX_IN
               ? yoke_context_send(errand->native, *errand->word, deadline)
               : yoke_context_receive(errand->native, errand->mailbox, errand->word, deadline);
}

/* 1 once the word has moved, 0 while it still may, or an error. */
static int try_across_runs(void *argument)
{
    const struct errand *errand = argument;
    if (!errand->spe->native)
        return YOKE_ERROR_BAD_HANDLE;
    bool crashed = errand->spe->crashed;
    int result = move_word(errand, YOKE_NO_WAIT);
    if (result == YOKE_ERROR_TIMEOUT || (result == YOKE_ERROR_PEER_GONE && !crashed))
        return 0;
    return result == 0 ? 1 : result;
}

/* It outlasts an exit, because another thread may be about to run the program again. */
static int wait_to_move(struct errand *errand)
{
    spe_context_ptr_t spe = errand->spe;
    spe->mail_waiters++;
    int result = spe->native && spe->loaded ? move_word(errand, YOKE_FOREVER) : YOKE_ERROR_PEER_GONE;
    if (result == YOKE_ERROR_PEER_GONE)
        result = yoke_offload_wait(try_across_runs, errand, YOKE_FOREVER);
    spe->mail_waiters--;
    if (!spe->native)
        yoke_offload_wake();
    return result;
}

static int has_no_waiters(void *argument)
{
    spe_context_ptr_t spe = argument;
    return spe->mail_waiters == 0;
}

void yoke_spe_dismiss_waiters(spe_context_ptr_t spe, yoke_context *native)
{
    if (has_no_waiters(spe))
        return;
    yoke_context_kill(native);
    yoke_offload_wake();
    yoke_offload_wait(has_no_waiters, spe, YOKE_FOREVER);
}

static int move_words(spe_context_ptr_t spe, yoke_mailbox mailbox, unsigned int *data, int count,
                      unsigned behavior)
{
    yoke_context *native = yoke_spe_native(spe);
    if (!native)
        return -1;
    if (!data || count < 1 || behavior < SPE_MBOX_ALL_BLOCKING || behavior > SPE_MBOX_ANY_NONBLOCKING)
        return spe_fail(EINVAL);
    for (int moved = 0; moved < count; moved++) {
        bool waits = behavior == SPE_MBOX_ALL_BLOCKING || (behavior == SPE_MBOX_ANY_BLOCKING && moved == 0);
        struct errand errand = {spe, native, mailbox, &data[moved]};
        int result = waits ? wait_to_move(&errand) : move_word(&errand, YOKE_NO_WAIT);
        bool only_not_ready = !waits && (result == YOKE_ERROR_TIMEOUT || result == YOKE_ERROR_PEER_GONE);
        if (result < 0)
            return moved || only_not_ready ? moved : yoke_spe_result(result);
    }
    return count;
}

int spe_in_mbox_write(spe_context_ptr_t spe, unsigned int *data, int count, unsigned int behavior)
{
    return move_words(spe, YOKE_MAILBOX_IN, data, count, behavior);
}

int spe_out_mbox_read(spe_context_ptr_t spe, unsigned int *data, int count)
{
    return move_words(spe, YOKE_MAILBOX_OUT, data, count, SPE_MBOX_ANY_NONBLOCKING);
}

int spe_out_intr_mbox_read(spe_context_ptr_t spe, unsigned int *data, int count, unsigned int behavior)
{
    return move_words(spe, YOKE_MAILBOX_INTERRUPT, data, count, behavior);
}

static int count_words(spe_context_ptr_t spe, yoke_mailbox mailbox)
{
    yoke_context *native = yoke_spe_native(spe);
    return native ? yoke_spe_result(yoke_context_count(native, mailbox)) : -1;
}

int spe_in_mbox_status(spe_context_ptr_t spe)
{
    int count = count_words(spe, YOKE_MAILBOX_IN);
    return count < 0 ? -1 : (int)YOKE_MAILBOX_DEPTH(YOKE_MAILBOX_IN) - count;
}

int spe_out_mbox_status(spe_context_ptr_t spe)
{
    return count_words(spe, YOKE_MAILBOX_OUT);
}

int spe_out_intr_mbox_status(spe_context_ptr_t spe)
{
    return count_words(spe, YOKE_MAILBOX_INTERRUPT);
}

int spe_signal_write(spe_context_ptr_t spe, unsigned int which, unsigned int data)
{
    yoke_context *native = yoke_spe_native(spe);
    return native ? yoke_spe_result(yoke_context_signal(native, which - SPE_SIG_NOTIFY_REG_1, data)) : -1;
}
