/* A 3 x 3 median filter over a band of rows. While one block is filtered, the next is on its way in and the
 * one before on its way out. */
#include <spu_mfcio.h>
#include <string.h>

#include "band.h"

enum {
    BLOCK_ROWS = 8,
    MARGIN = 16
};

/* A buffer's number is its DMA tag. Input has a row above, a row below and a margin on each side. */
static _Alignas(128) unsigned char input[2][BLOCK_ROWS + 2][MARGIN + WIDTH + MARGIN];
static _Alignas(128) vector unsigned char output[2][BLOCK_ROWS][WIDTH / 16];
static struct band band;

static void wait_for(unsigned tags)
{
    mfc_write_tag_mask(tags);
    mfc_read_tag_status_all();
}

static unsigned rows_from(unsigned first)
{
    return band.end - first < BLOCK_ROWS ? band.end - first : BLOCK_ROWS;
}

/* The image's edges repeat. */
static void fetch(unsigned buffer, unsigned first)
{
    for (unsigned index = 0; index < rows_from(first) + 2; index++) {
        unsigned below = first + index;
        uint64_t row = below == 0 ? 0 : below > band.height ? band.height - 1 : below - 1;
        mfc_get(input[buffer][index] + MARGIN, band.source + row * WIDTH, WIDTH, buffer, 0, 0);
    }
}

static inline void order(vector unsigned char *low, vector unsigned char *high)
{
    vector unsigned char swaps = spu_cmpgt(*low, *high);
    vector unsigned char least = spu_sel(*low, *high, swaps);
    *high = spu_sel(*high, *low, swaps);
    *low = least;
}

static inline void sort(vector unsigned char *low, vector unsigned char *middle, vector unsigned char *high)
{
    order(low, middle);
    order(middle, high);
    order(low, middle);
}

/* With the rows and then the columns sorted, the median of nine is that of the rising diagonal. */
static vector unsigned char median(unsigned buffer, unsigned row, unsigned column)
{
    vector unsigned char around[3][3];
#pragma GCC unroll 3
    for (unsigned y = 0; y < 3; y++) {
#pragma GCC unroll 3
        for (unsigned x = 0; x < 3; x++)
            memcpy(&around[y][x], &input[buffer][row + y][MARGIN + column + x - 1], 16);
        sort(&around[y][0], &around[y][1], &around[y][2]);
    }
#pragma GCC unroll 3
    for (unsigned x = 0; x < 3; x++)
        sort(&around[0][x], &around[1][x], &around[2][x]);
    sort(&around[2][0], &around[1][1], &around[0][2]);
    return around[1][1];
}

static void filter(unsigned buffer, unsigned first)
{
    for (unsigned row = 0; row < rows_from(first) + 2; row++) {
        unsigned char *pixels = input[buffer][row] + MARGIN;
        pixels[-1] = pixels[0];
        pixels[WIDTH] = pixels[WIDTH - 1];
    }
    for (unsigned row = 0; row < rows_from(first); row++) {
        for (unsigned column = 0; column < WIDTH; column += 16)
            output[buffer][row][column / 16] = median(buffer, row, column);
        mfc_put(output[buffer][row], band.result + (uint64_t)(first + row) * WIDTH, WIDTH, buffer, 0, 0);
    }
}

int main(unsigned long long speid, unsigned long long argp)
{
    (void)speid;
    mfc_get(&band, argp, sizeof band, 0, 0, 0);
    wait_for(1);
    fetch(0, band.first);
    for (unsigned first = band.first, buffer = 0; first < band.end; first += BLOCK_ROWS, buffer ^= 1) {
        if (first + BLOCK_ROWS < band.end)
            fetch(buffer ^ 1, first + BLOCK_ROWS);
        wait_for(1u << buffer);
        filter(buffer, first);
    }
    wait_for(3);
    return 0;
}
