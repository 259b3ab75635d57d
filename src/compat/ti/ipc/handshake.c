#include "compat/ti/handshake.h"

#include <string.h>

#include "base/wait.h"

enum {
    AVAILABLE = YOKE_HANDSHAKE_AVAILABLE,
    JOINED = YOKE_HANDSHAKE_JOINED,
    CONFIRMED = YOKE_HANDSHAKE_CONFIRMED,
    SESSION_SHIFT = 3
};
_Static_assert(YOKE_TI_NOTICE_IPC == YOKE_WIRE_NOTICE_HANDSHAKE, "the status looks there");

struct yoke_ti_peer yoke_ti_peers[YOKE_CORES_MAX];

/* The notices of all a peer's members. */
struct view {
    uint32_t flags;       /* of any */
    uint32_t highest;     /* session, joined or not */
    uint32_t newest;      /* the whole notice of the joined member with the highest session, or 0 */
    bool has_partner;     /* one has joined this member's session */
    bool partner_unaware; /* one has joined it, or an earlier one, and has not seen an answer yet */
};

static struct view look_at(UInt16 id)
{
    struct view view = {0};
    for (uint32_t cursor = 0, notice; (notice = yoke_notice_next(id, YOKE_TI_NOTICE_IPC, &cursor));) {
        uint32_t session = notice >> SESSION_SHIFT;
        view.flags |= notice;
        view.highest = session > view.highest ? session : view.highest;
        if (!(notice & JOINED))
            continue;
        view.newest = notice > view.newest ? notice : view.newest;
        view.has_partner |= session == yoke_ti_peers[id].session;
        view.partner_unaware |= session <= yoke_ti_peers[id].session && !(notice & CONFIRMED);
    }
    return view;
}

static void forget_peers(void)
{
    for (UInt16 peer = 0; peer < yoke_ti.processors; peer++)
        yoke_notice_post(peer, YOKE_TI_NOTICE_IPC, 0);
    memset(yoke_ti_peers, 0, sizeof yoke_ti_peers);
}

static void show(UInt16 id)
{
    static struct yoke_ti_reset reset = {.run = forget_peers};
    const struct yoke_ti_peer *peer = &yoke_ti_peers[id];
    yoke_ti_on_reset(&reset);
    yoke_notice_post(id, YOKE_TI_NOTICE_IPC,
                     peer->session << SESSION_SHIFT | (peer->available ? AVAILABLE : 0u) |
                         (peer->joined ? JOINED : 0u) | (peer->confirmed ? CONFIRMED : 0u));
}

Int yoke_ti_check_peer(UInt16 peer)
{
    if (!yoke_ti_ready())
        return TI_E_INVALIDSTATE;
    return peer < yoke_ti.processors && peer != yoke_ti.self ? TI_S_SUCCESS : TI_E_INVALIDARG;
}

void yoke_ti_make_available(UInt16 peer, bool available)
{
    yoke_ti_peers[peer].available = available;
    show(peer);
}

static void begin_session(struct yoke_ti_peer *peer, const struct view *view)
{
    peer->session = (view->highest > peer->session ? view->highest : peer->session) + 1;
    peer->joined = true;
}

void yoke_ti_join_unasked(UInt16 peer)
{
    struct view view = look_at(peer);
    begin_session(&yoke_ti_peers[peer], &view);
    yoke_ti_peers[peer].confirmed = true;
    show(peer);
}

void yoke_ti_leave(UInt16 peer)
{
    yoke_ti_peers[peer].joined = yoke_ti_peers[peer].confirmed = false;
    yoke_ti_peers[peer].attaches = 0;
    show(peer);
}

bool yoke_ti_peer_is_up(UInt16 peer)
{
    return look_at(peer).flags & JOINED;
}

/* Takes the steps that the peer's notices allow. The last is to wait until the peer has seen this side, or a
 * program that attaches and ends at once would go unnoticed. */
static bool join(UInt16 id, const struct view *view)
{
    struct yoke_ti_peer *peer = &yoke_ti_peers[id];
    if (peer->confirmed)
        return !view->partner_unaware;
    if (peer->joined) {
        if (view->highest < peer->session)
            return false;
        peer->session = view->highest;
        peer->confirmed = true;
    } else {
        /* A host may use a slave that has stayed attached. A slave must not take the host that it has just
         * left for a new one. */
        bool is_new = view->newest >> SESSION_SHIFT > peer->session;
        peer->came_late = view->newest & CONFIRMED && (is_new || !YOKE_TI_BIOS);
        peer->confirmed = is_new || peer->came_late;
        if (is_new && !peer->came_late)
            peer->session = view->newest >> SESSION_SHIFT;
        else
            begin_session(peer, view);
        peer->joined = true;
    }
    show(id);
    return peer->confirmed && !look_at(id).partner_unaware;
}

struct wish {
    UInt16 peer;
    enum yoke_ti_goal goal;
};

static bool is_granted(const struct wish *wish)
{
    struct view view = look_at(wish->peer);
    switch (wish->goal) {
    case YOKE_TI_PEER_AVAILABLE:
        return view.flags & AVAILABLE;
    case YOKE_TI_BOTH_JOINED:
        return join(wish->peer, &view);
    case YOKE_TI_PARTNER_LEFT:
        return !view.has_partner;
    default:
        return !(view.flags & CONFIRMED);
    }
}

static int attempt(void *wish, uint32_t *channels)
{
    (void)channels;
    return is_granted(wish) ? YOKE_OK : YOKE_ERROR_TIMEOUT;
}

int yoke_ti_await(UInt16 peer, enum yoke_ti_goal goal, yoke_time deadline)
{
    return yoke_wait_for(attempt, &(struct wish){peer, goal}, &yoke_local.self->general, deadline);
}
