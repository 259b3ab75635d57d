/* A context's core as firmware. The port's start-up code reports how it ends. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/wait.h"
#include "offload/core/core.h"
#include "port/bare/bare.h"
#include "port/bare/console.h"

extern const char yoke_store_image[]; /* from yoke_firmware_store.ld */
static bool is_on_store_stack;

/* Each call is a round trip through the emulator, so output goes by lines. */
static struct {
    char text[128];
    size_t length;
    FILE *stream;
} line;

static int flush(FILE *stream)
{
    (void)stream;
    size_t length = line.length;
    line.length = 0;
    uint32_t file = line.stream == stderr ? OFFLOAD_STDERR : OFFLOAD_STDOUT;
    return length && yoke_host_write(file, line.text, length) < 0 ? EOF : 0;
}

static int put(char character, FILE *stream)
{
    if (stream != line.stream)
        flush(line.stream);
    line.stream = stream;
    line.text[line.length++] = character;
    if ((character == '\n' || line.length == sizeof line.text) && flush(stream) != 0)
        return _FDEV_ERR;
    return (unsigned char)character;
}

static int get(FILE *stream)
{
    flush(stream);
    unsigned char byte;
    int count = yoke_host_read(OFFLOAD_STDIN, &byte, 1);
    return count > 0 ? byte : count == 0 ? _FDEV_EOF : _FDEV_ERR;
}

__attribute__((constructor(101))) static void join(void)
{
    const struct yoke_wire_console *console = yoke_console_open();
    bool in_context = console->argument_count == 0 && console->arguments[0] == OFFLOAD_MAGIC;
    struct offload_wire *wire = in_context ? yoke_port_map(OFFLOAD_WIRE_OFFSET, sizeof *wire) : NULL;
    memcpy(yoke_store_start, yoke_store_image, yoke_host_image_bytes(wire));
    if (!in_context)
        return;
    stdin->get = get;
    stdout->put = stderr->put = put;
    stdout->flush = stderr->flush = flush;
    yoke_host_join(wire);
}

__attribute__((destructor(101))) static void finish_line(void)
{
    flush(stdout);
}

void yoke_store_move_guard(char *old, char *bottom) /* NOLINT(readability-non-const-parameter) */
{
    (void)old;
    if (is_on_store_stack)
        yoke_bare_limit_stack(bottom);
}

static void run_in_store(void)
{
    /* A limit that cannot be moved later must lie where no heap will grow. */
    yoke_bare_limit_stack(store_past_guard(yoke_store_data_end));
    yoke_bare_limit_stack(yoke_store_stack_bottom());
    is_on_store_stack = true;
    yoke_host_run_main();
}

int __wrap_main(int count, char **arguments)
{
    if (!yoke_host_wire)
        return __real_main(count, arguments);
    yoke_bare_move_stack(store_end(), run_in_store);
}

struct waiter {
    int (*attempt)(void *argument);
    void *argument;
};

static int try_or_ask_for_ring(void *context,
                               uint32_t *channels) /* NOLINT(readability-non-const-parameter) */
{
    const struct waiter *waiter = context;
    if (channels) {
        offload_publish(&yoke_host_wire->core_bell.sleepers, 1);
        yoke_port_fence(); /* `sleepers` before the look */
    }
    return waiter->attempt(waiter->argument);
}

int yoke_host_await(int (*attempt)(void *argument), void *argument, yoke_time deadline)
{
    int result = yoke_wait_alone(try_or_ask_for_ring, &(struct waiter){attempt, argument}, NULL, deadline);
    offload_publish(&yoke_host_wire->core_bell.sleepers, 0);
    return result;
}

void yoke_host_announce_word(void)
{
    yoke_port_fence();
    yoke_port_ring(OFFLOAD_HOST_MEMBER, UINT32_MAX);
}

void yoke_host_announce_call(void)
{
    yoke_port_fence();
    if (offload_load(&yoke_host_wire->server_bell.sleepers))
        yoke_host_announce_word();
}

void *yoke_host_find_mapped(uint64_t address, size_t size)
{
    (void)address, (void)size;
    return NULL;
}

bool yoke_host_copy_directly(void *local, uint64_t address, size_t size, bool to_host)
{
    (void)local, (void)address, (void)size, (void)to_host;
    return false;
}

/* What picolibc's fopen() stands on. The two C libraries number only the older errors alike. */

static int with_errno(int64_t result)
{
    if (result >= 0 && result <= INT32_MAX)
        return (int)result;
    errno = result < 0 && result >= -ERANGE ? (int)-result : EIO;
    return -1;
}

static const char *mode_of(int flags)
{
    bool both = (flags & O_ACCMODE) == O_RDWR;
    if (flags & O_APPEND)
        return both ? "a+" : "a";
    if (flags & O_EXCL)
        return both ? "w+x" : "wx";
    if (flags & O_TRUNC)
        return both ? "w+" : "w";
    return (flags & O_ACCMODE) == O_RDONLY ? "r" : "r+";
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
int open(const char *path, int flags, ...)
{
    return with_errno(yoke_host_wire ? yoke_host_open(path, mode_of(flags)) : -EACCES);
}

ssize_t read(int file, void *bytes, size_t size)
{
    return with_errno(yoke_host_wire ? yoke_host_read((uint32_t)file, bytes, size) : -EBADF);
}

ssize_t write(int file, const void *bytes, size_t size)
{
    return with_errno(yoke_host_wire ? yoke_host_write((uint32_t)file, bytes, size) : -EBADF);
}

off_t lseek(int file, off_t offset, int origin)
{
    return with_errno(yoke_host_wire ? yoke_host_seek((uint32_t)file, offset, origin) : -EBADF);
}

int close(int file)
{
    return with_errno(yoke_host_wire ? yoke_host_close((uint32_t)file) : -EBADF);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
