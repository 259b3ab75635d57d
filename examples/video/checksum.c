/* A reader that sums every plane as POSIX cksum would the raw video. */
#include "video.h"

static uint32_t table[256];
static uint32_t crc;
static unsigned long long length;

static void add_byte(uint8_t byte)
{
    crc = crc << 8 ^ table[crc >> 24 ^ byte];
}

static void add_frame(const yoke_frame *frame)
{
    yoke_frame_view view;
    int result;
    for (unsigned plane = 0; (result = yoke_frame_plane(frame, plane, &view)) != YOKE_ERROR_NOT_FOUND;
         plane++) {
        check(result, "find a plane");
        for (uint32_t at = 0; at < view.length; at++)
            add_byte(((const uint8_t *)view.data)[at]);
        length += view.length;
    }
}

static void summarise(char *report)
{
    for (unsigned long long rest = length; rest; rest >>= 8)
        add_byte((uint8_t)rest);
    uint32_t sum = ~crc;
    snprintf(report, REPORT_BYTES, "checksum: %lu %llu", (unsigned long)sum, length);
}

int main(void)
{
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte << 24;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] << 1 ^ (table[byte] >> 31 ? 0x04C11DB7u : 0);
    }
    read_frames(UINT32_MAX, add_frame, summarise);
    return EXIT_SUCCESS;
}
