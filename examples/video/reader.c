/* The loop that both readers run. */
#include "video.h"

static void send_report(void (*write)(char *report))
{
    yoke_pool pool;
    yoke_queue host;
    void *report;
    check(yoke_pool_open(REPORTS, YOKE_FOREVER, &pool), "open the reports' pool");
    check(yoke_queue_open(REPORTS, YOKE_FOREVER, &host), "find the host");
    check(yoke_pool_alloc(pool, REPORT_BYTES, YOKE_FOREVER, &report), "allocate a report");
    *(char *)report = '\0';
    if (write)
        write(report);
    check(yoke_queue_put(host, report), "report");
}

void read_frames(uint32_t planes, void (*inspect)(const yoke_frame *frame), void (*summarise)(char *report))
{
    yoke_frame_queue queue;
    yoke_frame_end reader;
    check(yoke_attach(), "attach");
    check(yoke_frame_queue_open(PICTURES, YOKE_FOREVER, &queue), "open the frame queue");
    check(yoke_frame_open_reader(queue, &reader), "become a reader");
    check(yoke_frame_set_touched(reader, planes), "choose planes");
    send_report(NULL);

    yoke_frame *frame;
    int result;
    while ((result = yoke_frame_get(reader, 0, YOKE_FOREVER, &frame)) == YOKE_OK) {
        inspect(frame);
        check(yoke_frame_free(frame), "free a frame");
    }
    if (result == YOKE_ERROR_END)
        send_report(summarise);
    else if (result != YOKE_ERROR_PEER_GONE) /* a host that gives up has said why */
        check(result, "get a frame");
}
