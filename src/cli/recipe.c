#include "cli/recipe.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"

static const char *const part_names[RECIPE_PARTS] = {
    [RECIPE_COMPILER] = "compiler", [RECIPE_PACKAGE] = "package", [RECIPE_ARCHIVE] = "archive",
    [RECIPE_COMPILE] = "compile",   [RECIPE_LINK] = "link",       [RECIPE_LIBRARY] = "library",
};

void word_list_add(struct word_list *words, const char *word)
{
    char **items = reallocarray(words->items, words->count + 2, sizeof *items);
    char *copy = strdup(word);
    if (!items || !copy)
        exit(cli_fail("out of memory"));
    items[words->count++] = copy;
    items[words->count] = NULL;
    words->items = items;
}

void word_list_add_all(struct word_list *words, const struct word_list *more)
{
    for (size_t index = 0; index < more->count; index++)
        word_list_add(words, more->items[index]);
}

static void add_line(struct recipe *recipe, char *line)
{
    const char *part = strsep(&line, " ");
    const char *word = strsep(&line, "\n");
    if (!word)
        return;
    char expanded[2 * PATH_MAX];
    const char *mark = strstr(word, "@/");
    if (mark) {
        snprintf(expanded, sizeof expanded, "%.*s%s%s", (int)(mark - word), word, cli_prefix(), mark + 1);
        word = expanded;
    }
    for (int index = 0; index < RECIPE_PARTS; index++) {
        if (strcmp(part, part_names[index]) == 0)
            word_list_add(&recipe->parts[index], word);
    }
}

static void explain_missing(const char *folder, enum target target, const char *interface)
{
    char known[256] = "";
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    for (int index = 0; index < count; index++) {
        char *rest = entries[index]->d_name;
        const char *name = strsep(&rest, ".");
        size_t used = strlen(known);
        if (rest && strcmp(rest, "recipe") == 0 && strcmp(name, "yoke") != 0)
            snprintf(known + used, sizeof known - used, " %s", name);
        free(entries[index]);
    }
    free(entries);
    cli_fail("there is no interface '%s' for target %s; this install has %s%s. The native API needs no --api",
             interface, target_name(target), known[0] ? "these:" : "none", known);
}

static bool add_file(struct recipe *recipe, const char *path)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char line[PATH_MAX];
    while (fgets(line, sizeof line, file))
        add_line(recipe, line);
    fclose(file);
    return true;
}

static void explain_damage(const char *path)
{
    cli_fail("%s: %s; keep bin/yoke with the rest of its install, or install again", path, strerror(errno));
}

bool recipe_add(struct recipe *recipe, enum target target, const char *interface)
{
    char folder[PATH_MAX];
    char path[2 * PATH_MAX];
    snprintf(folder, sizeof folder, "%s/lib/yoke/%s", cli_prefix(), target_name(target));
    snprintf(path, sizeof path, "%s/%s.recipe", folder, interface);
    if (!strchr(interface, '/') && add_file(recipe, path))
        return true;
    if (strcmp(interface, "yoke") == 0)
        explain_damage(path);
    else
        explain_missing(folder, target, interface);
    return false;
}

bool recipe_add_instrumentation(struct recipe *recipe)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/lib/yoke/native/instrument.option", cli_prefix());
    if (add_file(recipe, path))
        return true;
    explain_damage(path);
    return false;
}
