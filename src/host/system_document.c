#include "host/system_document.h"

#include <ctype.h>
#include <errno.h>
#include <stdarg.h>
#include <sys/stat.h>

enum {
    FILE_BYTES_MAX = 1 << 20,
    EXPANDED_BYTES_MAX = 4 << 20,
    DEPTH_MAX = 16,
    REFERENCES_MAX = 4096, /* anchors, aliases and tag directives: libyaml finds each by a linear search */
};

struct text {
    unsigned char *bytes;
    size_t size;
};

void document_report(struct document *document, int line, const char *format, ...)
{
    char message[sizeof document->problem->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    /* Messages quote the file, which must not get to steer the terminal. */
    for (char *letter = message; *letter; letter++) {
        if (iscntrl((unsigned char)*letter))
            *letter = '?';
    }
    if (line)
        problem_set(document->problem, YOKE_ERROR_ARGUMENT, "%s:%d: %s", document->path, line, message);
    else
        problem_set(document->problem, YOKE_ERROR_ARGUMENT, "%s: %s", document->path, message);
}

static bool read_file(struct document *document, struct text *text)
{
    struct stat status;
    if (stat(document->path, &status) != 0)
        return document_fail(document, 0,
                             "%s; create this system file, or name another with -f or $YOKE_SYSTEM",
                             strerror(errno));
    if (!S_ISREG(status.st_mode))
        return document_fail(document, 0,
                             "not a regular file; name the system file itself, such as yoke.yaml");
    if (status.st_size > FILE_BYTES_MAX)
        return document_fail(document, 0, "%lld bytes is too large; a system file may have 1 MiB (%d bytes)",
                             (long long)status.st_size, FILE_BYTES_MAX);

    text->bytes = malloc((size_t)status.st_size + 1);
    FILE *file = text->bytes ? fopen(document->path, "rbe") : NULL;
    if (!file)
        return document_fail(document, 0, "%s", strerror(errno));
    text->size = fread(text->bytes, 1, (size_t)status.st_size, file);
    bool good = !ferror(file) || document_fail(document, 0, "%s", strerror(errno));
    fclose(file);
    return good;
}

static int line_at(const struct text *text, size_t offset)
{
    int line = 1;
    for (size_t i = 0; i < offset && i < text->size; i++)
        line += text->bytes[i] == '\n';
    return line;
}

static bool line_has_tab(const struct text *text, int wanted)
{
    int line = 1;
    for (size_t i = 0; i < text->size && line <= wanted; i++) {
        if (line == wanted && text->bytes[i] == '\t')
            return true;
        line += text->bytes[i] == '\n';
    }
    return false;
}

static bool fail_to_parse(struct document *document, const yaml_parser_t *parser, const struct text *text)
{
    if (parser->error == YAML_MEMORY_ERROR)
        return document_fail(document, 0, "out of memory");
    if (parser->error == YAML_READER_ERROR)
        return document_fail(document, line_at(text, parser->problem_offset),
                             "%s; save the file as UTF-8 text", parser->problem);

    int line = (int)parser->problem_mark.line + 1;
    if (line_has_tab(text, line))
        return document_fail(document, line, "YAML does not allow this tab; indent with spaces");
    /* Text pasted from a web page has these, and the parser stumbles only later. */
    const unsigned char *space = memmem(text->bytes, text->size, "\xC2\xA0", 2);
    int space_line = space ? line_at(text, (size_t)(space - text->bytes)) : 0;
    if (space && space_line <= line)
        return document_fail(document, space_line,
                             "invalid YAML: this line has a no-break space (U+00A0); type a plain one");
    const char *cure = "check the indentation, brackets and quotes";
    if (parser->error == YAML_COMPOSER_ERROR)
        cure = "each *alias needs one earlier &anchor, and text that starts with * needs quotes";
    if (parser->context)
        return document_fail(document, line, "invalid YAML: %s (%s, line %zu); %s", parser->problem,
                             parser->context, parser->context_mark.line + 1, cure);
    return document_fail(document, line, "invalid YAML: %s; %s", parser->problem, cure);
}

static bool fail_too_deep(struct document *document, int line)
{
    return document_fail(document, line, "nested more than %d levels deep; check the brackets and aliases",
                         DEPTH_MAX);
}

/* Refuses what would make libyaml's loader take quadratic time, before the loader sees it. */
static bool check_tokens(struct document *document, yaml_parser_t *parser, const struct text *text)
{
    int depth = 0;
    int references = 0;
    for (;;) {
        yaml_token_t token;
        if (!yaml_parser_scan(parser, &token))
            return fail_to_parse(document, parser, text);
        yaml_token_type_t type = token.type;
        int line = (int)token.start_mark.line + 1;
        yaml_token_delete(&token);

        switch (type) {
        case YAML_STREAM_END_TOKEN:
            return true;
        case YAML_BLOCK_SEQUENCE_START_TOKEN:
        case YAML_BLOCK_MAPPING_START_TOKEN:
        case YAML_FLOW_SEQUENCE_START_TOKEN:
        case YAML_FLOW_MAPPING_START_TOKEN:
            if (++depth > DEPTH_MAX)
                return fail_too_deep(document, line);
            break;
        case YAML_BLOCK_END_TOKEN:
        case YAML_FLOW_SEQUENCE_END_TOKEN:
        case YAML_FLOW_MAPPING_END_TOKEN:
            if (--depth < 0)
                return true; /* the loader stops at this bracket, and says why */
            break;
        case YAML_ANCHOR_TOKEN:
        case YAML_ALIAS_TOKEN:
        case YAML_TAG_DIRECTIVE_TOKEN:
            if (++references > REFERENCES_MAX)
                return document_fail(document, line,
                                     "more than %d anchors, aliases and directives; use fewer",
                                     REFERENCES_MAX);
            break;
        default:
            break;
        }
    }
}

/* Walks the tree as if its aliases were copies, and adds a byte for each node and letter to `size`. */
static bool check_expansion(struct document *document, int index, int depth, size_t *size)
{
    const yaml_node_t *node = yaml_document_get_node(&document->yaml, index);
    if (depth > DEPTH_MAX)
        return fail_too_deep(document, node_line(node));
    *size += 1 + (node->type == YAML_SCALAR_NODE ? node->data.scalar.length : 0);
    if (*size > EXPANDED_BYTES_MAX)
        return document_fail(document, node_line(node),
                             "aliases expand the file to more than %d bytes; use fewer", EXPANDED_BYTES_MAX);

    if (node->type == YAML_SCALAR_NODE)
        return strlen(node_text(node)) == node->data.scalar.length ||
               document_fail(document, node_line(node), "text holds a zero byte; remove it");
    if (node->type == YAML_SEQUENCE_NODE) {
        for (int item = 0; item < node_length(node); item++) {
            if (!check_expansion(document, node->data.sequence.items.start[item], depth + 1, size))
                return false;
        }
        return true;
    }
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top;
         pair++) {
        if (!check_expansion(document, pair->key, depth + 1, size) ||
            !check_expansion(document, pair->value, depth + 1, size))
            return false;
    }
    return true;
}

