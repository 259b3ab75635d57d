/* Carries out the pragmas that place variables, by giving their definitions gcc's attributes. keystone.ld
 * collects the sections that are named here. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "compat/keystone/translator/source.h"

#define SECTION_ALIGNMENT 128 /* the longest cache line, so that two sections never share one */

/* Advice to TI's optimizer and linker that changes nothing on a PC. */
static const char hints[] =
    " CODE_SECTION SET_CODE_SECTION CODE_ALIGN MUST_ITERATE UNROLL PROB_ITERATE INTERRUPT NMI_INTERRUPT "
    "DATA_MEM_BANK FUNC_ALWAYS_INLINE FUNC_CANNOT_INLINE FUNC_EXT_CALLED FUNC_INTERRUPT_THRESHOLD "
    "FUNC_IS_PURE FUNC_IS_SYSTEM FUNC_NEVER_RETURNS FUNC_NO_GLOBAL_ASG FUNC_NO_IND_ASG RETAIN CLINK ";

/* Each is followed by brackets that are neither a declarator nor a parameter list. */
static const char operators[] = " __attribute__ __attribute typeof __typeof __typeof__ _Alignas alignas "
                                "_Atomic asm __asm __asm__ decltype ";

/* Whether one of the name's words, as in `.my_l2` or `.myL2Data`, starts with one of the `starts`. */
static bool has_word(const char *name, const char *const *starts)
{
    for (const char *at = name; *at; at++) {
        bool is_first = at == name || !isalpha((unsigned char)at[-1]) ||
                        (islower((unsigned char)at[-1]) && isupper((unsigned char)*at));
        for (const char *const *start = starts; is_first && *start; start++) {
            if (strncasecmp(at, *start, strlen(*start)) == 0)
                return true;
        }
    }
    return false;
}

/* On the chip the linker command file says which memory a section is in. Here its name does; docs/keystone.md
 * has the rule. */
static bool is_shared(const char *name, const struct token *place)
{
    if (has_word(name, (const char *[]){"local", "private", NULL}))
        return false;
    if (has_word(name, (const char *[]){"share", "shm", "msmc", "ddr", "sl2", NULL}))
        return true;
    const struct token first = {.text = name, .length = *name ? 1 + (int)strcspn(name + 1, ".:") : 0};
    if (has_word(name, (const char *[]){"l1", "l2", "ll2", NULL}) ||
        token_is_among(
            &first,
            " .bss .data .far .fardata .neardata .const .rodata .stack .sysmem .cio .text .vecs .vectors "
            ".csl_vect .init_array .preinit_array .fini_array .tdata .tbss .note .comment "))
        return false;
    source_warn(place,
                "all cores will share the section '%s', since linker command files are not read; put "
                "'shared' or 'local' in its name to say which it is",
                name);
    return true;
}

/* The name of the section in a string token, fit for the assembler, or NULL if it is private. The caller
 * frees it. */
