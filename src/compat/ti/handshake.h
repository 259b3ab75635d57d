/* Attaching two processors, through the notice that each member shows to the other's core.
 *
 * A notice holds the flags below and a session number, which stays after a detach. The number is what tells
 * the next host program from the one that a slave has just finished with. */
#ifndef YOKE_COMPAT_TI_HANDSHAKE_H
#define YOKE_COMPAT_TI_HANDSHAKE_H

#include "compat/ti/state.h"

struct yoke_ti_peer {
    uint32_t session;
    bool available; /* this processor lets the peer's Ipc_start succeed */
    bool joined;
    bool confirmed;    /* it has seen the peer join */
    bool came_late;    /* the peer was attached already, through another process or an earlier boot */
    unsigned attaches; /* not shown */
};

extern struct yoke_ti_peer yoke_ti_peers[YOKE_CORES_MAX];

/* A common status: whether calls may go ahead, and this is another processor's id. */
Int yoke_ti_check_peer(UInt16 peer);

void yoke_ti_make_available(UInt16 peer, bool available);

/* Joins without waiting for the peer to answer. */
void yoke_ti_join_unasked(UInt16 peer);
void yoke_ti_leave(UInt16 peer);

/* Whether some member of the peer has joined, or is trying to. */
bool yoke_ti_peer_is_up(UInt16 peer);

enum yoke_ti_goal {
    YOKE_TI_PEER_AVAILABLE,
    YOKE_TI_BOTH_JOINED,  /* which takes this side's steps too */
    YOKE_TI_PARTNER_LEFT, /* the member that this one joined */
    YOKE_TI_PEER_LEFT,    /* all of them */
};

/* Gives a native result. */
int yoke_ti_await(UInt16 peer, enum yoke_ti_goal goal, yoke_time deadline);

#endif
