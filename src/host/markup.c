#include "host/markup.h"

#include <string.h>

#include "host/json_text.h"

void markup_write_text(FILE *file, const char *text)
{
    json_t *valid = json_text(text);
    for (const char *byte = valid ? json_string_value(valid) : "?"; *byte; byte++) {
        if (strchr("<>&\"'", *byte)) {
            fprintf(file, "&#%d;", *byte);
        } else if (strncmp(byte, "\uFFFE", 3) == 0 || strncmp(byte, "\uFFFF", 3) == 0) {
            fputc('?', file); /* these are no characters to XML */
            byte += 2;
        } else {
            fputc((unsigned char)*byte < ' ' ? '?' : *byte, file);
        }
    }
    json_decref(valid);
}
