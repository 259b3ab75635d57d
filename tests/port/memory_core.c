/* Firmware whose variables memory_host.c reads and writes. */
#include <yoke/yoke.h>

volatile uint32_t initialized = 11;
volatile uint32_t zeroed;
volatile uint32_t echoed;
volatile uint32_t region_address;
volatile uint8_t block[20000];

int main(void)
{
    yoke_region_info region;
    if (yoke_attach() < 0 || yoke_region_describe(1, &region) < 0)
        return 1;
    region_address = (uint32_t)(uintptr_t)region.base;
    for (;;) {
        echoed = initialized + zeroed + block[sizeof block - 1];
        yoke_sleep_until(yoke_after_ms(1));
    }
}
