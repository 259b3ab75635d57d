/* Expressions in the system file, by precedence climbing. */
#include <ctype.h>
#include <string.h>

#include "host/map/settings.h"
#include "host/spelling.h"
#include "host/system_values.h"

enum {
    DEPTH_MAX = 64,
    WORD_BYTES = 128
};

struct parser {
    const struct settings *settings;
    const char *at;
    bool is_condition;
    int depth;
    int dead; /* above 0 in a branch that is not taken, where only the syntax counts */
    int result;
    struct problem *problem;
};

#define FAIL(parser, ...)                                   \
    ((parser)->result = (parser)->result ? (parser)->result \
                                         : problem_set((parser)->problem, YOKE_ERROR_ARGUMENT, __VA_ARGS__))

static int64_t conditional(struct parser *parser);

static bool take(struct parser *parser, const char *token)
{
    parser->at += strspn(parser->at, " \t\n");
    if (parser->result || strncmp(parser->at, token, strlen(token)) != 0)
        return false;
    parser->at += strlen(token);
    return true;
}

static void expect(struct parser *parser, const char *token)
{
    if (!take(parser, token))
        FAIL(parser, "a '%s' is missing", token);
}

static void take_word(struct parser *parser, char *word)
{
    size_t length = 0;
    for (; length < WORD_BYTES - 1 &&
           (isalnum((unsigned char)*parser->at) || *parser->at == '_' || *parser->at == '.');
         parser->at++)
        word[length++] = *parser->at;
    memset(word + length, 0, WORD_BYTES - length);
}

static int64_t number(struct parser *parser)
{
    uint64_t value;
    char unit[WORD_BYTES];
    parser->at = parse_digits(parser->at, &value);
    take(parser, "");
    take_word(parser, unit);
    int shift = parse_unit(unit);
    if (shift < 0)
        FAIL(parser, "'%s' is no unit; write a whole number of bytes, K, M or G", unit);
    else if (value > (uint64_t)INT64_MAX >> shift)
        FAIL(parser, "a number is too large");
    return parser->result ? 0 : (int64_t)(value << shift);
}

static void offer(const struct setting *setting, void *spelling)
{
    spelling_offer(spelling, setting->name);
}

static int64_t look_up(struct parser *parser, const char *name)
{
    bool truth;
    if (parse_boolean(name, &truth))
        return truth;
    if (!name[1] && (name[0] == 'y' || name[0] == 'n'))
        return name[0] == 'y';
    if (parser->dead)
        return 0;
    struct setting *setting = settings_find(parser->settings, name);
    if (!setting && parser->is_condition && strncmp(name, "CONFIG_", strlen("CONFIG_")) == 0)
        return 0;
    if (!setting) {
        struct spelling spelling = {.word = name};
        settings_visit(parser->settings, offer, &spelling);
        FAIL(parser, "%s is neither in the 'kconfig' file nor under 'settings'%s%s", name,
             spelling.nearest ? "; the nearest is " : "", spelling.nearest ? spelling.nearest : "");
        return 0;
    }
    if (setting->is_text)
        FAIL(parser, "%s, on line %d of the 'kconfig' file, is not y, n or a whole number", name,
             setting->kconfig_line);
    setting->used = true;
    return setting->value;
}

static int64_t apply(struct parser *parser, const char *sign, int64_t left, int64_t right)
{
    int64_t value = 0;
    bool or_equal = sign[1] == '=', overflows = false;
    if (parser->dead)
        return 0;
    switch (sign[0]) {
    case '|':
        return left || right;
    case '&':
        return left && right;
    case '=':
        return left == right;
    case '!':
        return left != right;
    case '<':
        return left < right || (or_equal && left == right);
    case '>':
        return left > right || (or_equal && left == right);
    case '+':
        overflows = __builtin_add_overflow(left, right, &value);
        break;
    case '-':
        overflows = __builtin_sub_overflow(left, right, &value);
        break;
    case '*':
        overflows = __builtin_mul_overflow(left, right, &value);
        break;
    default:
        if (right <= 0)
            FAIL(parser, "it divides by %lld", (long long)right);
        else
            value = sign[0] == '/' ? left / right : left % right;
    }
    if (overflows)
        FAIL(parser, "a number is too large");
    return value;
}

static int64_t operand(struct parser *parser)
{
    int64_t value = 0;
    if (++parser->depth > DEPTH_MAX) {
        FAIL(parser, "it is nested more than %d levels deep", DEPTH_MAX);
    } else if (take(parser, "(")) {
        value = conditional(parser);
        expect(parser, ")");
    } else if (take(parser, "!")) {
        value = !operand(parser);
    } else if (take(parser, "-")) {
        value = apply(parser, "-", 0, operand(parser));
    } else if (isdigit((unsigned char)*parser->at)) {
        value = number(parser);
    } else if (identifier_length(parser->at)) {
        char name[WORD_BYTES];
        take_word(parser, name);
        value = look_up(parser, name);
    } else {
        FAIL(parser, "a number or a name is missing at '%.16s'", parser->at);
    }
    parser->depth--;
    return value;
}

static int64_t binary(struct parser *parser, size_t level)
{
    static const char *const levels[][5] = {
        {"||"}, {"&&"}, {"==", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "/", "%"},
    };
    if (level == sizeof levels / sizeof *levels)
        return operand(parser);
    int64_t left = binary(parser, level + 1);
    for (;;) {
        const char *const *sign = levels[level];
        while (*sign && !take(parser, *sign))
            sign++;
        if (!*sign)
            return left;
        bool decided = (**sign == '|' && left) || (**sign == '&' && !left);
        parser->dead += decided;
        int64_t right = binary(parser, level + 1);
        parser->dead -= decided;
        left = apply(parser, *sign, left, right);
    }
}

static int64_t branch(struct parser *parser, bool taken)
{
    parser->depth++;
    parser->dead += !taken;
    int64_t value = conditional(parser);
    parser->dead -= !taken;
    parser->depth--;
    return value;
}

static int64_t conditional(struct parser *parser)
{
    int64_t condition = binary(parser, 0);
    if (!take(parser, "?"))
        return condition;
    int64_t first = branch(parser, condition != 0);
    expect(parser, ":");
    int64_t second = branch(parser, condition == 0);
    return condition ? first : second;
}

int settings_evaluate(const struct settings *settings, const char *text, bool is_condition, int64_t *value,
                      struct problem *problem)
{
    struct parser parser = {
        .settings = settings, .at = text, .is_condition = is_condition, .problem = problem};
    *value = conditional(&parser);
    if (*parser.at)
        FAIL(&parser, "an operator is missing at '%.16s'", parser.at);
    return parser.result;
}
