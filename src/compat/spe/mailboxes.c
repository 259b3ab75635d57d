/* Mailboxes and signal notification. */
#include "compat/spe/spe.h"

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
        yoke_time deadline = waits ? YOKE_FOREVER : YOKE_NO_WAIT;
        int result = mailbox == YOKE_MAILBOX_IN
                         ? yoke_context_send(native, data[moved], deadline)
                         : yoke_context_receive(native, mailbox, &data[moved], deadline);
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
