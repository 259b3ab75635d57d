/* A reader that measures brightness. It touches only the luma plane. */
#include "video.h"

static unsigned long frames;
static uint64_t total;
static uint64_t samples;

static void measure(const yoke_frame *frame)
{
    yoke_frame_view luma;
    check(yoke_frame_plane(frame, 0, &luma), "find the luma plane");
    const uint8_t *bytes = luma.data;
    uint32_t step = frame->format > 8 ? 2 : 1;
    for (uint32_t at = 0; at + step <= luma.length; at += step)
        total += step == 1 ? bytes[at] : bytes[at] + 256u * bytes[at + 1];
    samples += luma.length / step;
    frames++;
}

static void summarise(char *report)
{
    snprintf(report, REPORT_BYTES, "meter: %lu frames, mean luma %.2f", frames,
             samples ? (double)total / (double)samples : 0.0);
}

int main(void)
{
    read_frames(1, measure, summarise);
    return EXIT_SUCCESS;
}
