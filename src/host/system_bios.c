#include "host/system_bios.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <strings.h>

#define DIGITS "0123456789"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

/* Names and values */

static bool is_reserved(const char *name)
{
    static const char words[] = " asm auto break case char const continue default defined do double else "
                                "enum extern float for goto if"
                                " inline int long main register restrict return short signed sizeof static "
                                "struct switch typedef typeof"
                                " union unsigned void volatile while ";
    char word[BIOS_NAME_MAX + 3];
    snprintf(word, sizeof word, " %s ", name);
    return strstr(words, word) || strncasecmp(name, "yoke_", 5) == 0 || strncmp(name, "__", 2) == 0;
}

static bool read_identifier(const struct value *value)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    size_t length = strspn(text, LETTERS DIGITS "_");
    if (length == 0 || length > BIOS_NAME_MAX || text[length] || isdigit((unsigned char)text[0]))
        return VALUE_FAIL(
            value, "'%.64s' cannot be a name in C; use 1 to %d letters, digits and '_', and no digit first",
            text, BIOS_NAME_MAX);
    if (is_reserved(text))
        return VALUE_FAIL(value, "the name '%s' is reserved; choose another", text);
    struct bios_name *name = value->field;
    memcpy(name->text, text, length + 1);
    name->line = node_line(value->node);
    return true;
}

/* Writes a number in a form that C reads as YAML does, so 010 is ten. False if the text is no number. */
static bool write_number(FILE *out, const char *text, bool *whole, bool *fits)
{
    const char *digits = text + (text[0] == '-' || text[0] == '+');
    const char *sign = text[0] == '-' ? "-" : "";
    bool hex = strncasecmp(digits, "0x", 2) == 0;
    if (!isdigit((unsigned char)digits[0]))
        return false;
    char *end;
    unsigned long long number = strtoull(digits, &end, hex ? 16 : 10);
    *whole = !*end;
    if (*whole) {
        *fits = number <= (sign[0] ? 0x80000000u : UINT32_MAX);
        fprintf(out, hex && !sign[0] ? "(%s0x%llX)" : "(%s%llu)", sign, number);
        return true;
    }
    *fits = isfinite(strtod(digits, &end));
    if (hex || *end)
        return false;
    fprintf(out, "(%s%s)", sign, digits);
    return true;
}

static void write_string(FILE *out, const char *text)
{
    fputc('"', out);
    for (; *text; text++) {
        if (*text < ' ' || *text > '~' ||
            strchr("\"\\?", *text)) /* two question marks can start a trigraph */
            fprintf(out, "\\%03o", (unsigned char)*text);
        else
            fputc(*text, out);
    }
    fputc('"', out);
}

/* Without quotes, numbers, true and false are what they seem. Anything else is a string. */
static bool read_literal(const struct value *value, bool fractions)
{
    const char *text = value_text(value);
    if (!text)
        return false;
    size_t size;
    FILE *out = open_memstream(value->field, &size);
    if (!out)
        return VALUE_FAIL(value, "%s", strerror(errno));
    bool plain = value->node->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    bool whole = true;
    bool fits = true;
    if (plain && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0)) {
        fputc(text[0] == 't' ? '1' : '0', out);
    } else if (!plain || !write_number(out, text, &whole, &fits)) {
        write_string(out, text);
        whole = fits = true;
    }
    fclose(out);
    if (!fits)
        return VALUE_FAIL(value, "%.64s is too large; whole numbers have 32 bits, and text needs quotes",
                          text);
    return whole || fractions ||
           VALUE_FAIL(value, "a task's argument cannot be %.64s; give a whole number or text", text);
}

/* Gives the index of the value among the words, or -1. */
static int read_choice(const struct value *value, const char *const *words, const char *cure)
{
    const char *text = value_text(value);
    for (int index = 0; text && words[index]; index++) {
        if (strcasecmp(text, words[index]) == 0)
            return index;
    }
    if (text)
        document_report(value->document, node_line(value->node), "'%s' cannot be '%.64s'; write %s",
                        value->key->name, text, cure);
    return -1;
}

/* Tasks */

static bool read_task_arguments(const struct value *value)
{
    if (!value_list(value))
        return false;
    for (int index = 0; index < node_length(value->node); index++) {
        struct value item = value_item(value, index, (char **)value->field + index);
        if (!read_literal(&item, false))
            return false;
    }
    return true;
}

static bool read_priority(const struct value *value)
{
    if (value->node->type != YAML_SCALAR_NODE || strcmp(node_text(value->node), "-1") != 0)
        return value_number(value);
    *(int *)value->field = -1;
    return true;
}

