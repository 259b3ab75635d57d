/* Shows JSON values on a terminal. What a terminal might act on is shown as JSON. Set LC_CTYPE first. */
#ifndef YOKE_CLI_TABLE_H
#define YOKE_CLI_TABLE_H

#include <jansson.h>
#include <stdio.h>

/* Prints a value, unless `file` is NULL, and returns the columns that it takes. */
int table_show(FILE *file, const json_t *value);

/* Prints an empty line, the title, and an array of flat objects under their keys. */
void table_print(FILE *file, const char *title, const json_t *rows);

#endif