static bool check_nothing_follows(struct document *document, yaml_parser_t *parser, const struct text *text)
{
    for (;;) {
        yaml_document_t next;
        if (!yaml_parser_load(parser, &next))
            return fail_to_parse(document, parser, text);
        const yaml_node_t *root = yaml_document_get_root_node(&next);
        bool ended = !root;
        bool blank = root && root->type == YAML_SCALAR_NODE && root->data.scalar.length == 0;
        int line = (int)next.start_mark.line + 1;
        yaml_document_delete(&next);
        if (ended)
            return true;
        if (!blank)
            return document_fail(document, line, "a second YAML document starts here; remove the '---'");
    }
}

static bool load_tree(struct document *document, yaml_parser_t *parser, const struct text *text)
{
    if (!yaml_parser_load(parser, &document->yaml))
        return fail_to_parse(document, parser, text);
    size_t size = 0;
    bool good =
        yaml_document_get_root_node(&document->yaml)
            ? check_expansion(document, 1, 0, &size) && check_nothing_follows(document, parser, text)
            : document_fail(document, 1, "the file is empty; it needs at least 'cores: [{name: HOST}]'");
    if (!good)
        yaml_document_delete(&document->yaml);
    return good;
}

static bool parse_with(bool (*pass)(struct document *, yaml_parser_t *, const struct text *),
                       struct document *document, const struct text *text)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser))
        return document_fail(document, 0, "out of memory");
    yaml_parser_set_input_string(&parser, text->bytes, text->size);
    bool good = pass(document, &parser, text);
    yaml_parser_delete(&parser);
    return good;
}

bool document_load(struct document *document)
{
    struct text text = {0};
    bool good = read_file(document, &text) && parse_with(check_tokens, document, &text) &&
                parse_with(load_tree, document, &text);
    free(text.bytes);
    return good;
}
