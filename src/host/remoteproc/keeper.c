#include "host/remoteproc/keeper.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include <yoke/wait.h>

#include "host/directory/directory.h"
#include "host/remoteproc/doorbell.h"
#include "port/linux/threads.h"

enum {
    WATCH_MILLISECONDS = 250, /* sysfs tells nobody of a change */
    LEAVE_MILLISECONDS = 1000,
    RINGS_AT_ONCE = 64,
};

static const struct system_core *settings_of(const struct keeper *keeper)
{
    return &keeper->system->cores[keeper->core];
}

static enum keeper_order order_of(const struct keeper *keeper)
{
    return __atomic_load_n(&keeper->order, __ATOMIC_ACQUIRE);
}

/* Each function that returns bool gives false when the boot is over, with `failure` set unless by order. */
#define FAIL(keeper, ...) (problem_set(&(keeper)->failure, 0, __VA_ARGS__) != 0)

/* Sleeps until there is an order, or something to read on `others`, of which there are two. */
static bool await(struct keeper *keeper, int milliseconds, struct pollfd *others)
{
    struct pollfd all[3] = {{.fd = keeper->ordered, .events = POLLIN}};
    if (others)
        memcpy(all + 1, others, 2 * sizeof *others);
    poll(all, others ? 3 : 1, milliseconds);
    if (others)
        memcpy(others, all + 1, 2 * sizeof *others);
    eventfd_t count;
    if (all[0].revents)
        eventfd_read(keeper->ordered, &count);
    return order_of(keeper) <= KEEPER_RUN;
}

static bool report_loss(struct keeper *keeper)
{
    return FAIL(keeper, "crashed, or was stopped from outside (the kernel says '%.32s'; see `dmesg`)",
                sysfs_read(keeper->folder.text, "state").text);
}

static bool still_runs(struct keeper *keeper)
{
    return processor_runs(keeper->folder.text) || report_loss(keeper);
}

static bool boot(struct keeper *keeper, bool attaches)
{
    const char *folder = keeper->folder.text;
    struct problem problem;
    int result = attaches ? processor_attach(folder, &problem)
                          : processor_boot(folder, settings_of(keeper), keeper->image, &problem);
    return result >= 0 || FAIL(keeper, "did not start: %s", problem.text);
}

/* For firmware without a doorbell this is all of the watch. */
static bool find_doorbell(struct keeper *keeper)
{
    yoke_time deadline = yoke_after_ms(DOORBELL_PATIENCE_MILLISECONDS);
    for (;;) {
        struct problem problem;
        bool announced;
        keeper->node = doorbell_open(keeper->folder.text, &announced, &problem);
        if (keeper->node >= 0)
            return true;
        bool is_due = announced || keeper->expects_doorbell;
        if (is_due && (keeper->node != YOKE_ERROR_NOT_FOUND || yoke_now() >= deadline))
            return FAIL(keeper, "has no doorbell: %s", problem.text);
        if (!is_due)
            deadline = yoke_after_ms(DOORBELL_PATIENCE_MILLISECONDS);
        if (!await(keeper, is_due ? (int)DOORBELL_LOOK_MILLISECONDS : WATCH_MILLISECONDS, NULL) ||
            !still_runs(keeper))
            return false;
    }
}

static bool welcome(struct keeper *keeper)
{
    struct yoke_wire_doorbell answer;
    int result = doorbell_dismiss(keeper->node, yoke_after_ms(DOORBELL_PATIENCE_MILLISECONDS), &answer);
    if (result == YOKE_ERROR_TIMEOUT)
        return FAIL(keeper,
                    "does not answer its doorbell; its port must call yoke_doorbell_poll() on each kick");
    if (result < 0)
        return report_loss(keeper);
    if (answer.built_for.version != YOKE_WIRE_VERSION)
        return FAIL(keeper,
                    "was built with a Yoke that has another wire format (version %u, not %u); build it again",
                    answer.built_for.version, YOKE_WIRE_VERSION);
    uint32_t address = settings_of(keeper)->remoteproc.shared_at, size = keeper->system->shared_memory.size;
    if (answer.built_for.address != address || answer.built_for.size != size)
        return FAIL(
            keeper,
            "was built for 0x%X bytes of shared memory at its address 0x%08X, but the system file has 0x%X "
            "at 0x%08X; correct 'shared_memory' and 'shared_at', or build it again with the files of "
            "`yoke layout`",
            answer.built_for.size, answer.built_for.address, size, address);
    return doorbell_send(keeper->node, YOKE_DOORBELL_WELCOME, (uint32_t)keeper->core) == YOKE_OK ||
           report_loss(keeper);
}

