/* `void main()`, and the few instructions that programs write inline. */
#include <string.h>
#include <strings.h>

#include "compat/keystone/translator/source.h"

static const struct instruction {
    const char *name, *statement;
} instructions[] = {
    {"NOP", "__builtin_ia32_pause(), __atomic_signal_fence(5)"},
    {"MFENCE", "__sync_synchronize()"},
    {"IDLE", "yoke_keystone_idle()"},
    {"DINT", "yoke_keystone_dint()"},
    {"RINT", "yoke_keystone_rint()"},
};

static const char *skip_blanks(const char *text)
{
    for (;; text++) {
        if (text[0] == '\\' && (text[1] == 't' || text[1] == 'n'))
            text++;
        else if (*text != ' ' && *text != '\t')
            return text;
    }
}

/* The statement for a string that holds one instruction, perhaps with a count and a comment; else NULL. */
static const char *statement_for(const struct token *string)
{
    const char *text = skip_blanks(string->text + 1);
    for (size_t index = 0; index < sizeof instructions / sizeof *instructions; index++) {
        size_t length = strlen(instructions[index].name);
        if (strncasecmp(text, instructions[index].name, length) != 0)
            continue;
        const char *rest = skip_blanks(text + length);
        rest = skip_blanks(rest + strspn(rest, "0123456789"));
        if (*rest == '"' || *rest == ';')
            return instructions[index].statement;
    }
    return NULL;
}

/* Any other instruction is left to the assembler, which refuses it. */
static void translate_assembly(struct token *keyword)
{
    struct token *open = keyword + 1 + token_is_among(keyword + 1, " volatile __volatile __volatile__ ");
    bool is_statement =
        token_is_among(keyword - 1, " ; { } : else do ") || (token_is(keyword - 1, ")") && keyword->parent);
    if (!is_statement || !token_is(open, "(") || open->last != open + 2 || open[1].kind != TOKEN_STRING)
        return;
    const char *statement = statement_for(open + 1);
    if (!statement)
        return;
    for (struct token *token = keyword; token < open; token++)
        text_add(&token->instead, " ");
    text_add(&open[1].instead, "%s", statement);
}

/* Otherwise the exit status would be whatever a register held. */
static void translate_main(struct token *name)
{
    text_add(&name[-1].instead, "int ");
    struct token *body = name[1].last + 1;
    if (!token_is(body, "{"))
        return;
    for (struct token *token = body; token < body->last; token++) {
        if (token_is(token, "return") && token_is(token + 1, ";"))
            text_add(&token[1].before, " 0");
    }
    text_add(&body->last->before, "; return 0; ");
}

void translate_dialect(struct source *source)
{
    for (struct token *token = source->tokens; token->kind != TOKEN_END; token++) {
        if (token->kind != TOKEN_WORD)
            continue;
        if (token_is_among(token, " asm __asm __asm__ "))
            translate_assembly(token);
        else if (!token->parent && token_is(token, "main") && token_is(token - 1, "void") &&
                 token_is(token + 1, "("))
            translate_main(token);
    }
}
