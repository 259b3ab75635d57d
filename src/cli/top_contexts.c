/* The table of offload contexts. They belong to no system, so it lists those of all the user's processes. */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <yoke/offload.h>

#include "cli/top_sample.h"
#include "host/json_text.h"
#include "host/system.h"
#include "offload/card.h"

static const char *state_of(const struct offload_card *card, const struct offload_wire *wire)
{
    if (card->process) {
        bool awaits_host = wire->called != wire->answered && wire->call.operation == OFFLOAD_STOP;
        bool awaits_run = wire->called != wire->answered && wire->call.operation == OFFLOAD_START;
        return awaits_host ? "stopped" : awaits_run ? "loaded" : "running";
    }
    if (!card->starts)
        return "empty";
    return card->ending == YOKE_STOP_EXIT ? "exited" : card->ending == YOKE_STOP_KILLED ? "killed" : "failed";
}

static json_t *name_of(int process)
{
    char name[32] = "";
    int file = openat(process, "comm", O_RDONLY | O_CLOEXEC);
    if (file >= 0 && read(file, name, sizeof name - 1) > 0)
        name[strcspn(name, "\n")] = '\0';
    if (file >= 0)
        close(file);
    return json_text(name);
}

/* NULL unless the process is this context's host. */
static json_t *describe(struct meter *meter, int process, pid_t host, int memory, int number)
{
    static struct offload_wire wire;
    struct offload_card card;
    struct stat file;
    if (fstat(memory, &file) != 0 || pread(memory, &card, sizeof card, OFFLOAD_CARD_OFFSET) != sizeof card ||
        card.version != OFFLOAD_VERSION || card.host != host || card.target > TARGET_M33 ||
        pread(memory, &wire, offsetof(struct offload_wire, buffer), OFFLOAD_WIRE_OFFSET) <= 0)
        return NULL;
    uint32_t moved = 0, waiting = 0;
    for (yoke_mailbox mailbox = 0; mailbox < YOKE_MAILBOXES; mailbox++) {
        moved += mailbox == YOKE_MAILBOX_IN ? 0 : wire.core.moved[mailbox];
        waiting += mailbox == YOKE_MAILBOX_IN ? 0 : offload_count(&wire, mailbox);
    }
    uintmax_t key = file.st_ino;
    uint32_t sent = meter_rise(meter, moved, UINT32_MAX, "sent %ju", key);
    uint32_t received = meter_rise(meter, wire.core.moved[YOKE_MAILBOX_IN], UINT32_MAX, "received %ju", key);
    return json_pack("{so so ss? ss so so so si si sI}", "host", name_of(process), "context",
                     json_sprintf("%d.%d", host, number), "target",
                     card.starts ? target_name((enum target)card.target) : NULL, "state",
                     state_of(&card, &wire), "load",
                     card.process ? meter_load(meter, meter_process(meter, card.process)) : json_null(),
                     "sent/s", meter_rate(meter, sent), "received/s", meter_rate(meter, received), "in",
                     (int)offload_count(&wire, YOKE_MAILBOX_IN), "out", (int)waiting, "restarts",
                     (json_int_t)(card.starts - (card.starts > 0)));
}

static void search_process(struct meter *meter, int process, pid_t host, json_t *rows)
{
    static const char wanted[] = "/memfd:" OFFLOAD_MEMORY_NAME " (deleted)";
    struct stat owner;
    if (fstat(process, &owner) != 0 || owner.st_uid != geteuid())
        return;
    int folder = openat(process, "fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *descriptors = folder < 0 ? NULL : fdopendir(folder);
    int count = 0;
    for (struct dirent *entry; descriptors && (entry = readdir(descriptors));) {
        char link[sizeof wanted + 1] = "";
        if (readlinkat(folder, entry->d_name, link, sizeof link - 1) < 0 || strcmp(link, wanted) != 0)
            continue;
        int memory = openat(folder, entry->d_name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        if (memory < 0)
            continue;
        count += json_array_append_new(rows, describe(meter, process, host, memory, count)) == 0;
        close(memory);
    }
    if (descriptors)
        closedir(descriptors);
}

void top_describe_contexts(struct meter *meter, json_t *tables)
{
    json_t *rows = json_array();
    DIR *processes = opendir("/proc");
    for (struct dirent *entry; processes && (entry = readdir(processes));) {
        pid_t host = (pid_t)strtol(entry->d_name, NULL, 10);
        int process =
            host > 0 ? openat(dirfd(processes), entry->d_name, O_PATH | O_DIRECTORY | O_CLOEXEC) : -1;
        if (process < 0)
            continue;
        search_process(meter, process, host, rows);
        close(process);
    }
    if (processes)
        closedir(processes);
    json_object_set_new(tables, "contexts", rows);
}
