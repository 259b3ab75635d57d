#include "host/map/settings.h"

#include <ctype.h>
#include <errno.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "host/allocated.h"

#define KCONFIG_BYTES_MAX (4 << 20)
#define BLANKS " \t\r\n"

static int by_name(const void *one, const void *other)
{
    return strcmp(((const struct setting *)one)->name, ((const struct setting *)other)->name);
}

struct setting *settings_find(const struct settings *settings, const char *name)
{
    struct setting **found = tfind(&(struct setting){.name = (char *)name}, &settings->tree, by_name);
    return found ? *found : NULL;
}

struct setting *settings_put(struct settings *settings, const char *name, int64_t value)
{
    struct setting *setting = settings_find(settings, name);
    if (!setting) {
        setting = allocated(malloc(sizeof *setting));
        setting->name = allocated(strdup(name));
        allocated(tsearch(setting, &settings->tree, by_name));
    }
    *setting = (struct setting){.name = setting->name, .value = value};
    return setting;
}

struct visitor {
    void (*visit)(const struct setting *, void *);
    void *context;
};

static void visit_node(const void *node, VISIT order, void *closure)
{
    const struct visitor *visitor = closure;
    if (order == postorder || order == leaf)
        visitor->visit(*(const struct setting *const *)node, visitor->context);
}

void settings_visit(const struct settings *settings, void (*visit)(const struct setting *, void *),
                    void *context)
{
    twalk_r(settings->tree, visit_node, &(struct visitor){visit, context});
}

static void free_setting(void *setting)
{
    free(((struct setting *)setting)->name);
    free(setting);
}

void settings_remove(struct settings *settings, const char *name)
{
    struct setting *setting = settings_find(settings, name);
    if (setting) {
        tdelete(setting, &settings->tree, by_name);
        free_setting(setting);
    }
}

void settings_free(struct settings *settings)
{
    tdestroy(settings->tree, free_setting);
}

unsigned identifier_length(const char *text)
{
    unsigned length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] == '_' ||
           (length > 0 && isdigit((unsigned char)text[length])))
        length++;
    return length;
}

static void parse_value(struct setting *setting, const char *text)
{
    if (strlen(text) == 1 && strchr("ymn", text[0])) {
        setting->value = text[0] != 'n';
        return;
    }
    char *end;
    errno = 0;
    setting->value = strtoll(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    setting->is_text = end == text || *end || errno;
}

/* As in Kconfig, the last line that names a symbol wins. */
static bool parse_line(struct settings *settings, char *line, int number)
{
    size_t length = strlen(line);
    while (length > 0 && strchr(BLANKS, line[length - 1]))
        line[--length] = '\0';
    if (strchr(line, '\r'))
        return false;
    line += strspn(line, BLANKS);
    bool is_comment = !line[0] || line[0] == '#';
    char *name = line + strspn(line, "#" BLANKS);
    if (strncmp(name, "CONFIG_", strlen("CONFIG_")) != 0)
        return is_comment;
    char *name_end = name + identifier_length(name);
    const char *rest = name_end + strspn(name_end, BLANKS);
    if (is_comment ? strcmp(rest, "is not set") != 0 : rest[0] != '=')
        return is_comment;
    const char *value = is_comment ? "n" : rest + 1 + strspn(rest + 1, BLANKS);
    *name_end = '\0';
    struct setting *setting = settings_put(settings, name, 0);
    setting->kconfig_line = number;
    parse_value(setting, value);
    return true;
}

int settings_read_kconfig(struct settings *settings, const char *path, struct problem *problem)
{
    struct stat status;
    if (stat(path, &status) == 0 && (!S_ISREG(status.st_mode) || status.st_size > KCONFIG_BYTES_MAX))
        return problem_set(problem, YOKE_ERROR_ARGUMENT, "%s is not a regular file of at most 4 MiB", path);
    FILE *file = fopen(path, "rbe");
    if (!file)
        return problem_set(problem, YOKE_ERROR_ARGUMENT, "%s: %s; run menuconfig, or correct the path", path,
                           strerror(errno));
    char *line = NULL;
    size_t room = 0;
    int result = 0;
    ssize_t length;
    for (int number = 1; result == 0 && (length = getline(&line, &room, file)) > 0; number++) {
        size_t mark = number == 1 && strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        if (strlen(line) != (size_t)length || !parse_line(settings, line + mark, number))
            result =
                problem_set(problem, YOKE_ERROR_ARGUMENT,
                            "%s:%d: not a line of a .config; it has CONFIG_NAME=VALUE and # comments, as "
                            "UTF-8 text with LF or CRLF",
                            path, number);
    }
    if (result == 0 && ferror(file))
        result = problem_set(problem, YOKE_ERROR_SYSTEM, "%s: %s", path, strerror(errno));
    free(line);
    fclose(file);
    return result;
}
