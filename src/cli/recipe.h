/* How to compile for one target. The build writes lib/yoke/TARGET/NAME.recipe for the native API, named yoke,
 * and for each vendor interface. A line is a part's name, a space and one word, in which "@/" stands for the
 * install. */
#ifndef YOKE_CLI_RECIPE_H
#define YOKE_CLI_RECIPE_H

#include "host/system.h"

/* A growing argument vector that ends with NULL. It lives until the program ends. */
struct word_list {
    char **items;
    size_t count;
};

void word_list_add(struct word_list *words, const char *word);
void word_list_add_all(struct word_list *words, const struct word_list *more);

enum recipe_part {
    RECIPE_COMPILER,
    RECIPE_PACKAGE, /* Debian's, with the compiler and its C library */
    RECIPE_ARCHIVE, /* a file that the install lacks if it was built without the compiler */
    RECIPE_COMPILE, /* flags for every call */
    RECIPE_LINK,    /* flags before the user's, when linking */
    RECIPE_LIBRARY, /* flags after the user's, when linking */
    RECIPE_PARTS
};

struct recipe {
    struct word_list parts[RECIPE_PARTS];
};

/* Adds an interface's words to the recipe. On failure it prints why and returns false. */
bool recipe_add(struct recipe *recipe, enum target target, const char *interface);

/* The same for --instrument, whose words are in lib/yoke/native/instrument.option. */
bool recipe_add_instrumentation(struct recipe *recipe);

#endif
