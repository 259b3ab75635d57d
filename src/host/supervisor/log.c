#include "host/supervisor/log.h"

#include <stdlib.h>
#include <string.h>
#include <sys/queue.h>

struct line {
    TAILQ_ENTRY(line) of_all, of_core;
    uint64_t number;
    uint32_t size;
    uint8_t core;
    bool remark;
    char text[];
};
TAILQ_HEAD(lines, line);

struct core_log {
    struct lines lines;
    size_t bytes;
    uint64_t latest, last_dropped;
    size_t unfinished_size;
    char unfinished[LOG_LINE_BYTES + 1];
};

struct log {
    const struct system *system;
    log_listener *listener;
    void *context;
    struct lines lines;
    uint64_t latest;
    struct core_log cores[];
};

struct log *log_open(const struct system *system, log_listener *listener, void *context)
{
    struct log *log = calloc(1, sizeof *log + (size_t)system->core_count * sizeof *log->cores);
    if (!log)
        return NULL;
    *log = (struct log){.system = system, .listener = listener, .context = context};
    TAILQ_INIT(&log->lines);
    for (int core = 0; core < system->core_count; core++)
        TAILQ_INIT(&log->cores[core].lines);
    return log;
}

void log_close(struct log *log)
{
    for (struct line *line = log ? TAILQ_FIRST(&log->lines) : NULL, *next; line; line = next) {
        next = TAILQ_NEXT(line, of_all);
        free(line);
    }
    free(log);
}

static void keep(struct log *log, int core, const char *text, size_t size, bool remark)
{
    struct core_log *own = &log->cores[core];
    own->latest = ++log->latest;
    struct line *line = malloc(sizeof *line + size);
    if (!line) {
        own->last_dropped = own->latest;
        return;
    }
    *line =
        (struct line){.number = own->latest, .size = (uint32_t)size, .core = (uint8_t)core, .remark = remark};
    memcpy(line->text, text, size);
    TAILQ_INSERT_TAIL(&log->lines, line, of_all);
    TAILQ_INSERT_TAIL(&own->lines, line, of_core);
    own->bytes += sizeof *line + size;

    for (struct line *oldest = TAILQ_FIRST(&own->lines), *next; own->bytes > LOG_CORE_BYTES; oldest = next) {
        next = TAILQ_NEXT(oldest, of_core);
        TAILQ_REMOVE(&log->lines, oldest, of_all);
        TAILQ_REMOVE(&own->lines, oldest, of_core);
        own->bytes -= sizeof *oldest + oldest->size;
        own->last_dropped = oldest->number;
        free(oldest);
    }
}

static void finish_line(struct log *log, int core)
{
    struct core_log *own = &log->cores[core];
    own->unfinished[own->unfinished_size++] = '\n';
    keep(log, core, own->unfinished, own->unfinished_size, false);
    log->listener(log->context, core, own->unfinished, own->unfinished_size);
    own->unfinished_size = 0;
}

void log_add(struct log *log, int core, const char *text, size_t size)
{
    struct core_log *own = &log->cores[core];
    for (size_t index = 0; index < size; index++) {
        if (text[index] == '\n' || own->unfinished_size == LOG_LINE_BYTES)
            finish_line(log, core);
        if (text[index] != '\n')
            own->unfinished[own->unfinished_size++] = text[index];
    }
}

void log_end_line(struct log *log, int core)
{
    if (log->cores[core].unfinished_size)
        finish_line(log, core);
}

void log_remark(struct log *log, int core, const char *text, size_t size)
{
    keep(log, core, text, size, true);
}

void log_visit_last(const struct log *log, int core, uint64_t seen, int count,
                    void (*visit)(void *context, const char *text, size_t size), void *context)
{
    for (const struct line *line = TAILQ_LAST(&log->cores[core].lines, lines);
         line && line->number > seen && count > 0; line = TAILQ_PREV(line, lines, of_core)) {
        if (!line->remark) {
            visit(context, line->text, line->size - 1);
            count--;
        }
    }
}

uint64_t log_latest(const struct log *log, int core)
{
    return core < 0 ? log->latest : log->cores[core].latest;
}

bool log_write(const struct log *log, int core, uint64_t seen, FILE *file)
{
    const struct line *first = NULL;
    for (const struct line *line = TAILQ_LAST(&log->lines, lines); line && line->number > seen;
         line = TAILQ_PREV(line, lines, of_all))
        first = line;
    for (const struct line *line = first; line; line = TAILQ_NEXT(line, of_all)) {
        if (core < 0 && !line->remark)
            fprintf(file, LOG_PREFIX, log->system->cores[line->core].name);
        if (core < 0 || core == line->core)
            fwrite(line->text, 1, line->size, file);
    }
    for (int id = 0; id < log->system->core_count; id++)
        if ((core < 0 || core == id) && log->cores[id].last_dropped > seen)
            return false;
    return true;
}
