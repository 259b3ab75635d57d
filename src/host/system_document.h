/* A system file as a tree of YAML nodes, of bounded size and depth even with its aliases expanded. */
#ifndef YOKE_HOST_SYSTEM_DOCUMENT_H
#define YOKE_HOST_SYSTEM_DOCUMENT_H

#include <stdbool.h>
#include <yaml.h>

#include "host/problem.h"

struct document {
    const char *path; /* as the user gave it */
    struct problem *problem;
    yaml_document_t yaml;
};

/* Fills in `yaml`, which then has a root node and needs yaml_document_delete(). */
bool document_load(struct document *document);

/* Sets the problem to "PATH:LINE: " and the message. Line 0 means the whole file. */
void document_report(struct document *document, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same, as an expression that is false. */
#define document_fail(...) (document_report(__VA_ARGS__), false)

static inline int node_line(const yaml_node_t *node)
{
    return (int)node->start_mark.line + 1;
}

/* Only for a scalar. */
static inline const char *node_text(const yaml_node_t *node)
{
    return (const char *)node->data.scalar.value;
}

/* Only for a list. */
static inline int node_length(const yaml_node_t *list)
{
    return (int)(list->data.sequence.items.top - list->data.sequence.items.start);
}

static inline yaml_node_t *node_item(struct document *document, const yaml_node_t *list, int index)
{
    return yaml_document_get_node(&document->yaml, list->data.sequence.items.start[index]);
}

#endif
