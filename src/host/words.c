#include "host/words.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char **words_copy(const char *first, char *const *rest)
{
    size_t before = first ? 1 : 0, count = before;
    while (rest && rest[count - before])
        count++;
    char **words = calloc(count + 1, sizeof *words);
    for (size_t index = 0; words && index < count; index++) {
        words[index] = strdup(index < before ? first : rest[index - before]);
        if (!words[index]) {
            words_free(words);
            return NULL;
        }
    }
    return words;
}

bool words_set_variable(char ***words, const char *name, const char *value)
{
    char *entry;
    if (asprintf(&entry, "%s=%s", name, value) < 0)
        return false;
    size_t index = 0;
    while ((*words)[index] && strncmp((*words)[index], entry, strlen(name) + 1) != 0)
        index++;
    if (!(*words)[index]) {
        char **longer = reallocarray(*words, index + 2, sizeof *longer);
        if (!longer) {
            free(entry);
            return false;
        }
        longer[index + 1] = NULL;
        *words = longer;
    }
    free((*words)[index]);
    (*words)[index] = entry;
    return true;
}

void words_free(char **words)
{
    for (char **word = words; word && *word; word++)
        free(*word);
    free(words);
}
