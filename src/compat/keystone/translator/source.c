#include "compat/keystone/translator/source.h"

#include <ctype.h>
#include <err.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

bool token_is(const struct token *token, const char *text)
{
    return strncmp(token->text, text, (size_t)token->length) == 0 && !text[token->length];
}

bool token_is_among(const struct token *token, const char *words)
{
    for (const char *word = words + 1; *word; word = strchr(word, ' ') + 1) {
        if (strncmp(word, token->text, (size_t)token->length) == 0 && word[token->length] == ' ')
            return true;
    }
    return false;
}

void text_add(char **text, const char *format, ...)
{
    char *more, *joined;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&more, format, arguments) < 0 || asprintf(&joined, "%s%s", *text ? *text : "", more) < 0)
        err(EXIT_FAILURE, NULL);
    va_end(arguments);
    free(more);
    free(*text);
    *text = joined;
}

static void complain(const struct token *place, const char *severity, const char *format, va_list arguments)
{
    fprintf(stderr, "%.*s:%ld: %s: ", (int)strcspn(place->file, "\""), place->file, place->line, severity);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
}

void source_warn(const struct token *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(place, "warning", format, arguments);
    va_end(arguments);
}

void source_fail(struct source *source, const struct token *place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(place, "error", format, arguments);
    va_end(arguments);
    source->failed = true;
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || letter == '\\' ||
           letter & 0x80;
}

static const char *behind(const char *text, const char *ending, size_t length)
{
    for (; *text; text++) {
        if (strncmp(text, ending, length) == 0)
            return text + length;
    }
    return text;
}

static const char *end_of_quoted(const char *start)
{
    const char *at = start + 1;
    while (*at && *at != *start && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return *at == *start ? at + 1 : at;
}

static const char *end_of_raw_string(const char *quote)
{
    char ending[20];
    snprintf(ending, sizeof ending, ")%.*s\"", (int)strcspn(quote + 1, "("), quote + 1);
    return behind(quote, ending, strlen(ending));
}

/* Sets the kind of the token that starts at its `text`, and returns its end. */
static const char *scan(struct token *token)
{
    const char *at = token->text;
    token->kind = *at == '"' ? TOKEN_STRING : TOKEN_OTHER;
    if (*at == '"' || *at == '\'')
        return end_of_quoted(at);
    if (!is_in_word(*at))
        return at + 1;
    bool is_number = isdigit((unsigned char)*at);
    while (is_in_word(*at) || (is_number && *at == '\'' && is_in_word(at[1])))
        at++;
    token->length = (int)(at - token->text);
    if (*at == '"' && token_is_among(token, " R LR uR UR u8R "))
        return end_of_raw_string(at);
    token->kind = is_number ? TOKEN_OTHER : TOKEN_WORD;
    return at;
}

/* Links a token to the brackets around it. Returns the one that is open behind it. */
static struct token *nest(struct token *token, struct token *open)
{
    token->parent = open;
    token->last = token;
    if (token_is_among(token, " ( [ { "))
        return token;
    if (!open || !token_is_among(token, " ) ] } "))
        return open;
    open->last = token;
    return token->parent = open->parent;
}

static struct token *make_tokens(size_t count)
{
    struct token *tokens = calloc(count, sizeof *tokens);
    if (!tokens)
        err(EXIT_FAILURE, NULL);
    return tokens;
}

static size_t count_letters(const char *text, const char *end, char letter)
{
    size_t count = 0;
    for (; text < end; text++)
        count += *text == letter;
    return count;
}

/* One pass over the text. With no `tokens` in the source it only counts, and returns their number. */
static size_t read_tokens(struct source *source)
{
    struct token *pragma = source->pragmas, *open = NULL, here = {.file = "", .line = 1};
    size_t count = 0;
    const char *at = source->text;
    for (const char *end; *at; here.line += (long)count_letters(at, end, '\n'), at = end) {
        here.text = at;
        if (isspace((unsigned char)*at)) {
            end = at + 1;
        } else if (strncmp(at, "/*", 2) == 0) {
            end = behind(at + 2, "*/", 2);
        } else if (strncmp(at, "//", 2) == 0 || (*at == '#' && (at == source->text || at[-1] == '\n'))) {
            end = strchrnul(at, '\n');
            const char *quote = memchr(at, '"', (size_t)(end - at));
            if (quote && at[1] == ' ' && isdigit((unsigned char)at[2])) {
                here.line = strtol(at + 2, NULL, 10) - 1;
                here.file = quote + 1;
            } else if (source->tokens && strncmp(at, "#pragma ", strlen("#pragma ")) == 0) {
                *pragma++ = (struct token){TOKEN_PRAGMA,
                                           at,
                                           (int)(end - at),
                                           here.file,
                                           here.line,
                                           .parent = open,
                                           .last = source->tokens + count};
            }
        } else {
            end = scan(&here);
            here.length = (int)(end - at);
            if (source->tokens) {
                source->tokens[count] = here;
                open = nest(&source->tokens[count], open);
            }
            count++;
        }
    }
    return count;
}

void source_read(struct source *source, const char *text)
{
    *source = (struct source){.text = text};
    const char *end = text + strlen(text);
    size_t count = read_tokens(source);
    source->pragmas = make_tokens(count_letters(text, end, '#') + 1);
    source->tokens = make_tokens(count + 2) + 1;
    source->tokens[-1] = (struct token){.text = end, .last = &source->tokens[-1]};
    source->tokens[count] = (struct token){.text = end, .last = &source->tokens[count]};
    read_tokens(source);
}

void source_write(const struct source *source, FILE *output)
{
    const char *written = source->text;
    for (const struct token *next = source->tokens, *pragma = source->pragmas;;) {
        const struct token *token =
            pragma->kind != TOKEN_END && pragma->text < next->text ? pragma++ : next++;
        fwrite(written, 1, (size_t)(token->text - written), output);
        fputs(token->before ? token->before : "", output);
        fputs(token->instead ? token->instead : "", output);
        written = token->text + (token->instead ? token->length : 0);
        if (token->kind == TOKEN_END)
            return;
    }
}
