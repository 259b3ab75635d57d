/* `yoke prof`: makes the recording that the cores count in, and reports from it. The profile is a JSON
 * document, which docs/profiling.md describes, and the other two forms are written from that. */
#ifndef YOKE_HOST_PROFILE_PROFILE_H
#define YOKE_HOST_PROFILE_PROFILE_H

#include <jansson.h>

#include "host/system.h"
#include "model/profile/recording.h"

/* Every core that this process starts from now on counts in the result. NULL on failure. */
const struct recording *profile_begin(const struct system *system, struct problem *problem);

json_t *profile_collect(const struct recording *recording, const struct system *system, double seconds);

/* Each table has at most `rows` rows for a core. */
void profile_write_text(FILE *file, const json_t *profile, size_t rows);
void profile_write_page(FILE *file, const json_t *profile);

/* For the files of this folder. */

struct reading;
json_t *profile_collisions(struct reading *reading, const struct system *system);

/* Sorts a list of objects by these numbers, the largest first. Ties keep their order. `keys` ends with NULL.
 */
void profile_sort(json_t *list, const char *const *keys);

static inline json_int_t row_number(const json_t *row, const char *key)
{
    return json_integer_value(json_object_get(row, key));
}

/* "" for null. */
static inline const char *row_text(const json_t *row, const char *key)
{
    const char *text = json_string_value(json_object_get(row, key));
    return text ? text : "";
}

#endif
