/* The kicker: one lock for the chip.
 *
 * Programs unlock, write and lock again. On the chip that is over before the receiver has reached its
 * handler, but here it may span many time slices, and the receiver's own locking would cut the sender off. So
 * a core that locks first waits for those that are in the middle of such a visit. */
#include <ti/csl/csl_bootcfgAux.h>
#include <yoke/wait.h>

#include "compat/keystone/controller.h"

#define KICK0_KEY 0x83E70B13U
#define KICK1_KEY 0x95A4F1E0U

/* The chip's word. Locking clears all but the count. */
#define FIRST_KEY 1U
#define UNLOCKED 2U
#define VISITOR(core) (4U << (core))
#define VISITORS (VISITOR(MASTERS) - VISITOR(0))
#define ONE_LOCKING VISITOR(MASTERS)

/* When this core's visit began, outside and inside its handlers; 0 for none. One that never locks again is
 * waited for only once. */
static volatile yoke_time visits[2];

static void lock(void)
{
    _Atomic uint32_t *kicker = &yoke_keystone.chip->kicker;
    bool is_handling = yoke_keystone_controller.is_handling;
    visits[is_handling] = 0;
    yoke_time start = yoke_now();
    if (is_handling && visits[false] && start - visits[false] < PATIENCE_NANOSECONDS)
        return; /* the interrupted code is about to */
    visits[false] = 0;
    uint32_t word = atomic_fetch_and(kicker, ~VISITOR(yoke_keystone.number));
    for (uint32_t lockings = word / ONE_LOCKING; (word = *kicker) / ONE_LOCKING == lockings;) {
        if (!(word & VISITORS) || !yoke_keystone_linger(start))
            atomic_compare_exchange_strong(kicker, &word, (lockings + 1) * ONE_LOCKING);
    }
}

void yoke_keystone_kick(bool is_second, uint32_t value)
{
    _Atomic uint32_t *kicker = &yoke_keystone.chip->kicker;
    volatile yoke_time *visit = &visits[yoke_keystone_controller.is_handling];
    if (value != (is_second ? KICK1_KEY : KICK0_KEY)) {
        lock();
    } else if (is_second) {
        uint32_t word = *kicker;
        while ((word & (FIRST_KEY | UNLOCKED)) == FIRST_KEY &&
               !atomic_compare_exchange_weak(kicker, &word, word | UNLOCKED))
            continue;
    } else if (!*visit) {
        *visit = yoke_now();
        *kicker |= FIRST_KEY | VISITOR(yoke_keystone.number);
    } else if (!(*kicker & FIRST_KEY)) {
        *kicker |= FIRST_KEY;
    }
}

bool yoke_keystone_is_unlocked(void)
{
    return yoke_keystone.chip->kicker & UNLOCKED;
}

void yoke_keystone_suspend_visit(void)
{
    yoke_keystone.chip->kicker &= ~VISITOR(yoke_keystone.number);
    visits[yoke_keystone_controller.is_handling] = 0;
}

void CSL_BootCfgUnlockKicker(void)
{
    yoke_keystone_kick(false, KICK0_KEY);
    yoke_keystone_kick(true, KICK1_KEY);
}

void CSL_BootCfgLockKicker(void)
{
    lock();
}
