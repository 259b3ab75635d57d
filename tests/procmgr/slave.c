/* A core for every target that is steered through its memory. */
#include <string.h>

#include <yoke/yoke.h>

volatile uint32_t input = 7;
volatile uint32_t output;
volatile int32_t exit_status = -1;
volatile uint32_t region_address;
volatile uint32_t region_word;
char words[64];
__attribute__((section(".settings"))) volatile uint32_t settings[2] = {0x1234, 0x5678};

int main(int argc, char **argv)
{
    for (int index = 0; index < argc; index++) {
        strncat(words, argv[index], sizeof words - 1 - strlen(words));
        strncat(words, "|", sizeof words - 1 - strlen(words));
    }
    output = 2 * input + settings[0] - 0x1234;
    yoke_region_info region;
    if (yoke_attach() < 0 || yoke_region_describe(yoke_region_id("RAW"), &region) < 0)
        return 99;
    region_word = *(volatile uint32_t *)region.base;
    region_address = (uint32_t)(uintptr_t)region.base;
    while (exit_status < 0)
        yoke_sleep_until(yoke_after_ms(2));
    return exit_status;
}
