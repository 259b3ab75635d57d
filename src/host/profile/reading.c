#include "host/profile/reading.h"

#include <string.h>

#include "host/allocated.h"
#include "host/json_text.h"

#define UNKNOWN "(unknown)"

void reading_visit(struct reading *reading, enum record_kind kind,
                   void (*visit)(struct reading *reading, const struct recorded_block *block,
                                 const void *record, void *context),
                   void *context)
{
    for (size_t number = 1; number < reading->recording->blocks && number < RECORDING_BLOCKS; number++) {
        const struct recorded_block *block =
            (const void *)((const char *)reading->recording + number * RECORDING_BLOCK_BYTES);
        /* A copy, since a process that has escaped the supervisor may still be writing. */
        const struct recorded_block head = *block;
        if (head.kind != kind || head.core >= reading->cores || head.count > records_per_block(kind))
            continue;
        for (size_t index = 0; index < head.count; index++)
            visit(reading, &head, block->records + index * record_size(kind), context);
    }
}

/* Makes room for one more, by doubling. */
static void *grown(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : allocated(reallocarray(items, count ? 2 * count : 1, size));
}

static void add_module(struct reading *reading, const struct recorded_block *block, const void *record,
                       void *unused)
{
    (void)unused;
    const struct recorded_module *module = record;
    if (!memchr(module->path, '\0', sizeof module->path))
        return;
    reading->modules = grown(reading->modules, reading->module_count, sizeof *reading->modules);
    reading->modules[reading->module_count++] =
        (struct loaded_module){module, block->core, block->model, symbols_of(&reading->files, module->path)};
}

static int by_model(const void *one, const void *other)
{
    const struct loaded_module *a = one, *b = other;
    return (a->model > b->model) - (a->model < b->model);
}

static const struct loaded_module *module_at(const struct reading *reading, uint32_t model, uint64_t address)
{
    const struct loaded_module key = {.model = model}, *module = NULL;
    if (reading->module_count)
        module = bsearch(&key, reading->modules, reading->module_count, sizeof key, by_model);
    if (!module)
        return NULL;
    while (module > reading->modules && module[-1].model == model)
        module--;
    for (; module < reading->modules + reading->module_count && module->model == model; module++) {
        if (address >= module->record->start && address < module->record->end)
            return module;
    }
    return NULL;
}

static void add_site(struct reading *reading, const struct recorded_block *block, const void *record,
                     void *unused)
{
    (void)unused;
    const struct recorded_site *site = record;
    if (!site->counts.first.accesses)
        return;
    struct place place = {0};
    const struct loaded_module *module = module_at(reading, block->model, site->address);
    if (module)
        symbols_place(module->symbols, site->address - module->record->bias, &place);
    reading->sites = grown(reading->sites, reading->site_count, sizeof *reading->sites);
    reading->sites[reading->site_count++] =
        (struct named_site){.record = site,
                            .core = block->core,
                            .function = json_text(place.function[0] ? place.function : UNKNOWN),
                            .file = place.line ? json_text(place.file) : json_null(),
                            .line = place.line};
}

void reading_open(struct reading *reading, const struct recording *recording, uint32_t cores)
{
    *reading = (struct reading){.recording = recording, .cores = cores};
    reading_visit(reading, RECORD_MODULE, add_module, NULL);
    if (reading->module_count)
        qsort(reading->modules, reading->module_count, sizeof *reading->modules, by_model);
    reading_visit(reading, RECORD_SITE, add_site, NULL);
}

void reading_close(struct reading *reading)
{
    for (struct named_site *site = reading->sites; site < reading->sites + reading->site_count; site++) {
        json_decref(site->function);
        json_decref(site->file);
        json_decref(site->data_name);
    }
    free(reading->sites);
    free(reading->modules);
    symbols_free(reading->files);
}

static int by_record(const void *one, const void *other)
{
    const struct named_site *a = one, *b = other;
    return (a->record > b->record) - (a->record < b->record);
}

struct named_site *reading_site(const struct reading *reading, uint32_t offset)
{
    if (!reading->site_count || offset >= RECORDING_BYTES)
        return NULL;
    const struct named_site key = {.record = (const void *)((const char *)reading->recording + offset)};
    return bsearch(&key, reading->sites, reading->site_count, sizeof key, by_record);
}

const char *reading_name_datum(struct reading *reading, uint32_t model, struct recorded_datum datum)
{
    const struct loaded_module *module = module_at(reading, model, datum.address);
    const char *symbol = module ? symbols_name(module->symbols, datum.address - module->record->bias) : NULL;
    if (symbol)
        return symbol;
    struct named_site *site = reading_site(reading, datum.first_site);
    if (!site || !site->line) /* such as the memset() in firmware's malloc() */
        site = reading_site(reading, datum.last_site);
    if (!site)
        return UNKNOWN;
    if (!site->data_name)
        site->data_name =
            allocated(site->line ? json_sprintf("data used at %s:%d", basename(json_string_value(site->file)),
                                                site->line)
                                 : json_sprintf("data used in %s", json_string_value(site->function)));
    return json_string_value(site->data_name);
}
