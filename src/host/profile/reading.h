/* A finished recording, with its addresses turned into names. The cores could have written anything there, so
 * every count and offset is checked. */
#ifndef YOKE_HOST_PROFILE_READING_H
#define YOKE_HOST_PROFILE_READING_H

#include <jansson.h>

#include "host/profile/symbols.h"
#include "model/profile/recording.h"

/* A site that was reached. */
struct named_site {
    const struct recorded_site *record;
    uint32_t core;
    json_t *function;
    json_t *file;      /* a string, or null */
    int line;          /* or 0 */
    json_t *data_name; /* for data without a symbol that it uses; made on demand */
};

struct loaded_module {
    const struct recorded_module *record;
    uint32_t core, model;
    struct symbols *symbols;
};

struct reading {
    const struct recording *recording;
    uint32_t cores;
    struct symbols *files;
    struct loaded_module *modules; /* by model */
    size_t module_count;
    struct named_site *sites; /* in the recording's order */
    size_t site_count;
};

void reading_open(struct reading *reading, const struct recording *recording, uint32_t cores);
void reading_close(struct reading *reading);

/* Calls `visit` for each record of a kind. */
void reading_visit(struct reading *reading, enum record_kind kind,
                   void (*visit)(struct reading *reading, const struct recorded_block *block,
                                 const void *record, void *context),
                   void *context);

/* The site at an offset, or NULL. */
struct named_site *reading_site(const struct reading *reading, uint32_t offset);

/* Valid until the reading is closed. */
const char *reading_name_datum(struct reading *reading, uint32_t model, struct recorded_datum datum);

#endif