#define TASK(field) .offset = offsetof(struct bios_task, field)
static const struct key task_keys[KEYS_MAX] = {
    {"function", read_identifier, TASK(function), .required = "function: tsk0_func"},
    {"name", read_identifier, TASK(name)},
    {"args", read_task_arguments, TASK(arguments), .most = 2},
    {"priority", read_priority, TASK(priority), .most = 15},
    {"stack", value_size, TASK(stack), .most = 64 << 20},
};

static bool read_task(struct value *item, struct system_bios *bios)
{
    struct bios_task *task = item->field = &bios->tasks[bios->task_count++];
    task->priority = 1;
    return value_mapping(item, task_keys, "a task");
}

/* Semaphores */

static bool read_mode(const struct value *value)
{
    int choice = read_choice(value, (const char *[]){"counting", "binary", NULL}, "counting or binary");
    *(bool *)value->field = choice == 1;
    return choice >= 0;
}

#define SEMAPHORE(field) .offset = offsetof(struct bios_semaphore, field)
static const struct key semaphore_keys[KEYS_MAX] = {
    {"name", read_identifier, SEMAPHORE(name), .required = "name: semHandle"},
    {"count", value_number, SEMAPHORE(count), .most = INT32_MAX},
    {"mode", read_mode, SEMAPHORE(binary)},
};

static bool read_semaphore(struct value *item, struct system_bios *bios)
{
    item->field = &bios->semaphores[bios->semaphore_count++];
    return value_mapping(item, semaphore_keys, "a semaphore");
}

/* Heaps */

#define HEAP(field) .offset = offsetof(struct bios_heap, field)
static const struct key heap_keys[KEYS_MAX] = {
    {"id", value_number, HEAP(id), .most = UINT16_MAX - 1, .required = "id: 0"},
    {"name", read_identifier, HEAP(name)},
    {"region", value_number, HEAP(region), .most = YOKE_REGIONS_MAX - 1},
    {"block", value_size, HEAP(block), .least = 1, .most = INT32_MAX},
    {"blocks", value_number, HEAP(blocks), .least = 1, .most = INT32_MAX},
    {"align", value_size, HEAP(align), .least = 1, .most = 4096},
};

static bool read_heap(struct value *item, struct system_bios *bios)
{
    struct bios_heap *heap = item->field = &bios->heaps[bios->heap_count++];
    heap->line = node_line(item->node);
    if (!value_mapping(item, heap_keys, "a heap"))
        return false;
    if (!heap->block != !heap->blocks || (heap->align && !heap->block))
        return VALUE_FAIL(item, "a heap of blocks needs both 'block' and 'blocks'; the region's own heap "
                                "takes neither, nor 'align'");
    if (heap->align & (heap->align - 1))
        return VALUE_FAIL(item, "'align' cannot be %u; give a power of two", heap->align);
    for (const struct bios_heap *other = bios->heaps; other < heap; other++) {
        if (other->id == heap->id)
            return VALUE_FAIL(item, "duplicate heap id %u, first on line %d; change one", heap->id,
                              other->line);
    }
    return true;
}

static bool check_heap(const struct system *system, int core, const struct bios_heap *heap,
                       struct document *document)
{
    const struct system_region *region = &system->regions[heap->region];
    if (heap->region >= (uint32_t)system->region_count)
        return document_fail(document, heap->line, "there is no region %u; give from 0 to %d", heap->region,
                             system->region_count - 1);
    if (!(region->cores >> core & 1))
        return document_fail(document, heap->line,
                             "core %s does not see region %s; add it to the region's 'cores'",
                             system->cores[core].name, region->name);
    if (!region->heap)
        return document_fail(document, heap->line, "region %s has no heap; remove its 'heap: false'",
                             region->name);
    if ((uint64_t)heap->block * heap->blocks > region->size)
        return document_fail(document, heap->line,
                             "%u blocks of %u bytes exceed region %s, which has %u; enlarge it", heap->blocks,
                             heap->block, region->name, region->size);
    return true;
}

bool system_bios_check(const struct system *system, struct document *document)
{
    for (int core = 0; core < system->core_count; core++) {
        const struct system_bios *bios = system->cores[core].bios;
        for (int index = 0; bios && index < bios->heap_count; index++) {
            if (!check_heap(system, core, &bios->heaps[index], document))
                return false;
        }
    }
    return true;
}

/* The rest */

static bool read_each(const struct value *value, bool (*read)(struct value *, struct system_bios *))
{
    if (!value_list(value))
        return false;
    for (int index = 0; index < node_length(value->node); index++) {
        struct value item = value_item(value, index, NULL);
        if (!read(&item, value->field))
            return false;
    }
    return true;
}

