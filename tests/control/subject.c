/* A core for every target that is steered through its memory. */
#include <yoke/yoke.h>

volatile uint32_t input = 7;
volatile uint32_t output;
volatile uint32_t arguments;
volatile int32_t exit_status = -1;
volatile uint8_t block[70000]; /* more than one request carries */

int main(int argc, char **argv)
{
    (void)argv;
    output = 2 * input + block[0];
    arguments = (uint32_t)argc - 1;
    yoke_queue queue;
    if (yoke_attach() < 0 || yoke_queue_create("subject", &queue) < 0)
        return 99;
    while (exit_status < 0)
        yoke_sleep_until(yoke_after_ms(2));
    return exit_status;
}
