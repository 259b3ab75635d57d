#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/serve.h"
#include "host/allocated.h"
#include "host/profile/profile.h"
#include "port/port.h"

enum {
    KEY_JSON = 0x200,
    KEY_HTML,
    KEY_TOP
};

struct request {
    const char *json, *html;
    size_t rows;
    char **arguments;
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct request *request = state->input;
    switch (key) {
    case KEY_JSON:
        request->json = value;
        return 0;
    case KEY_HTML:
        request->html = value;
        return 0;
    case KEY_TOP:
        request->rows = strtoul(value, NULL, 10);
        if (value[strspn(value, "0123456789")] || !request->rows)
            argp_error(state, "--top takes a number of rows from 1, not '%s'", value);
        return 0;
    case ARGP_KEY_ARGS:
        request->arguments = serve_lead_arguments(state);
        return 0;
    case ARGP_KEY_SUCCESS:
        if (request->json && request->html && strcmp(request->json, request->html) == 0)
            argp_error(state, "--json and --html name the same file");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

/* Before the run, which may be long, and without touching an earlier profile. */
static bool can_write(const char *path)
{
    if (!path)
        return true;
    struct stat status;
    char *copy = allocated(strdup(path));
    int error = 0;
    if (stat(path, &status) == 0)
        error = S_ISDIR(status.st_mode) ? EISDIR : access(path, W_OK) == 0 ? 0 : errno;
    else if (errno != ENOENT || !*path || access(dirname(copy), W_OK) != 0)
        error = errno;
    free(copy);
    return !error || !cli_fail("cannot write %s: %s", path, strerror(error));
}

static void write_json(FILE *file, const json_t *profile)
{
    json_dumpf(profile, file, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    fputc('\n', file);
}

static bool save(const char *path, void (*write_to)(FILE *, const json_t *), const json_t *profile)
{
    if (!path)
        return true;
    FILE *file = fopen(path, "we");
    if (file) {
        write_to(file, profile);
        bool failed = ferror(file);
        if (fclose(file) == 0 && !failed)
            return true;
    }
    return !cli_fail("cannot write %s: %s", path, strerror(errno));
}

static bool report(const struct request *request, const json_t *profile)
{
    if (json_array_size(json_object_get(profile, "functions")) == 0)
        return !cli_fail("nothing was profiled; build the native programs with `yoke cc --instrument`");
    /* The files first, since whoever reads our output may stop early. */
    bool saved = save(request->json, write_json, profile);
    saved &= save(request->html, profile_write_page, profile);
    profile_write_text(stdout, profile, request->rows);
    if (fflush(stdout) != 0 && errno != EPIPE)
        return !cli_fail("cannot print the profile: %s", strerror(errno));
    if (!json_is_true(json_object_get(profile, "complete")))
        return !cli_fail("the recording ran full, so the profile is incomplete; profile a smaller job");
    return saved;
}

/* Returns what supervisor_close() does. */
static int run(const struct request *request, const struct system *system)
{
    struct supervisor_options options = {.mode = SUPERVISOR_FOREGROUND,
                                         .lead = serve_lead(system),
                                         .lead_arguments = request->arguments,
                                         .founder = -1};
    struct supervisor *supervisor;
    struct problem problem;
    const struct recording *recording = profile_begin(system, &problem);
    yoke_time start = yoke_port_now();
    if (!recording || serve_open(&supervisor, system, options, &problem) != 0)
        return cli_fail("%s", problem.text);
    supervisor_run(supervisor);
    int status = supervisor_close(supervisor);
    json_t *profile = profile_collect(recording, system, (double)(yoke_port_now() - start) / 1e9);
    bool reported = report(request, profile);
    json_decref(profile);
    return status == 0 && !reported ? CLI_FAILURE : status;
}

int command_prof(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"json", KEY_JSON, "FILE", 0, "Also write every figure as JSON", 0},
        {"html", KEY_HTML, "FILE", 0, "Also write one self-contained page with charts", 0},
        {"top", KEY_TOP, "N", 0, "Print this many rows of each table (default: 10)", 0},
        {0},
    };
    struct argp parser = {
        .options = options,
        .parser = parse,
        .args_doc = "[-- ARGS]",
        .doc = "Runs the system as `yoke run` does, with a model of each core's caches. Then prints accesses "
               "and misses by core, function and line, and the data that collides.\v"
               "Build native programs with `yoke cc --instrument`; firmware runs as it is. Ctrl-C ends the "
               "run and still gives the profile.",
        .children = cli_file_option};
    struct request request = {.rows = 10};
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &request);
    struct system *system = cli_read_system(NULL);
    if (!system)
        return CLI_FAILURE;
    serve_forget_outer_run();
    int status =
        serve_can_run(system, request.arguments) && can_write(request.json) && can_write(request.html)
            ? run(&request, system)
            : CLI_FAILURE;
    system_free(system);
    return serve_exit_status(status);
}
