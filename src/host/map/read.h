/* Reads the keys of a system file that concern memories. They depend on the board and on each other, so
 * system.c only notes where they are until it reaches `memories`. */
#ifndef YOKE_HOST_MAP_READ_H
#define YOKE_HOST_MAP_READ_H

#include "host/system_values.h"

/* The `least` of a key whose reader is map_note_key() or map_note_core_key(). */
enum map_key {
    MAP_BOARD,
    MAP_VARIANT,
    MAP_KCONFIG,
    MAP_SETTINGS,
    MAP_CHECKS,
    MAP_KEYS
};

enum map_core_key {
    MAP_CORE_AS,
    MAP_CORE_ABI,
    MAP_CORE_MPU,
    MAP_CORE_PLACE,
    MAP_CORE_PROCESSOR,
    MAP_CORE_SEGMENTS,
    MAP_CORE_KEYS
};

/* A core of the board. An absent key has no node. */
struct board_core {
    char name[YOKE_CORE_NAME_MAX + 1];
    struct value keys[MAP_CORE_KEYS];
};

/* Lives while a system file is read. Start with all zero. */
struct map_reading {
    struct value keys[MAP_KEYS];
    struct value core_keys[YOKE_CORES_MAX][MAP_CORE_KEYS];

    struct document board; /* its path is NULL without one */
    struct value board_settings, board_variants, board_memories, board_checks;
    int board_core_count;
    struct board_core board_cores[YOKE_CORES_MAX];

    bool skipping; /* the entry being read has a `when` that is false */
};

/* Readers for system.c's tables. */
bool map_note_key(const struct value *value);
bool map_note_core_key(const struct value *value);
bool map_read(const struct value *memories); /* also if the key is absent */
bool map_read_region_memory(const struct value *value);
bool map_read_region_address(const struct value *value);

/* Once the regions are read: places them and the slices, and reads what depends on that. */
bool map_finish(struct system *system, struct document *document);

void map_end_reading(struct map_reading *reading);
void map_free(struct memory_map *map);

/* The rest is for this folder. */

bool map_read_memories(const struct value *list);
bool map_place(struct system *system, struct document *document);
bool map_read_core(struct system *system, struct document *document, int core);

/* The board's core with this name, or NULL. */
const struct board_core *map_board_core(const struct map_reading *reading, const char *name);

/* The id of the core that the value names; -1 for one of the board's that the system leaves out. */
bool map_core(const struct value *value, int *core);

/* The index of a memory, into an int. */
bool map_memory(const struct value *value);

bool map_evaluate(const struct value *value, bool is_condition, int64_t *number);
bool map_number(const struct value *value);     /* uint32_t, from `least` to `most` */
bool map_condition(const struct value *value);  /* bool */
bool map_when(const struct value *value);       /* sets `skipping`, which makes the three above give 0 */
bool map_identifier(const struct value *value); /* char[MEMORY_NAME_BYTES] */

/* The position of the value among `words`, which end with NULL, into an int. Empty words are no choice. */
bool map_choice(const struct value *value, const char *const *words);
bool map_holds(const struct value *value); /* enum memory_holds */
bool map_abi(const struct value *value);   /* enum core_abi */

/* Calls `read` for each `name: value` pair, in the file's order; the value's key has that name. */
bool map_pairs(const struct value *value, bool (*read)(const struct value *name, const struct value *value));

/* Whether the entry that was just read counts. Ends `skipping`. */
bool map_applies(const struct value *entry);

#endif
