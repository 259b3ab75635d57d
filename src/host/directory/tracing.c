/* Turns the members' recording on and off, and notes meanwhile what each handle stands for. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/directory/queue.h"
#include "host/trace/catalogue.h"
#include "ipc/frame_wire.h"
#include "ipc/lane.h"

static int catalogue = -1;

static void note(yoke_handle handle, yoke_handle whole, const char *name)
{
    if (catalogue < 0)
        return;
    struct catalogue_entry entry = {.handle = handle, .whole = whole};
    snprintf(entry.name, sizeof entry.name, "%s", name);
    (void)!write(catalogue, &entry, sizeof entry); /* without it the trace shows a number */
}

void tracing_note_queue(const struct queue *queue)
{
    note(queue->handle, queue->handle, queue->name);
    yoke_store(&yoke_queue_at(yoke_handle_index(queue->handle))->untraced,
               catalogue < 0 ? queue->handle : YOKE_NO_HANDLE);
}

void tracing_note_object(const struct object *object)
{
    const struct yoke_wire_frame_end *end = object->kind == &frame_end_kind ? object->state : NULL;
    note(object->handle, end ? end->queue : object->handle, object->name);
}

static bool ticks_are_sound(void)
{
    char source[32] = "";
    FILE *file = fopen("/sys/devices/system/clocksource/clocksource0/current_clocksource", "re");
    if (!file)
        return false;
    bool sound = fgets(source, sizeof source, file) && strcmp(source, YOKE_PORT_TICKS_SOURCE "\n") == 0;
    fclose(file);
    return sound;
}

static void tell_members(uint32_t tracing)
{
    YOKE_UNCACHED(yoke_local.header)->tracing = tracing;
    yoke_port_fence(); /* `tracing` before `attention`, whose reader clears it, fences, and then looks */
    for (struct queue *queue = queue_next(NULL); queue; queue = queue_next(queue)) {
        tracing_note_queue(queue);
        yoke_store(&yoke_queue_at(yoke_handle_index(queue->handle))->attention, 1);
    }
}

int tracing_start(int *names, struct problem *problem)
{
    if (catalogue >= 0)
        return problem_set(problem, YOKE_ERROR_EXISTS, "another `yoke trace` is recording this system");
    *names = catalogue = memfd_create("yoke-trace-names", MFD_CLOEXEC);
    if (catalogue < 0)
        return problem_set(problem, YOKE_ERROR_SYSTEM, "cannot begin a trace: %s", strerror(errno));
    for (struct object *object = object_next(NULL); object; object = object_next(object))
        tracing_note_object(object);
    uint32_t tracing = ticks_are_sound() ? YOKE_TRACING_BY_TICKS : YOKE_TRACING_BY_CLOCK;
    tell_members(tracing);
    return (int)tracing;
}

void tracing_stop(void)
{
    if (catalogue < 0)
        return;
    close(catalogue);
    catalogue = -1;
    tell_members(0);
}
