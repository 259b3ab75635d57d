/* Reads a Y4M file, or makes up a 1080p clip, straight into frames, and puts each once for both readers.
 *
 *     build/bin/yoke run -f build/examples/video/yoke.yaml -- [CLIP.y4m]
 */
#include <errno.h>
#include <string.h>

#include "video.h"
#include "y4m.h"

enum {
    READERS = 2,
    FRAMES_UNDER_WAY = 4,
    GENERATED_FRAMES = 30,
    PATIENCE_MS = 60000
};

static const char *path = "the generated clip";

static void check_file(const char *problem)
{
    if (problem) {
        fprintf(stderr, "video: %s: %s\n", path, problem);
        exit(EXIT_FAILURE);
    }
}

static FILE *open_clip(const char *name, struct y4m *clip)
{
    static char generated[] = "YUV4MPEG2 W1920 H1080 F30:1 Ip A1:1 C420jpeg\n";
    FILE *file = name ? fopen(path = name, "rb") : fmemopen(generated, strlen(generated), "r");
    check_file(file ? y4m_read_header(file, clip) : strerror(errno));
    return file;
}

static bool has_frame(FILE *file, uint32_t number)
{
    bool more = number < GENERATED_FRAMES;
    if (file)
        check_file(y4m_next_frame(file, &more));
    return more;
}

/* Without a file: grey bars that roll upwards. */
static void fill_plane(FILE *file, yoke_frame *frame, unsigned plane, uint32_t number)
{
    yoke_frame_view view;
    check(yoke_frame_plane(frame, plane, &view), "find a plane");
    if (file && fread(view.data, 1, view.length, file) != view.length)
        check_file(ferror(file) ? strerror(errno) : "it ends in the middle of a frame");
    size_t stride = frame->planes[plane].stride;
    for (size_t row = 0; !file && row < view.length / stride; row++)
        memset((char *)view.data + row * stride, plane ? 128 : (int)(16 + (row + 4 * number) % 216), stride);
}

static int compare_reports(const void *left, const void *right)
{
    return strncmp(*(char *const *)left, *(char *const *)right, REPORT_BYTES);
}

static void print_reports(yoke_queue queue)
{
    void *reports[READERS];
    for (int reader = 0; reader < READERS; reader++)
        check(yoke_queue_get(queue, yoke_after_ms(PATIENCE_MS), &reports[reader]), "hear from both readers");
    qsort(reports, READERS, sizeof *reports, compare_reports);
    for (int reader = 0; reader < READERS; reader++) {
        if (*(char *)reports[reader])
            printf("%.*s\n", REPORT_BYTES, (char *)reports[reader]);
        check(yoke_message_free(reports[reader]), "free a report");
    }
}

int main(int argc, char **argv)
{
    if (argc > 2) {
        fputs("usage: host [CLIP.y4m]\n", stderr);
        return 2;
    }
    struct y4m clip = {0};
    FILE *file = open_clip(argv[1], &clip);
    FILE *samples = argv[1] ? file : NULL;

    yoke_frame_pool pool;
    yoke_frame_queue queue;
    yoke_frame_end writer;
    yoke_pool report_pool;
    yoke_queue reports;
    check(yoke_attach(), "attach");
    clip.frames.count = FRAMES_UNDER_WAY;
    check(yoke_frame_pool_create(NULL, &clip.frames, &pool),
          "fit four such frames into the region of yoke.yaml");
    check(yoke_frame_queue_create(PICTURES, NULL, &queue), "create the frame queue");
    check(yoke_frame_open_writer(queue, &writer), "become the writer");
    check(yoke_pool_create(REPORTS, REPORT_BYTES, READERS, &report_pool), "create the reports' pool");
    check(yoke_queue_create(REPORTS, &reports), "create the reports' queue");
    print_reports(reports); /* a reader gets only what is put after it has opened */

    uint32_t number = 0;
    for (; has_frame(samples, number); number++) {
        yoke_frame *frame;
        check(yoke_frame_alloc(pool, yoke_after_ms(PATIENCE_MS), &frame), "allocate a frame");
        double time = number * clip.frame_nanoseconds;
        frame->timestamp = time < 0x1p64 ? (uint64_t)time : UINT64_MAX;
        for (unsigned plane = 0; clip.frames.planes[plane].size; plane++)
            fill_plane(samples, frame, plane, number);
        check(yoke_frame_put(writer, 0, frame), "put a frame");
    }
    fclose(file);
    check(yoke_frame_close_end(writer), "end the clip");
    printf("sent: %u frames of %ux%u\n", number, clip.frames.width, clip.frames.height);
    print_reports(reports);
    return EXIT_SUCCESS;
}
