/* Copies one stream into another. A filter would do its work in place of the memcpy(). */
#include <string.h>

#include "check.h"

int main(void)
{
    yoke_stream_end input, output;
    check(yoke_attach(), "attach");
    check(yoke_stream_open("out", YOKE_STREAM_READER, YOKE_FOREVER, &input), "open the input");
    check(yoke_stream_open("back", YOKE_STREAM_WRITER, YOKE_FOREVER, &output), "open the output");

    yoke_stream_span from, to;
    int result;
    while ((result = yoke_stream_acquire(input, 1, SIZE_MAX, YOKE_FOREVER, &from)) != YOKE_ERROR_END) {
        check(result, "read");
        for (uint32_t done = 0; done < from.size; done += to.size) {
            check(yoke_stream_acquire(output, 1, from.size - done, YOKE_FOREVER, &to), "write");
            memcpy(to.bytes, (const char *)from.bytes + done, to.size);
            check(yoke_stream_release(output, to.size), "release the output");
            check(yoke_stream_release(input, to.size), "release the input");
        }
    }
    check(yoke_stream_finish(output), "finish");
    return EXIT_SUCCESS;
}
