/* Lists of strings that end with NULL and own their strings: arguments and environments. */
#ifndef YOKE_HOST_WORDS_H
#define YOKE_HOST_WORDS_H

#include <stdbool.h>

/* A new list of `first` and then `rest`, either of which may be NULL. NULL if memory runs out. */
char **words_copy(const char *first, char *const *rest);

/* Replaces or adds NAME=VALUE. False if memory runs out; the list is then unchanged. */
bool words_set_variable(char ***words, const char *name, const char *value);

/* Accepts NULL. */
void words_free(char **words);

#endif