static char *shared_section(const struct token *string, const struct token *place)
{
    char *name = NULL;
    text_add(&name, "%.*s", string->length > 2 ? string->length - 2 : 0, string->text + 1);
    if (!is_shared(name, place)) {
        free(name);
        return NULL;
    }
    for (char *letter = name; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '_';
    return name;
}

struct definition {
    struct token *name;
    struct token *end; /* behind the declarator */
};

static struct token *find_next(struct token *token, const char *stops)
{
    while (token->kind != TOKEN_END && !token_is_among(token, stops))
        token = token->last + 1;
    return token;
}

static bool opens_declarator(const struct token *token)
{
    return token_is(token, "(") && token_is(token + 1, "*") && !token_is_among(token - 1, operators);
}

static bool is_function_body(const struct token *token)
{
    if (!token || !token_is(token, "{") || !token_is(token - 1, ")"))
        return false;
    const struct token *open =
        token[-2].parent && token[-2].parent->last == token - 1 ? token[-2].parent : token - 2;
    return !token_is_among(open - 1, operators);
}

static bool is_in_function(const struct token *token)
{
    while (token && !is_function_body(token))
        token = token->parent;
    return token;
}

static bool same_text(const struct token *one, const struct token *other)
{
    return one->length == other->length && memcmp(one->text, other->text, (size_t)one->length) == 0;
}

/* Looks through the block that holds the pragma. Of several definitions, the one with an initializer counts.
 * `end` stays NULL if the variable is only declared there, and `name` too if not even that. */
static struct definition find_definition(const struct source *source, const struct token *pragma,
                                         const struct token *name)
{
    struct token *block = pragma->parent;
    bool needs_static = is_in_function(block), is_static = false, is_extern = false;
    struct definition found = {0};
    for (struct token *token = block ? block + 1 : source->tokens;
         token->kind != TOKEN_END && !(block && token >= block->last);
         token = opens_declarator(token) ? token + 1 : token->last + 1) {
        if (token_is(token, "="))
            token = find_next(token, " , ; ");
        if (token->kind == TOKEN_END)
            break;
        if (token_is(token, ";") || is_function_body(token) ||
            (token_is(token, "{") && token[-1].kind == TOKEN_STRING))
            is_static = is_extern = false;
        is_static |= token_is(token, "static");
        is_extern |= token_is(token, "extern");
        if (!same_text(token, name) || token_is_among(token - 1, " struct union enum ") ||
            token_is(token + 1, "(") || (needs_static && !is_static && !is_extern))
            continue;
        struct token *end = find_next(token, " = , ; { ");
        found.name = token;
        if (token_is_among(end, " = { ") || (!is_extern && !found.end))
            found.end = end;
    }
    return found;
}

static bool is_mentioned(const struct source *source, const struct token *name)
{
    for (const struct token *token = source->tokens; token->kind != TOKEN_END; token++) {
        if (same_text(token, name))
            return true;
    }
    return false;
}

static struct token *end_of_source(struct token *token)
{
    while (token->kind != TOKEN_END)
        token = token->last + 1;
    return token;
}

/* Each variable gets an input section of its own, because gcc does not mix constants and variables in one. */
static void share(struct definition definition, const char *section)
{
    static unsigned count;
    const struct token *name = definition.name;
    const char *kind = token_is_among(definition.end, " = { ") ? "" : ".bss";
    struct token *semicolon = find_next(definition.end, " ; ");
    if (semicolon->kind == TOKEN_END)
        return; /* the compiler will refuse it */
    text_add(&definition.end->before, " __attribute__((section(\"%s.yoke_shared.%s.1.%.*s\"))) ", kind,
             section, name->length, name->text);
    text_add(
        &semicolon[1].before,
        " static const struct yoke_keystone_variable yoke_keystone_variable_%u"
        " __attribute__((used, aligned(8), section(\".yoke_variables\"))) = {\"%.*s\", &%.*s, sizeof %.*s}; ",
        count++, name->length, name->text, name->length, name->text, name->length, name->text);
    text_add(&end_of_source(semicolon)->before,
             "__asm__(\".pushsection %s.yoke_shared.%s.0, \\\"aw\\\"; .balign %d; .popsection\");", kind,
             section, SECTION_ALIGNMENT);
}

/* `words` is: NAME ( variable , value... ) */
static void place(struct source *source, const struct token *pragma, const struct token *words)
{
    bool aligns = token_is(words, "DATA_ALIGN");
    const struct token *name = words + 2, *value = words + 4;
    if (!token_is(words + 1, "(") || words[1].last <= value || name->kind != TOKEN_WORD ||
        !token_is(name + 1, ",") ||
        (!aligns && (value->kind != TOKEN_STRING || words[1].last != value + 1))) {
        source_fail(source, pragma, "write this as #pragma %.*s(variable, %s)", words->length, words->text,
                    aligns ? "bytes" : "\"section\"");
        return;
    }
    struct definition definition = find_definition(source, pragma, name);
    if (!definition.name && is_mentioned(source, name)) {
        source_fail(source, pragma,
                    "'%.*s' is not a static or global variable of the scope that this pragma is in",
                    name->length, name->text);
    } else if (!definition.name) {
        source_warn(pragma, "this pragma has no effect, because the source has no variable '%.*s'",
                    name->length, name->text);
    } else if (definition.end && aligns) {
        text_add(&definition.end->before, " __attribute__((aligned(%.*s))) ",
                 (int)(words[1].last->text - value->text), value->text);
    } else if (definition.end) {
        char *section = shared_section(value, pragma);
        if (section)
            share(definition, section);
        free(section);
    }
}

static void translate_pragma(struct source *source, struct token *pragma)
{
    char *text = NULL;
    text_add(&text, "%.*s", pragma->length - (int)strlen("#pragma "), pragma->text + strlen("#pragma "));
    struct source line;
    source_read(&line, text);
    const struct token *words = line.tokens;
    if (token_is_among(words, " DATA_SECTION DATA_ALIGN ")) {
        place(source, pragma, words);
        text_add(&pragma->instead, " ");
    } else if (token_is_among(words, " SET_DATA_SECTION LOCATION STRUCT_ALIGN ")) {
        source_fail(source, pragma,
                    "#pragma %.*s is not supported; use DATA_SECTION and DATA_ALIGN on each variable",
                    words->length, words->text);
    } else if (token_is_among(words, hints)) {
        text_add(&pragma->instead, " ");
    }
    free(line.tokens - 1);
    free(line.pragmas);
    free(text);
}

/* Whether the declaration that has this attribute is of a function. */
static bool belongs_to_function(const struct token *keyword)
{
    const struct token *token = keyword;
    while (token[-1].kind != TOKEN_END &&
           !(token[-1].parent == keyword->parent && token_is_among(token - 1, " ; } ")) &&
           token - 1 != keyword->parent)
        token--;
    for (; token->kind != TOKEN_END && !token_is_among(token, " = ; { "); token = token->last + 1) {
        if (token_is(token, "(") && token[-1].kind == TOKEN_WORD && !token_is_among(token - 1, operators) &&
            !opens_declarator(token))
            return true;
    }
    return false;
}

/* TI's compiler takes __attribute__((section("name"))) as well. */
static void translate_attribute(struct token *string)
{
    const struct token *list = string[-2].parent;
    if (!list || !list->parent || !token_is_among(list->parent - 1, " __attribute__ __attribute ") ||
        belongs_to_function(list->parent - 1))
        return;
    char *section = shared_section(string, string);
    if (section)
        text_add(&string->instead, "\".yoke_shared.%s.1\"", section);
    free(section);
}

void translate_placement(struct source *source)
{
    for (struct token *pragma = source->pragmas; pragma->kind != TOKEN_END; pragma++)
        translate_pragma(source, pragma);
    for (struct token *token = source->tokens; token->kind != TOKEN_END; token++) {
        if (token->kind == TOKEN_STRING && token_is(token - 1, "(") &&
            token_is_among(token - 2, " section __section__ "))
            translate_attribute(token);
    }
}