/* Through the serial port, so that the supervisor also looks at the console. */
static void ring_supervisor(const struct keeper *keeper)
{
    unsigned char member = (unsigned char)directory_link()->member;
    send(directory_serial_port(keeper->core), &member, 1, MSG_DONTWAIT | MSG_NOSIGNAL);
}

static bool pass_rings_from_core(struct keeper *keeper)
{
    struct yoke_wire_doorbell message;
    uint32_t members[sizeof message.members / sizeof *message.members] = {0};
    int result = YOKE_OK;
    for (int count = 0;
         count < RINGS_AT_ONCE && (result = doorbell_receive(keeper->node, &message)) == YOKE_OK; count++) {
        for (size_t word = 0; message.kind == YOKE_DOORBELL_RING && word < sizeof members / sizeof *members;
             word++)
            members[word] |= message.members[word];
    }
    for (uint32_t member = 0; member < directory_link()->members; member++) {
        if (!(members[member / 32] >> member % 32 & 1))
            continue;
        if (member == directory_link()->member)
            ring_supervisor(keeper);
        else
            directory_ring(member);
    }
    return result != YOKE_ERROR_PEER_GONE || report_loss(keeper);
}

static void pass_rings(struct keeper *keeper)
{
    struct pollfd ends[] = {{.fd = keeper->node, .events = POLLIN},
                            {.fd = directory_serial_port(keeper->core), .events = POLLIN}};
    yoke_time watch_at = 0;
    bool owes_ring = false; /* other endpoints may have all the buffers */
    while (await(keeper, owes_ring ? (int)DOORBELL_LOOK_MILLISECONDS : WATCH_MILLISECONDS, ends)) {
        char rings[256];
        owes_ring |= ends[1].revents && recv(ends[1].fd, rings, sizeof rings, MSG_DONTWAIT) > 0;
        owes_ring = owes_ring && doorbell_send(keeper->node, YOKE_DOORBELL_RING, 0) == YOKE_ERROR_TIMEOUT;
        if (ends[0].revents && !pass_rings_from_core(keeper))
            return;
        if (yoke_now() < watch_at)
            continue;
        watch_at = yoke_after_ms(WATCH_MILLISECONDS);
        if (!still_runs(keeper))
            return;
        ring_supervisor(keeper); /* a core that found no buffer for its last ring cannot try again */
    }
}

static void run_core(struct keeper *keeper)
{
    bool attaches = settings_of(keeper)->remoteproc.attach && processor_runs(keeper->folder.text);
    if (!boot(keeper, attaches))
        return;
    bool has_joined = find_doorbell(keeper) && welcome(keeper);
    if (has_joined)
        pass_rings(keeper);
    /* A mistake in the system file or a missing permission is no reason to stop somebody else's core. */
    bool leaves =
        order_of(keeper) == KEEPER_LEAVE || (attaches && !has_joined && order_of(keeper) == KEEPER_RUN);
    struct yoke_wire_doorbell answer;
    if (leaves && has_joined)
        doorbell_dismiss(keeper->node, yoke_after_ms(LEAVE_MILLISECONDS), &answer);
    /* The endpoint stays open until the core is off, or the kernel would log each late ring. */
    if (!leaves && processor_stop(keeper->folder.text, &keeper->stop_failure) == 0)
        keeper->stop_failure.text[0] = '\0';
    if (keeper->node >= 0)
        close(keeper->node);
}

static void *keep(void *context)
{
    struct keeper *keeper = context;
    while (order_of(keeper) == KEEPER_WAIT)
        await(keeper, -1, NULL);
    if (order_of(keeper) == KEEPER_RUN)
        run_core(keeper);
    eventfd_write(keeper->ended, 1);
    return NULL;
}

static void close_descriptors(const struct keeper *keeper)
{
    close(keeper->ordered);
    close(keeper->ended);
}

int keeper_open(struct keeper *keeper, struct problem *problem)
{
    keeper->node = -1;
    keeper->ordered = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    keeper->ended = eventfd(0, EFD_CLOEXEC);
    if (keeper->ordered >= 0 && keeper->ended >= 0 &&
        yoke_port_start_thread_with(&keeper->thread, "yoke-remoteproc", keep, keeper) == 0)
        return 0;
    int result = problem_set(problem, YOKE_ERROR_SYSTEM, "cannot watch it: %s", strerror(errno));
    close_descriptors(keeper);
    return result;
}

void keeper_order(struct keeper *keeper, enum keeper_order order)
{
    if (order_of(keeper) > KEEPER_RUN)
        return;
    __atomic_store_n(&keeper->order, order, __ATOMIC_RELEASE);
    eventfd_write(keeper->ordered, 1);
}

void keeper_join(struct keeper *keeper)
{
    pthread_join(keeper->thread, NULL);
    close_descriptors(keeper);
}
