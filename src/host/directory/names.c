/* The names of objects, and the name table's values. */
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "host/directory/internal.h"

struct name {
    uint32_t kind;
    const char *text;
    yoke_handle handle;
    /* For a value. */
    uint32_t owner;
    uint32_t size;
    LIST_ENTRY(name) of_owner;
    char bytes[]; /* the value, then the text */
};

static void *tree;
static uint32_t count;
static LIST_HEAD(, name) values[YOKE_WIRE_MEMBERS_MAX];

/* By hash: whether a member has looked for such a name in vain, and so may be waiting for it. */
static bool missed[1 << 16];

static bool *missed_flag(const char *text)
{
    return &missed[yoke_hash_text(text) % sizeof missed];
}

void names_note_miss(const char *name)
{
    *missed_flag(name) = true;
}

/* Every waiter then asks again, so other names do not disturb them. */
static void announce(const char *text)
{
    bool *flag = missed_flag(text);
    if (!*flag)
        return;
    *flag = false;
    yoke_store(&yoke_local.header->names_added, yoke_peek(&yoke_local.header->names_added) + 1);
    yoke_members_wake();
}

static int compare(const void *left, const void *right)
{
    const struct name *a = left;
    const struct name *b = right;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->text, b->text);
}

static struct name *find(uint32_t kind, const char *text)
{
    struct name **node = tfind(&(struct name){.kind = kind, .text = text}, &tree, compare);
    return node ? *node : NULL;
}

static int add(uint32_t kind, const char *text, uint32_t size, struct name **added)
{
    if (find(kind, text))
        return YOKE_ERROR_EXISTS;
    if (count == directory.layout.names)
        return YOKE_ERROR_LIMIT;
    size_t length = strlen(text) + 1;
    struct name *name = malloc(sizeof *name + size + length);
    if (!name)
        return YOKE_ERROR_SYSTEM;
    *name = (struct name){.kind = kind, .size = size};
    name->text = memcpy(name->bytes + size, text, length);
    if (!tsearch(name, &tree, compare)) {
        free(name);
        return YOKE_ERROR_SYSTEM;
    }
    count++;
    *added = name;
    announce(text);
    return YOKE_OK;
}

static void discard(struct name *name)
{
    if (name->kind == YOKE_KIND_VALUE)
        LIST_REMOVE(name, of_owner);
    tdelete(name, &tree, compare);
    free(name);
    count--;
}

int names_add(uint32_t kind, const char *name, yoke_handle handle)
{
    struct name *added = NULL;
    int result = *name ? add(kind, name, 0, &added) : YOKE_OK;
    if (added)
        added->handle = handle;
    return result;
}

yoke_handle names_find(uint32_t kind, const char *name)
{
    const struct name *found = find(kind, name);
    return found ? found->handle : YOKE_NO_HANDLE;
}

void names_remove(uint32_t kind, const char *name)
{
    struct name *found = find(kind, name);
    if (found)
        discard(found);
}

static int add_value(const struct request *request)
{
    struct name *name;
    int result = add(YOKE_KIND_VALUE, request->name, request->size, &name);
    if (result < 0)
        return result;
    memcpy(name->bytes, request->data, request->size);
    name->owner = request->member;
    LIST_INSERT_HEAD(&values[name->owner], name, of_owner);
    return YOKE_OK;
}

int names_answer(struct request *request)
{
    if (!*request->name)
        return YOKE_ERROR_ARGUMENT;
    if (request->operation == YOKE_ASK_CREATE)
        return add_value(request);
    struct name *name = find(YOKE_KIND_VALUE, request->name);
    if (!name)
        return YOKE_ERROR_NOT_FOUND;
    if (request->operation == YOKE_ASK_OPEN) {
        memcpy(request->data, name->bytes, name->size);
        return (int)name->size;
    }
    if (request->operation != YOKE_ASK_CLOSE)
        return YOKE_ERROR_ARGUMENT;
    if (name->owner != request->member)
        return YOKE_ERROR_NOT_OWNER;
    discard(name);
    return YOKE_OK;
}

void names_release(uint32_t member)
{
    for (struct name *name = LIST_FIRST(&values[member]), *next; name; name = next) {
        next = LIST_NEXT(name, of_owner);
        discard(name);
    }
}

uint32_t names_count(void)
{
    return count;
}

void names_close(void)
{
    tdestroy(tree, free);
    tree = NULL;
    count = 0;
    memset(values, 0, sizeof values);
}
