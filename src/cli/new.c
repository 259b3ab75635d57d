/* yoke new: copies the hello example, which is installed as the template. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"

static const char *const files[] = {"yoke.yaml", "host.c", "core.c", "Makefile", NULL};

/* `make` would overwrite the first two, and read one of the others in place of ours. */
static const char *const reserved[] = {"host", "core", "GNUmakefile", "makefile", NULL};

static error_t parse(int key, char *value, struct argp_state *state)
{
    if (key == ARGP_KEY_NO_ARGS)
        argp_error(state, "name the project's folder");
    if (key != ARGP_KEY_ARG || state->arg_num > 0)
        return ARGP_ERR_UNKNOWN;
    *(char **)state->input = value;
    return 0;
}

static int check_absent(int folder, const char *path, const char *const *names)
{
    struct stat status;
    for (; *names; names++)
        if (fstatat(folder, *names, &status, AT_SYMLINK_NOFOLLOW) == 0)
            return cli_fail("%s/%s exists already, so nothing was written; choose another folder", path,
                            *names);
    return 0;
}

/* Leaves no file behind if it fails. */
static int copy(int folder, const char *path, const char *name)
{
    char template[PATH_MAX];
    snprintf(template, sizeof template, "%s/share/yoke/template/%s", cli_prefix(), name);
    int from = open(template, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return cli_fail("%s: %s; keep bin/yoke with the rest of its install, or install again", template,
                        strerror(errno));
    int to = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    ssize_t sent = to < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(to, from, NULL, 1 << 20);
    int error = sent < 0 ? errno : 0;
    close(from);
    if (to >= 0 && close(to) != 0)
        error = errno;
    if (to >= 0 && error)
        unlinkat(folder, name, 0);
    return error ? cli_fail("cannot write %s/%s: %s", path, name, strerror(error)) : 0;
}

/* Writes all the files or none. */
static int fill(const char *path)
{
    int folder = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return cli_fail("%s: %s", path, strerror(errno));
    int failure = check_absent(folder, path, files) || check_absent(folder, path, reserved);
    size_t written = 0;
    while (!failure && files[written]) {
        failure = copy(folder, path, files[written]);
        written += !failure;
    }
    while (failure && written > 0)
        unlinkat(folder, files[--written], 0);
    close(folder);
    return failure;
}

int command_new(int argc, char **argv)
{
    char *path = NULL;
    struct argp parser = {
        .parser = parse,
        .args_doc = "DIR",
        .doc = "Makes a project in which a host and a core exchange a message: a system file, two sources "
               "and a makefile.\vDIR may exist. If a file there is in the way, nothing is written."};
    argp_parse(&parser, argc, argv, 0, NULL, (void *)&path);

    bool is_new = mkdir(path, 0777) == 0;
    if (!is_new && errno != EEXIST)
        return cli_fail("cannot make %s: %s", path, strerror(errno));
    if (fill(path) != 0) {
        if (is_new)
            rmdir(path);
        return CLI_FAILURE;
    }
    printf("Made a project in %s. There, `make run` builds and runs it.\n", path);
    return 0;
}
