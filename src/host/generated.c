#include "host/generated.h"

#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool file_holds(const char *path, const char *text, size_t size)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    size_t same = 0;
    int byte;
    while ((byte = fgetc(file)) != EOF && same < size && byte == (unsigned char)text[same])
        same++;
    fclose(file);
    return byte == EOF && same == size;
}

static bool make_parents(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        bool made = mkdir(path, 0777) == 0 || errno == EEXIST;
        *slash = '/';
        if (!made)
            return false;
    }
    return true;
}

static bool replace_file(char *path, const char *text, size_t size)
{
    char draft[PATH_MAX + 16];
    snprintf(draft, sizeof draft, "%s.%d", path, getpid());
    FILE *file = make_parents(path) ? fopen(draft, "wbe") : NULL;
    if (!file)
        return false;
    bool written = fwrite(text, 1, size, file) == size;
    if (fclose(file) == 0 && written && rename(draft, path) == 0)
        return true;
    int error = errno;
    unlink(draft);
    errno = error;
    return false;
}

int generated_write(const char *folder, const char *name, void (*write)(FILE *, const void *context),
                    const void *context, struct problem *problem)
{
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return problem_set(problem, YOKE_ERROR_ARGUMENT, "the path %.200s... is too long", folder);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (out)
        write(out, context);
    bool done = out && fclose(out) == 0 && (file_holds(path, text, size) || replace_file(path, text, size));
    int result = done ? YOKE_OK
                      : problem_set(problem, YOKE_ERROR_SYSTEM, "cannot write %s: %s", path, strerror(errno));
    free(text);
    return result;
}
