/* The system file's limits: each is reached, refused beyond that, and free again afterwards. */
#include "harness/harness.h"

/* As in limits.yaml. */
enum {
    QUEUES = 24,
    NAMES = 10,
    OBJECTS = 12,
    MOST = 32
};

/* All cores make things until they are refused. Gives the total, once all are gone again. */
static uint32_t fill_up(int (*make)(yoke_handle *), int (*remove)(yoke_handle))
{
    yoke_handle made[MOST];
    uint32_t count = 0;
    int result;
    for (;; count++) {
        CHECK(count < MOST);
        made[count] = count;
        if ((result = make(&made[count])) != YOKE_OK)
            break;
    }
    CHECK_FAILS(result, LIMIT);
    uint32_t total = 0;
    for (int player = A; player < ROLES; player++)
        total += share(player, count);
    while (count > 0)
        CHECK_OK(remove(made[--count]));
    return total;
}

static int make_queue(yoke_handle *queue)
{
    return yoke_queue_create(NULL, queue);
}

static void queues_run_out(void)
{
    CHECK_EQUAL(fill_up(make_queue, yoke_queue_delete), QUEUES);
}

static const char *name_for(uint32_t number)
{
    static char name[3];
    name[0] = (char)('a' + role);
    name[1] = (char)('A' + number);
    return name;
}

static int add_name(yoke_handle *number)
{
    return yoke_name_add(name_for(*number), number, sizeof *number);
}

static int remove_name(yoke_handle number)
{
    return yoke_name_remove(name_for(number));
}

static void names_run_out(void)
{
    CHECK_EQUAL(fill_up(add_name, remove_name), NAMES);
}

static int make_pool(yoke_handle *pool)
{
    return yoke_pool_create(NULL, 64, 1, pool);
}

static void objects_run_out(void)
{
    CHECK_EQUAL(fill_up(make_pool, yoke_pool_close), OBJECTS);
}

static void one_lane_serves_many_short_lived_queues(void)
{
    yoke_pool pool = shared_pool(A, 4, 4);
    yoke_queue requests = shared_queue(A);
    for (uint32_t round = 0; round < 4 * QUEUES; round++) {
        if (role == A) {
            void *request = get_message(requests);
            CHECK_OK(yoke_queue_put(yoke_message_reply(request), request));
        }
        if (role == (round % 2 ? B : C)) {
            yoke_queue replies;
            void *request = new_number(pool, round);
            CHECK_OK(yoke_queue_create(NULL, &replies));
            CHECK_OK(yoke_message_set_reply(request, replies));
            CHECK_OK(yoke_queue_put(requests, request));
            CHECK_EQUAL(get_number(replies), round);
            CHECK_OK(yoke_queue_delete(replies));
        }
    }
}

#ifdef __linux__
#include <unistd.h>

static void be_the_last_member(uint32_t unused)
{
    (void)unused;
    int child = fork_child();
    if (child == 0)
        _exit(yoke_attach() != YOKE_ERROR_LIMIT);
    finish_child(child);
    CHECK_OK(yoke_detach());
}
#endif

static void members_run_out(void)
{
    if (role == A)
        ON_LINUX(finish_child(start_member(be_the_last_member, 0)));
}

CASES(CASE(queues_run_out), CASE(names_run_out), CASE(objects_run_out),
      CASE(one_lane_serves_many_short_lived_queues), LINUX_CASE(members_run_out))
