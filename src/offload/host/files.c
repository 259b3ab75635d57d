/* A core's streams, as the host's. */
#include <errno.h>
#include <limits.h>
#include <string.h>

#include "offload/host/internal.h"

enum {
    MODE_BYTES = 16
};

static int open_file(yoke_context *context, size_t size)
{
    if (!(context->flags & YOKE_CONTEXT_FILES))
        return -EACCES;
    /* A copy, which the core cannot change while it is in use. */
    char text[MODE_BYTES + PATH_MAX + 2] = "", mode[MODE_BYTES];
    if (size > sizeof text - 2)
        return -ENAMETOOLONG;
    memcpy(text, context->wire->buffer, size);
    if (snprintf(mode, sizeof mode, "%se", text) >= (int)sizeof mode)
        return -EINVAL;
    for (int index = OFFLOAD_FIRST_FILE; index < CONTEXT_FILES; index++) {
        if (context->files[index])
            continue;
        context->files[index] = fopen(text + strlen(text) + 1, mode);
        if (!context->files[index])
            return -errno;
        setvbuf(context->files[index], NULL, _IONBF, 0); /* the core buffers */
        return index;
    }
    return -EMFILE;
}

static FILE *find(const yoke_context *context, uint32_t index)
{
    FILE *const standard[] = {[OFFLOAD_STDIN] = stdin, [OFFLOAD_STDOUT] = stdout, [OFFLOAD_STDERR] = stderr};
    if (index < OFFLOAD_FIRST_FILE)
        return standard[index];
    return index < CONTEXT_FILES ? context->files[index] : NULL;
}

/* Takes no more than a line, which is all that a terminal has, and leaves the rest to the host. */
static size_t read_line(unsigned char *bytes, size_t size)
{
    size_t count = 0;
    for (int byte = 0; byte != '\n' && count < size && (byte = getchar()) != EOF;)
        bytes[count++] = (unsigned char)byte;
    return count;
}

static int read_file(FILE *file, unsigned char *bytes, size_t size)
{
    clearerr(file);
    size_t count = file == stdin ? read_line(bytes, size) : fread(bytes, 1, size, file);
    return count == 0 && ferror(file) ? -errno : (int)count;
}

int yoke_files_serve(yoke_context *context, const struct offload_call *call)
{
    if (call->operation == OFFLOAD_OPEN)
        return open_file(context, call->size);
    FILE *file = find(context, call->index);
    if (!file)
        return -EBADF;
    switch (call->operation) {
    case OFFLOAD_READ:
        return read_file(file, context->wire->buffer, call->size);
    case OFFLOAD_WRITE:
        return fwrite(context->wire->buffer, 1, call->size, file) == call->size ? (int)call->size : -errno;
    case OFFLOAD_SEEK:
        if (call->index < OFFLOAD_FIRST_FILE)
            return -ESPIPE;
        if (fseeko(file, (off_t)call->value, (int)call->size) != 0)
            return -errno;
        context->wire->value = (uint64_t)ftello(file);
        return 0;
    case OFFLOAD_CLOSE:
        if (call->index < OFFLOAD_FIRST_FILE)
            return 0;
        context->files[call->index] = NULL;
        return fclose(file) == 0 ? 0 : -errno;
    default:
        return -ENOSYS;
    }
}

void yoke_files_close(yoke_context *context)
{
    for (uint32_t index = OFFLOAD_FIRST_FILE; index < CONTEXT_FILES; index++)
        if (context->files[index])
            yoke_files_serve(context, &(struct offload_call){.operation = OFFLOAD_CLOSE, .index = index});
}
