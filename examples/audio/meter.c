/* The core METER. */
#include "stage.h"

int main(void)
{
    return run_stage(METER_QUEUE, meter_block, RESULT_QUEUE);
}