static bool read_tasks(const struct value *value)
{
    return read_each(value, read_task);
}

static bool read_semaphores(const struct value *value)
{
    return read_each(value, read_semaphore);
}

static bool read_heaps(const struct value *value)
{
    return read_each(value, read_heap);
}

static bool read_constants(const struct value *value)
{
    const yaml_node_t *node = value->node;
    if (node->type != YAML_MAPPING_NODE ||
        node->data.mapping.pairs.top - node->data.mapping.pairs.start > BIOS_ENTRIES_MAX)
        return VALUE_FAIL(value, "'constants' must be up to %d 'NAME: value' pairs, such as {HEAPID: 0}",
                          BIOS_ENTRIES_MAX);
    struct system_bios *bios = value->field;
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        struct bios_constant *constant = &bios->constants[bios->constant_count++];
        struct value name = *value;
        name.node = yaml_document_get_node(&value->document->yaml, pair->key);
        name.field = &constant->name;
        struct value literal = *value;
        literal.node = yaml_document_get_node(&value->document->yaml, pair->value);
        literal.field = &constant->value;
        if (!read_identifier(&name) || !read_literal(&literal, true))
            return false;
    }
    return true;
}

static bool read_proc_sync(const struct value *value)
{
    int choice = read_choice(value, (const char *[]){"pair", "all", "none", NULL}, "pair, all or none");
    *(enum bios_proc_sync *)value->field = choice < 0 ? BIOS_SYNC_PAIR : (enum bios_proc_sync)choice;
    return choice >= 0;
}

static bool read_log(const struct value *value)
{
    static const char letters[] = "EXLIASFZ12345678";
    const char *text = value_text(value);
    if (!text)
        return false;
    size_t length = strspn(text, letters);
    if (text[length] || length >= sizeof letters)
        return VALUE_FAIL(value, "'log' cannot be '%.64s'; give some of the letters %s", text, letters);
    memcpy(value->field, text, length + 1);
    return true;
}

#define BIOS(field) .offset = offsetof(struct system_bios, field)
static const struct key bios_keys[KEYS_MAX] = {
    {"tasks", read_tasks, .most = BIOS_ENTRIES_MAX},
    {"semaphores", read_semaphores, .most = BIOS_ENTRIES_MAX},
    {"heaps", read_heaps, .most = BIOS_ENTRIES_MAX},
    {"constants", read_constants, .offset = 0},
    {"proc_sync", read_proc_sync, BIOS(proc_sync)},
    {"tick_us", value_number, BIOS(tick_us), .least = 1, .most = 1000000},
    {"log", read_log, BIOS(log)},
};

/* All of them end up in one C program. Only tasks' functions may repeat. */
static bool check_names(const struct system_bios *bios, struct document *document)
{
    const struct bios_name *names[5 * BIOS_ENTRIES_MAX];
    int count = 0;
    for (int index = 0; index < bios->task_count; index++)
        names[count++] = &bios->tasks[index].function;
    for (int index = 0; index < bios->task_count; index++)
        names[count++] = &bios->tasks[index].name;
    for (int index = 0; index < bios->semaphore_count; index++)
        names[count++] = &bios->semaphores[index].name;
    for (int index = 0; index < bios->heap_count; index++)
        names[count++] = &bios->heaps[index].name;
    for (int index = 0; index < bios->constant_count; index++)
        names[count++] = &bios->constants[index].name;

    for (int index = bios->task_count; index < count; index++) {
        const struct bios_name *name = names[index];
        for (int other = 0; name->text[0] && other < index; other++) {
            if (strcmp(name->text, names[other]->text) == 0)
                return document_fail(document, name->line,
                                     "the name '%s' is also used on line %d; rename one", name->text,
                                     names[other]->line);
        }
    }
    return true;
}

bool system_bios_read(const struct value *value)
{
    struct system_bios *bios = *(struct system_bios **)value->field = calloc(1, sizeof *bios);
    if (!bios)
        return VALUE_FAIL(value, "%s", strerror(errno));
    bios->tick_us = 1000;
    struct value mapping = *value;
    mapping.field = bios;
    return value_mapping(&mapping, bios_keys, "'bios'") && check_names(bios, value->document);
}

void system_bios_free(struct system_bios *bios)
{
    for (int index = 0; bios && index < bios->task_count; index++) {
        free(bios->tasks[index].arguments[0]);
        free(bios->tasks[index].arguments[1]);
    }
    for (int index = 0; bios && index < bios->constant_count; index++)
        free(bios->constants[index].value);
    free(bios);
}
