/* Deaths while attaching, creating, opening, closing and detaching. The audit after each trial finds whatever
 * stays behind, and the next boot would find a name taken. */
#include "scenario.h"

static yoke_pool pool;

static void build(void)
{
    MUST(yoke_pool_create("host", 4, 4, &pool));
    audit_closes(pool);
}

static void check(void)
{
    audit_pool(pool);
}

static void create_everything(void)
{
    const char *name = seat == FIRST ? "1" : "2";
    yoke_handle handles[8];
    MUST(yoke_queue_create(name, &handles[0]));
    MUST(yoke_pool_create(name, 4, 4, &handles[1]));
    MUST(yoke_gate_create(name, &handles[2]));
    MUST(yoke_heap_create(name, 1024, &handles[3]));
    MUST(yoke_list_create(name, handles[2], &handles[4]));
    MUST(yoke_stream_create(name, &(yoke_stream_config){.capacity = 64}, &handles[5]));
    MUST(yoke_frame_pool_create(name, &(yoke_frame_pool_config){.count = 2}, &handles[6]));
    MUST(yoke_frame_queue_create(name, NULL, &handles[7]));
    for (size_t index = 0; index < COUNT_OF(handles); index++)
        MUST(close_any(handles[index]));
}

static void visit(void)
{
    const char *name = seat == FIRST ? "1" : "2";
    uint32_t value = 0;
    yoke_queue queue;
    void *message;
    MUST(yoke_attach());
    MUST(yoke_name_add(name, &seat, sizeof seat));
    REQUIRE(yoke_name_find(name, &value, sizeof value, YOKE_NO_WAIT) == sizeof value && value == seat);
    MUST(yoke_name_remove(name));
    MUST(yoke_name_add(name, &seat, sizeof seat));
    MUST(yoke_queue_create(name, &queue));
    MUST(yoke_queue_open(name, YOKE_NO_WAIT, &queue));
    MUST(yoke_pool_open("host", YOKE_NO_WAIT, &pool));
    MUST(yoke_pool_alloc(pool, 4, PATIENTLY, &message));
    MUST(yoke_detach());
}

static const struct part creator = {.name = "creator", .act = create_everything},
                         visitor = {.name = "visitor", .act = visit, .attaches = true};

const struct scenario setup_scenarios[] = {
    {"objects", build, {&creator, &creator}, check, ALONE},
    {"membership", build, {&visitor, &visitor}, check, ALONE},
    {0},
};
