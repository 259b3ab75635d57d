/* Reads a file straight into one stream, and writes what comes back in another, from one thread. */
#include "check.h"

enum {
    BACK,
    OUT
};

static _Noreturn void fail(const char *path)
{
    perror(path);
    exit(EXIT_FAILURE);
}

static yoke_stream_end create_and_open(const char *name, yoke_stream_role role)
{
    yoke_stream stream;
    yoke_stream_end end;
    check(yoke_stream_create(name, &(yoke_stream_config){.capacity = 64 << 10}, &stream), "create a stream");
    check(yoke_stream_open_handle(stream, role, &end), "open a stream");
    check(yoke_stream_await_peer(end, yoke_after_ms(30000)), "find the core");
    return end;
}

/* Returns whether the file has more. */
static bool send_some(yoke_stream_end end, FILE *file, const char *path)
{
    yoke_stream_span span;
    check(yoke_stream_acquire(end, 1, SIZE_MAX, YOKE_NO_WAIT, &span), "write");
    check(yoke_stream_release(end, fread(span.bytes, 1, span.size, file)), "release");
    if (ferror(file))
        fail(path);
    if (!feof(file))
        return true;
    check(yoke_stream_cancel(end), "give back the rest");
    check(yoke_stream_finish(end), "finish");
    return false;
}

/* Returns whether the stream has more. */
static bool receive_some(yoke_stream_end end, FILE *file, const char *path)
{
    yoke_stream_span span;
    int result = yoke_stream_acquire(end, 1, SIZE_MAX, YOKE_NO_WAIT, &span);
    if (result == YOKE_ERROR_END)
        return false;
    check(result, "read");
    if (fwrite(span.bytes, 1, span.size, file) != span.size)
        fail(path);
    check(yoke_stream_release(end, span.size), "release");
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: yoke run -- INPUT NEW-FILE\n");
        return EXIT_FAILURE;
    }
    FILE *input = fopen(argv[1], "rb");
    if (!input)
        fail(argv[1]);
    FILE *output = fopen(argv[2], "wbx");
    if (!output)
        fail(argv[2]);

    yoke_stream_end ends[2];
    check(yoke_attach(), "attach");
    ends[OUT] = create_and_open("out", YOKE_STREAM_WRITER);
    ends[BACK] = create_and_open("back", YOKE_STREAM_READER);
    for (bool sending = true, receiving = true; receiving;) {
        if (check(yoke_wait_any(ends, sending ? 2 : 1, YOKE_FOREVER), "wait") == OUT)
            sending = send_some(ends[OUT], input, argv[1]);
        else
            receiving = receive_some(ends[BACK], output, argv[2]);
    }
    fclose(input);
    if (fclose(output) != 0)
        fail(argv[2]);
    return EXIT_SUCCESS;
}
