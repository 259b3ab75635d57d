/* The headers of a YUV4MPEG2 file. Both functions return NULL, or what is wrong with the file. */
#ifndef Y4M_H
#define Y4M_H

#include <stdio.h>
#include <yoke/frame.h>

struct y4m {
    yoke_frame_pool_config frames; /* planes, width, height, and as `format` the bits per sample */
    double frame_nanoseconds;      /* 0 if the file does not say */
};

const char *y4m_read_header(FILE *file, struct y4m *clip);

/* Reads up to the next frame's samples, or finds that there are no `more`. */
const char *y4m_next_frame(FILE *file, bool *more);

#endif
