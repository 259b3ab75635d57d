/* The linker takes this file from the library only for a program without a main() of its own. */
#include <ameba_soc.h>

#include "tasks/tasks.h"

int main(void)
{
    /* main() outranks every task, so they start once app_example() returns or waits. */
    yoke_tasks_unlock(false);
    app_example();
    vTaskStartScheduler();
}
