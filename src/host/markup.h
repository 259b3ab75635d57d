#ifndef YOKE_HOST_MARKUP_H
#define YOKE_HOST_MARKUP_H

#include <stdio.h>

/* Writes a user's text into HTML or XML, where it stays text, in an attribute too. XML takes neither control
 * characters nor broken UTF-8, so '?' stands for those. */
void markup_write_text(FILE *file, const char *text);

#endif
