/* Stands in for gcc's compiler proper, cc1 or cc1plus. With -no-integrated-cpp gcc calls that twice, to
 * preprocess and to compile, and the second time it gets a translation of the first one's output. So macros,
 * #if, headers and dependency files stay gcc's business, and any build system that passes the package's flags
 * gets the translation. */
#include <err.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compat/keystone/translator/source.h"

/* All up to the end of the file, with a terminator; NULL for an empty one. */
static char *read_all(FILE *file)
{
    char *text = NULL;
    size_t room = 0;
    if (getdelim(&text, &room, '\0', file) >= 0)
        return text;
    free(text);
    return NULL;
}

static char *find_real_compiler(const char *name)
{
    if (!getenv("COLLECT_GCC"))
        errx(EXIT_FAILURE, "this is a part of `yoke cc --api keystone`, for gcc to call");
    unsetenv("COMPILER_PATH"); /* it leads back here */
    FILE *answer = popen(strcmp(name, "cc1") == 0 ? "\"$COLLECT_GCC\" -print-prog-name=cc1"
                                                  : "\"$COLLECT_GCC\" -print-prog-name=cc1plus",
                         "r");
    char *path = answer ? read_all(answer) : NULL;
    if (!path || pclose(answer) != 0)
        errx(EXIT_FAILURE, "gcc does not say where its own %s is", name);
    path[strcspn(path, "\n")] = '\0';
    return path;
}

/* Returns a path to the translation, which lasts as long as this process. */
static char *translate(const char *path)
{
    FILE *input = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
    if (!input)
        err(EXIT_FAILURE, "%s", path);
    const char *text = read_all(input);
    if (ferror(input) || getc(input) != EOF)
        errx(EXIT_FAILURE, "%s cannot be read as text", path);
    static struct source source;
    source_read(&source, text ? text : "");
    translate_placement(&source);
    translate_dialect(&source);
    if (source.failed)
        exit(EXIT_FAILURE);

    FILE *output = fdopen(memfd_create("translation", 0), "w");
    if (output)
        source_write(&source, output);
    if (!output || fflush(output) != 0 || ferror(output))
        err(EXIT_FAILURE, "cannot write the translation of %s", path);
    char *translation = NULL;
    text_add(&translation, "/proc/self/fd/%d", fileno(output));
    return translation;
}

int main(int count, char **given)
{
    char **arguments = calloc((size_t)count + 2, sizeof *arguments);
    if (!arguments)
        err(EXIT_FAILURE, NULL);
    memcpy(arguments, given, (size_t)count * sizeof *arguments);
    arguments[0] = find_real_compiler(program_invocation_short_name);
    /* If gcc does both steps in one call, yoke_keystone.h misses this macro and stops the build. */
    if (count > 1 && strcmp(arguments[1], "-E") == 0)
        arguments[count] = "-DYOKE_KEYSTONE_TRANSLATED";
    else if (count > 2 && strcmp(arguments[1], "-fpreprocessed") == 0)
        arguments[2] = translate(arguments[2]);
    execv(arguments[0], arguments);
    err(EXIT_FAILURE, "cannot run %s", arguments[0]);
}
