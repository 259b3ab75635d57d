/* The core FILTER. */
#include "stage.h"

int main(void)
{
    return run_stage(FILTER_QUEUE, filter_block, METER_QUEUE);
}
