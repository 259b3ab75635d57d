/* Every call that IDMA_USE_MULTICHANNEL changes, from a main() that starts no scheduler. */
#define IDMA_USE_MULTICHANNEL
#define IDMA_USE_DRAM1
#include <xtensa/idma.h>
#include <yoke/memory.h>

#include "check.h"

IDMA_BUFFER_DEFINE(buffer, 1, IDMA_2D_DESC);
static char near[8] IDMA_DRAM;

int main(int count, char **arguments)
{
    UNUSED(arguments);
    if (count > 1)
        idma_pause(1);
    CHECK(yoke_memory_of(buffer) == yoke_memory_find("DTCM1"));
    CHECK(idma_init(1, 0, MAX_BLOCK_8, 1, TICK_CYCLES_2, 0, NULL) == IDMA_ERR_BAD_CHAN);
    CHECK(idma_init(IDMA_CHANNEL_0, 0, MAX_BLOCK_8, 1, TICK_CYCLES_2, 0, NULL) == IDMA_OK);

    CHECK(idma_copy_task(0, buffer, near, "a", 1, DESC_NOTIFY_W_INT, NULL, NULL) == IDMA_OK);
    while (idma_task_status(buffer) > 0)
        idma_sleep(0);
    CHECK(idma_copy_2d_task(0, buffer, near + 1, "b", 1, 0, 1, 1, 1, NULL, NULL) == IDMA_OK);
    idma_hw_wait_all(0);
    CHECK(idma_process_tasks(0) == IDMA_OK &&
          idma_init_task(0, buffer, IDMA_1D_DESC, 1, NULL, NULL) == IDMA_OK);
    CHECK(idma_abort_tasks(0) == IDMA_OK && idma_error_details(0)->err_type == IDMA_NO_ERR);

    CHECK(idma_init_loop(0, buffer, IDMA_2D_DESC, 1, NULL, NULL) == IDMA_OK);
    idma_pause(0);
    CHECK(idma_copy_desc(0, near + 2, "c", 1, 0) == 1 && idma_hw_num_outstanding(0) == 1);
    CHECK(idma_get_state(0) == IDMA_STATE_HALT && idma_buffer_status(1) == IDMA_ERR_BAD_CHAN);
    idma_resume(0);
    idma_hw_wait_all(0);
    CHECK(idma_copy_2d_desc(0, near + 3, "d", 1, 0, 1, 1, 1) == 2);
    while (idma_buffer_status(0) > 0)
        continue;
    CHECK(idma_desc_done(0, 2) == 1 && idma_desc_done(1, 2) == -1);

    CHECK(idma_init_loop(0, buffer, IDMA_1D_DESC, 1, NULL, NULL) == IDMA_OK);
    CHECK(idma_add_desc(buffer, near + 4, "e", 1, 0) == IDMA_OK && idma_schedule_desc(0, 1) == 1);
    idma_hw_wait_all(0);
    CHECK(!idma_update_desc_dst(0, near + 5) && !idma_update_desc_src(0, "fg") &&
          !idma_update_desc_size(0, 2));
    CHECK(idma_schedule_desc_fast(0, 1) == 2);
    idma_hw_wait_all(0);
    CHECK(!idma_buffer_check_errors(0) && !idma_buffer_error_details(0)->err_type && idma_stop(0) == IDMA_OK);
    puts(near);
    return 0;
}
