/* Races between two loads, where stopping at stores does not reach. The soak finds these only rarely. */
#include "scenario.h"
#include "stores.h"

static yoke_frame_queue queue;
static yoke_frame_end readers[2];
static uint32_t loads_left;

static void open_readers_in_time(void)
{
    if (loads_left--)
        return;
    before_load = NULL;
    for (size_t reader = 0; reader < COUNT_OF(readers); reader++) {
        MUST(yoke_frame_open_reader(queue, &readers[reader]));
        audit_closes(readers[reader]);
    }
}

/* The first reader gets the frames that waited for it, so it must not miss one that is put as it opens. */
void open_readers_during_a_put(void)
{
    bool interrupted = true;
    for (uint32_t loads = 0; interrupted; loads++) {
        yoke_frame_pool pool;
        yoke_frame_end writer;
        yoke_frame *frame;
        MUST(yoke_frame_pool_create(NULL, &(yoke_frame_pool_config){.count = 2}, &pool));
        MUST(yoke_frame_queue_create(NULL, NULL, &queue));
        MUST(yoke_frame_open_writer(queue, &writer));
        audit_closes(pool);
        audit_closes(queue);
        audit_closes(writer);
        for (int put = 0; put < 2; put++) {
            MUST(yoke_frame_alloc(pool, YOKE_NO_WAIT, &frame));
            loads_left = loads;
            before_load = put ? open_readers_in_time : NULL;
            MUST(yoke_frame_put(writer, 0, frame));
            interrupted = !before_load;
            before_load = NULL;
        }
        REQUIRE(interrupted ? yoke_frame_count(readers[0], 0) == 2 : loads > 0);
        audit_end();
    }
}
