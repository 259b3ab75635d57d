/* Filters noise on eight SPEs, and checks the result against one SPE's and against plain C.
 * Usage: median [ROWS] */
#include <stdio.h>
#include <stdlib.h>

#include "filter.h"

enum {
    MOST_ROWS = 4096
};

static _Alignas(128) unsigned char source[MOST_ROWS][WIDTH], by_one[MOST_ROWS][WIDTH],
    by_all[MOST_ROWS][WIDTH];

static int clamp(int value, int count)
{
    return value < 0 ? 0 : value < count ? value : count - 1;
}

/* A median of nine has at most four pixels on either side of it. */
static bool is_median(int row, int column, int height)
{
    int below = 0, above = 0;
    for (int index = 0; index < 9; index++) {
        unsigned char pixel =
            source[clamp(row + index / 3 - 1, height)][clamp(column + index % 3 - 1, WIDTH)];
        below += pixel < by_all[row][column];
        above += pixel > by_all[row][column];
    }
    return below <= 4 && above <= 4;
}

int main(int count, char **arguments)
{
    int height = count > 1 ? atoi(arguments[1]) : MOST_ROWS;
    if (height < 1 || height > MOST_ROWS) {
        fprintf(stderr, "Usage: median [ROWS], with 1 to %d rows\n", MOST_ROWS);
        return 2;
    }
    for (int index = 0; index < height * WIDTH; index++)
        source[index / WIDTH][index % WIDTH] = (unsigned char)rand();
    if (!filter_image(*source, *by_one, (unsigned)height, 1) ||
        !filter_image(*source, *by_all, (unsigned)height, MOST_SPES))
        return 1;

    int wrong = 0;
    for (int row = 0; row < height; row++) {
        for (int column = 0; column < WIDTH; column++)
            wrong += by_all[row][column] != by_one[row][column] || !is_median(row, column, height);
    }
    printf("%d x %d pixels on %d SPEs: %d wrong\n", WIDTH, height, MOST_SPES, wrong);
    return wrong != 0;
}
