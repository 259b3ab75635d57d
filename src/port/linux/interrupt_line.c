#include "port/linux/interrupt_line.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

static uint32_t bits_for(uint64_t word, uint32_t boot)
{
    return word >> 32 == boot ? (uint32_t)word : 0;
}

uint32_t yoke_latch_read(const struct yoke_latch *latch, uint32_t boot)
{
    return bits_for(latch->word, boot);
}

uint32_t yoke_latch_change(struct yoke_latch *latch, uint32_t boot, uint32_t clear, uint32_t set)
{
    uint64_t word = latch->word;
    while (word >> 32 <= boot &&
           !atomic_compare_exchange_weak(&latch->word, &word,
                                         (uint64_t)boot << 32 | (bits_for(word, boot) & ~clear) | set))
        continue;
    return bits_for(word, boot);
}

void yoke_line_connect(struct yoke_interrupt_line *line, void (*handler)(int signal_number))
{
    sigaction(YOKE_LINE_SIGNAL, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
    sigset_t ours;
    sigemptyset(&ours);
    sigaddset(&ours, YOKE_LINE_SIGNAL);
    pthread_sigmask(SIG_UNBLOCK, &ours, NULL);
    line->receiver = (uint64_t)getpid() << 32 | (uint32_t)gettid();
}

void yoke_line_raise(struct yoke_interrupt_line *line, uint32_t boot, uint32_t bits)
{
    yoke_latch_change(&line->pending, boot, 0, bits);
    /* Also if the bits were set already: whoever set them may have died before it could signal. */
    uint64_t receiver = line->receiver;
    int saved_errno = errno;
    if (receiver)
        tgkill((pid_t)(receiver >> 32), (pid_t)(uint32_t)receiver, YOKE_LINE_SIGNAL);
    errno = saved_errno;
}

uint32_t yoke_line_take(struct yoke_interrupt_line *line, uint32_t boot)
{
    return yoke_latch_read(&line->pending, boot) ? yoke_latch_change(&line->pending, boot, UINT32_MAX, 0) : 0;
}
