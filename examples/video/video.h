/* What the host and the two readers agree on. */
#ifndef VIDEO_H
#define VIDEO_H

#include <stdio.h>
#include <stdlib.h>
#include <yoke/yoke.h>

#define PICTURES "pictures" /* the frame queue; a frame's `format` is its bits per sample */
#define REPORTS "reports"   /* the host's message queue, and the pool for it */

/* A reader sends an empty report once it is ready, and a line of text after the last frame. */
#define REPORT_BYTES 128

static inline int check(int result, const char *action)
{
    if (result < 0) {
        fprintf(stderr, "video: cannot %s: %s\n", action, yoke_error_text(result));
        exit(EXIT_FAILURE);
    }
    return result;
}

/* Joins the system, shows `inspect` every frame, and sends what `summarise` writes. `planes` has a bit for
 * each plane that `inspect` reads. */
void read_frames(uint32_t planes, void (*inspect)(const yoke_frame *frame), void (*summarise)(char *report));

#endif
