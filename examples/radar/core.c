/* Each core is first a worker that does all steps, and then a stage that does one. */
#include <stdio.h>

#include "radar.h"

int main(void)
{
    radar_prepare();
    int result = yoke_attach();
    if (result == YOKE_OK)
        result = yoke_farm_work("radar", radar_compress, NULL, YOKE_FOREVER);
    if (result == YOKE_OK) {
        unsigned step = (unsigned)(yoke_core_self() - 1) % STEPS;
        result = yoke_pipeline_stage("radar", step, radar_steps[step], NULL, YOKE_FOREVER);
    }
    if (result < 0)
        printf("%s\n", yoke_error_text(result));
    return result < 0;
}
