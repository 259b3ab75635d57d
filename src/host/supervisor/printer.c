#include "host/supervisor/printer.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

#include "port/linux/threads.h"

enum {
    QUEUE_BYTES = 256 * 1024
};

/* One write. Up to PIPE_BUF bytes reach a pipe without HOST's getting in between. */
struct batch {
    STAILQ_ENTRY(batch) later;
    int stream;
    size_t size, room;
    char text[];
};

struct printer {
    pthread_t thread;
    int event;
    struct batch *writing; /* the thread's */
    pthread_mutex_t lock;  /* for the rest */
    pthread_cond_t work;
    STAILQ_HEAD(, batch) batches;
    struct batch *last; /* or NULL */
    size_t bytes;
    int error;
    bool closing;
};

/* Returns 0 or an errno value. The one place where the thread can be cancelled. */
static int write_batch(const struct batch *batch)
{
    int error = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_ENABLE, NULL);
    for (size_t done = 0; done < batch->size && !error;) {
        ssize_t written = write(batch->stream, batch->text + done, batch->size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = batch->stream, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            error = errno;
    }
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    return batch->stream == STDOUT_FILENO ? error : 0;
}

static struct batch *take_batch(struct printer *printer)
{
    struct batch *batch = STAILQ_FIRST(&printer->batches);
    if (batch)
        STAILQ_REMOVE_HEAD(&printer->batches, later);
    if (batch == printer->last)
        printer->last = NULL;
    return batch;
}

static void *print(void *context)
{
    struct printer *printer = context;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
    pthread_mutex_lock(&printer->lock);
    while (!printer->closing || printer->last) {
        struct batch *batch = printer->writing = take_batch(printer);
        if (!batch) {
            pthread_cond_wait(&printer->work, &printer->lock);
            continue;
        }
        pthread_mutex_unlock(&printer->lock);
        int error = write_batch(batch);
        pthread_mutex_lock(&printer->lock);

        bool was_full = printer->bytes >= QUEUE_BYTES;
        printer->bytes -= batch->room;
        if ((was_full && printer->bytes < QUEUE_BYTES) || (error && !printer->error))
            eventfd_write(printer->event, 1);
        if (!printer->error)
            printer->error = error;
        printer->writing = NULL;
        free(batch);
    }
    pthread_mutex_unlock(&printer->lock);
    return NULL;
}

struct printer *printer_open(void)
{
    struct printer *printer = malloc(sizeof *printer);
    if (!printer)
        return NULL;
    *printer = (struct printer){.event = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK),
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .work = PTHREAD_COND_INITIALIZER};
    STAILQ_INIT(&printer->batches);
    if (printer->event >= 0) {
        if (yoke_port_start_thread_with(&printer->thread, "yoke-printer", print, printer) == 0)
            return printer;
        int error = errno;
        close(printer->event);
        errno = error;
    }
    free(printer);
    return NULL;
}

static struct batch *batch_with_room(struct printer *printer, int stream, size_t size)
{
    struct batch *batch = printer->last;
    if (batch && batch->stream == stream && size <= batch->room - batch->size)
        return batch;
    size_t room = size > PIPE_BUF ? size : PIPE_BUF;
    batch = malloc(sizeof *batch + room);
    if (!batch)
        return NULL;
    *batch = (struct batch){.stream = stream, .room = room};
    STAILQ_INSERT_TAIL(&printer->batches, batch, later);
    printer->last = batch;
    printer->bytes += room;
    pthread_cond_signal(&printer->work);
    return batch;
}

void printer_add(struct printer *printer, int stream, const char *prefix, const char *text, size_t size)
{
    size_t prefix_size = strlen(prefix);
    pthread_mutex_lock(&printer->lock);
    struct batch *batch = batch_with_room(printer, stream, prefix_size + size);
    if (batch) {
        memcpy(mempcpy(batch->text + batch->size, prefix, prefix_size), text, size);
        batch->size += prefix_size + size;
    } else {
        printer->error = ENOMEM;
    }
    pthread_mutex_unlock(&printer->lock);
}

bool printer_has_room(struct printer *printer)
{
    pthread_mutex_lock(&printer->lock);
    bool room = printer->bytes < QUEUE_BYTES;
    pthread_mutex_unlock(&printer->lock);
    return room;
}

int printer_descriptor(const struct printer *printer)
{
    return printer->event;
}

int printer_acknowledge(struct printer *printer)
{
    eventfd_t count;
    eventfd_read(printer->event, &count);
    pthread_mutex_lock(&printer->lock);
    int error = printer->error;
    pthread_mutex_unlock(&printer->lock);
    return error;
}

int printer_close(struct printer *printer, int seconds)
{
    if (!printer)
        return 0;
    pthread_mutex_lock(&printer->lock);
    printer->closing = true;
    pthread_cond_signal(&printer->work);
    pthread_mutex_unlock(&printer->lock);

    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += seconds;
    if (pthread_clockjoin_np(printer->thread, NULL, CLOCK_MONOTONIC, seconds < 0 ? NULL : &deadline) != 0) {
        pthread_cancel(printer->thread);
        pthread_join(printer->thread, NULL);
    }
    free(printer->writing);
    while (printer->last)
        free(take_batch(printer));
    int error = printer->error;
    close(printer->event);
    free(printer);
    return error;
}
