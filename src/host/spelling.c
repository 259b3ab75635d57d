#include "host/spelling.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

enum {
    LETTERS_MAX = 32
}; /* the rest of a longer word is ignored */

static bool same(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Letters to add, drop, replace or swap with their neighbour. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, LETTERS_MAX);
    size_t columns = strnlen(b, LETTERS_MAX);
    size_t cost[LETTERS_MAX + 1][LETTERS_MAX + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = MIN(best, cost[i - 1][j - 1] + !same(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same(a[i - 1], b[j - 2]) && same(a[i - 2], b[j - 1]))
                best = MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

void spelling_offer(struct spelling *spelling, const char *candidate)
{
    size_t distance = edit_distance(spelling->word, candidate);
    if (!spelling->nearest || distance < spelling->distance) {
        spelling->nearest = candidate;
        spelling->distance = distance;
    }
}

struct spelling_hint spelling_hint(const struct spelling *spelling)
{
    struct spelling_hint hint = {""};
    if (spelling->nearest && 2 * spelling->distance <= MAX(strnlen(spelling->word, LETTERS_MAX),
                                                           strnlen(spelling->nearest, LETTERS_MAX)))
        snprintf(hint.text, sizeof hint.text, "; did you mean '%s'?", spelling->nearest);
    return hint;
}
