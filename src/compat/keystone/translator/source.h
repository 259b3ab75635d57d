/* A preprocessed source as tokens, and changes to it. No change adds or removes a line, so the compiler's
 * messages and the debug information stay right. Running out of memory ends the program. */
#ifndef YOKE_COMPAT_KEYSTONE_TRANSLATOR_SOURCE_H
#define YOKE_COMPAT_KEYSTONE_TRANSLATOR_SOURCE_H

#include <stdbool.h>
#include <stdio.h>

enum token_kind {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_STRING,
    TOKEN_OTHER,
    TOKEN_PRAGMA
};

struct token {
    enum token_kind kind;
    const char *text;
    int length;
    const char *file; /* up to the next double quote */
    long line;
    struct token *parent; /* the innermost bracket that is open here, or NULL */
    struct token *last;   /* for an opening bracket the closing one, else the token itself */
    char *before, *instead;
};

/* `tokens` has a TOKEN_END in front of it too, so every real token has two neighbours. A pragma is one token,
 * and these are kept apart; its `last` is the first ordinary token behind it. */
struct source {
    const char *text;
    struct token *tokens, *pragmas;
    bool failed;
};

void source_read(struct source *source, const char *text);
void source_write(const struct source *source, FILE *output);

bool token_is(const struct token *token, const char *text);
/* `words` has a space before and after each. */
bool token_is_among(const struct token *token, const char *words);

/* Appends to a token's `before` or `instead`. */
void text_add(char **text, const char *format, ...) __attribute__((format(printf, 2, 3)));

void source_warn(const struct token *place, const char *format, ...) __attribute__((format(printf, 2, 3)));
void source_fail(struct source *source, const struct token *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The steps of the translation: placement.c and dialect.c. */
void translate_placement(struct source *source);
void translate_dialect(struct source *source);

#endif
