/* The host's files as streams of the GNU C library. */
#include <errno.h>
#include <stdio.h>

#include "offload/core/core.h"

FILE *__real_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode);
FILE *__wrap_fopen64(const char *path, const char *mode);

static uint32_t file_of(void *cookie)
{
    return (uint32_t)(uintptr_t)cookie;
}

static int64_t with_errno(int64_t result)
{
    if (result >= 0)
        return result;
    errno = (int)-result;
    return -1;
}

static ssize_t read_stream(void *cookie, char *bytes, size_t size)
{
    return (ssize_t)with_errno(yoke_host_read(file_of(cookie), bytes, size));
}

static ssize_t write_stream(void *cookie, const char *bytes, size_t size)
{
    size_t done = 0;
    for (int64_t step; done < size; done += (size_t)step)
        if ((step = with_errno(yoke_host_write(file_of(cookie), bytes + done, size - done))) <= 0)
            break;
    return (ssize_t)done;
}

static int seek_stream(void *cookie, off64_t *offset, int origin)
{
    *offset = with_errno(yoke_host_seek(file_of(cookie), *offset, origin));
    return *offset < 0 ? -1 : 0;
}

static int close_stream(void *cookie)
{
    return (int)with_errno(yoke_host_close(file_of(cookie)));
}

static FILE *open_stream(uintptr_t file, const char *mode)
{
    return fopencookie((void *)file, mode,
                       (cookie_io_functions_t){read_stream, write_stream, seek_stream, close_stream});
}

void yoke_host_replace_streams(void)
{
    stdin = open_stream(OFFLOAD_STDIN, "r");
    stdout = open_stream(OFFLOAD_STDOUT, "w");
    stderr = open_stream(OFFLOAD_STDERR, "w");
    static char input[BUFSIZ]; /* so that it takes nothing from a heap in the store */
    setvbuf(stdin, input, _IOFBF, sizeof input);
    /* The host buffers, so output keeps its order with the host's own, and a fault loses none. */
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    if (!yoke_host_wire)
        return __real_fopen(path, mode);
    int64_t file = with_errno(yoke_host_open(path, mode));
    FILE *stream = file < 0 ? NULL : open_stream((uintptr_t)file, mode);
    if (file >= 0 && !stream)
        yoke_host_close((uint32_t)file);
    return stream;
}

FILE *__wrap_fopen64(const char *path, const char *mode)
{
    return __wrap_fopen(path, mode);
}
