/* Tables that nothing writes to. */
#include <stdint.h>

#define ENTRIES 256

const int32_t sines[4][ENTRIES] = {{1, 2}};
static int32_t gains[ENTRIES] = {3, 4};

__attribute__((noipa)) int32_t look_up(int at)
{
    static const int32_t inner[ENTRIES] = {5, 6};
    return sines[0][at] + gains[at] + inner[at];
}

int main(void)
{
    int32_t sum = 0;
    for (int at = 0; at < ENTRIES; at++)
        sum += look_up(at);
    return sum != 21;
}
