#ifndef YOKE_HOST_JSON_TEXT_H
#define YOKE_HOST_JSON_TEXT_H

#include <jansson.h>

/* A new string from a user's name or path. If that is not UTF-8, '?' stands for each byte beyond ASCII. */
json_t *json_text(const char *text);

#endif
