/* Signals and doorbells: src/base/wait.c and src/port/linux/doorbell.c.
 *
 * A model defines MEMBERS, and the words WANTED(member), one signal each. */

VARIANT no_fence_in_watch, no_fence_in_wake;

/* Only atomic instructions write these. */
byte rings[MEMBERS];
byte sleepers[MEMBERS];
byte in_futex[MEMBERS]; /* a bit per thread */

/* yoke_port_ring() */
inline ring(member)
{
    atomic { fence(); rings[member]++ }
    if
    :: sleepers[member] -> in_futex[member] = 0
    :: else
    fi
}

/* yoke_port_sleep(), with no deadline */
inline sleep(member, ticket)
{
    atomic { fence(); sleepers[member]++ }
    d_step { in_futex[member] = in_futex[member] | (rings[member] == ticket) << me; ticket = 0 }
    d_step { !(in_futex[member] >> me & 1); sleepers[member]-- }
}

/* The end of yoke_signal_watch() */
inline want(member)
{
    poke(WANTED(member), 1);
    EXCEPT_IN(no_fence_in_watch, fence())
}

/* yoke_signal_wake() */
inline wake(member)
{
    EXCEPT_IN(no_fence_in_wake, fence());
    if
    :: load(WANTED(member)) -> poke(WANTED(member), 0); ring(member)
    :: else
    fi
}
