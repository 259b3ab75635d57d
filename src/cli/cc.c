/* yoke cc: calls a target's compiler with Yoke's headers, libraries and linker script. */
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/cli.h"
#include "cli/core_files.h"
#include "cli/recipe.h"
#include "host/map/script.h"

static const char help[] =
    "Usage: yoke cc [--core NAME | --target TARGET] [--api NAME]... [--instrument] [--no-trace] ARGS\n"
    "Calls the target's gcc with Yoke's headers, libraries and linker script. ARGS are gcc's.\n"
    "\n"
    "  --core NAME       Compile for this core of the system file\n"
    "  -f, --file FILE   The system file (default: $YOKE_SYSTEM, else ./yoke.yaml)\n"
    "  --target TARGET   native (the default), rv32 or m33\n"
    "  --api NAME        Add a vendor interface\n"
    "  --instrument      For `yoke prof` and `yoke run --check-caches`; when compiling and when linking\n"
    "  --no-trace        When linking firmware: leave out the code that records for `yoke trace`\n"
    "  --generated DIR   Where the files made from the core's memories and `bios:` key go (default:\n"
    "                    .yoke/ beside the system file). With no ARGS, only writes them\n"
    "  -###              Print the compiler's commands instead of running them\n";

struct request {
    const char *core;
    const char *target;
    const char *file;
    const char *generated;
    bool configured; /* the core has memories or a `bios:` key, whose files are in `generated` */
    bool places;     /* the core's `place:` key names a source among the arguments */
    const char *output;
    bool makes_object;
    struct word_list interfaces;
    struct word_list arguments; /* the compiler's */
    bool instruments;
    bool has_input;
    bool has_cxx;
    bool stops_early; /* before the link */
};

static bool has_interface(const struct request *request, const char *name)
{
    for (size_t index = 0; index < request->interfaces.count; index++) {
        if (strcmp(request->interfaces.items[index], name) == 0)
            return true;
    }
    return false;
}

static void add_bios(struct request *request)
{
    if (!has_interface(request, "bios"))
        word_list_add(&request->interfaces, "bios");
}

static bool is_listed(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *entry = list; *entry; entry += strspn(entry, " ")) {
        size_t size = strcspn(entry, " ");
        if (size == length && strncmp(entry, word, size) == 0)
            return true;
        entry += size;
    }
    return false;
}

/* gcc's options whose value is the next argument. */
static bool takes_value(const char *option)
{
    return is_listed(option,
                     "-o -x -I -L -D -U -T -B -e -u -z -l -MF -MT -MQ -include -imacros -isystem -iquote "
                     "-idirafter -isysroot -Xlinker -Xassembler -Xpreprocessor --param --sysroot -specs");
}

static void note_argument(struct request *request, const char *argument, const char *value)
{
    request->makes_object |= strcmp(argument, "-c") == 0;
    if (strncmp(argument, "-o", 2) == 0)
        request->output = value ? value : argument + 2;
    if (is_listed(argument, "-c -S -E -M -MM -fsyntax-only -r")) {
        request->stops_early = true;
    } else if (strncmp(argument, "-x", 2) == 0) {
        request->has_cxx |= strncmp(value ? value : argument + 2, "c++", 3) == 0;
    } else if (argument[0] != '-' || !argument[1] || argument[1] == 'l') {
        const char *suffix = strrchr(argument, '.');
        request->has_input = true;
        request->has_cxx |= suffix && is_listed(suffix, ".cc .cp .cpp .cxx .c++ .C .CPP .ii");
    }
}

/* Takes "NAME VALUE" or "NAME=VALUE" from the front of the arguments. */
static bool take_option(char ***arguments, const char *name, const char **value)
{
    const char *argument = **arguments;
    size_t length = strlen(name);
    if (strncmp(argument, name, length) != 0 || (argument[length] && argument[length] != '='))
        return false;
    *value = argument[length] ? argument + length + 1 : *++*arguments;
    if (!*value) {
        cli_fail("%s needs a value; see `yoke cc --help`", name);
        exit(CLI_USAGE);
    }
    return true;
}

/* An option parser would reject or reorder the compiler's options. */
static void parse(char **arguments, struct request *request)
{
    for (; *arguments; arguments++) {
        const char *interface;
        if (take_option(&arguments, "--core", &request->core) ||
            take_option(&arguments, "--target", &request->target) ||
            take_option(&arguments, "--generated", &request->generated) ||
            take_option(&arguments, "--file", &request->file) ||
            take_option(&arguments, "-f", &request->file))
            continue;
        if (take_option(&arguments, "--api", &interface)) {
            word_list_add(&request->interfaces, interface);
            continue;
        }
        if (strcmp(*arguments, "--instrument") == 0) {
            request->instruments = true;
            continue;
        }
        if (strcmp(*arguments, "--no-trace") == 0) {
            word_list_add(&request->arguments, "-Wl,--wrap=yoke_trace_record");
            continue;
        }
        if (strcmp(*arguments, "--help") == 0) {
            fputs(help, stdout);
            exit(0);
        }
        const char *argument = *arguments;
        const char *value = takes_value(argument) && arguments[1] ? *++arguments : NULL;
        note_argument(request, argument, value);
        word_list_add(&request->arguments, argument);
        if (value)
            word_list_add(&request->arguments, value);
        else if (takes_value(argument))
            request->stops_early = true; /* gcc complains, rather than take a flag of ours for the value */
    }
}

static const struct placed_file *find_placed(const struct word_list *arguments,
                                             const struct core_memory *core)
{
    char path[PATH_MAX];
    for (size_t index = 0; core->file_count && index < arguments->count; index++) {
        if (!realpath(arguments->items[index], path))
            continue;
        for (int file = 0; file < core->file_count; file++) {
            if (strcmp(core->files[file].path, path) == 0)
                return &core->files[file];
        }
    }
    return NULL;
}

/* The linker script knows a placed file by the name of its object. */
static bool check_placed(struct request *request, const struct core_memory *core)
{
    const struct placed_file *file = find_placed(&request->arguments, core);
    request->places = file != NULL;
    if (!file)
        return true;
    const char *name = basename(file->path);
    if (request->makes_object && request->output && !map_is_object_of(file, request->output)) {
        cli_fail("the core's 'place' key names %s, which the linker finds by its object's name; use -o %s.o",
                 name, name);
        return false;
    }
    /* That optimisation would merge all objects into one. */
    word_list_add(&request->arguments, "-fno-lto");
    return true;
}

static bool configure(struct request *request, const struct system *system, int id)
{
    const struct system_core *core = &system->cores[id];
    if (!core->bios && !map_has_core(system, id))
        return true;
    static char beside[PATH_MAX + 64];
    if (!request->generated) {
        const char *name = strrchr(system->path, '/');
        snprintf(beside, sizeof beside, "%.*s/.yoke%s/%s", (int)(name - system->path), system->path, name,
                 core->name);
        request->generated = beside;
    }
    struct problem problem;
    if (core_files_write(system, id, request->generated, &problem) < 0) {
        cli_fail("%s; name another folder with --generated", problem.text);
        return false;
    }
    request->configured = true;
    if (core->bios)
        add_bios(request);
    return !system->map || check_placed(request, &system->map->cores[id]);
}

static bool choose_target(struct request *request, enum target *target)
{
    struct problem problem;
    if (!request->core) {
        if (target_parse(request->target ? request->target : "native", target, &problem) == 0)
            return true;
        cli_fail("%s", problem.text);
        return false;
    }
    struct system *system = cli_read_system(request->file);
    int id = system ? cli_find_core(system, request->core) : -1;
    /* A build may make one core's files for each target in turn. */
    if (id >= 0 && request->target &&
        target_parse(request->target, &system->cores[id].target, &problem) < 0) {
        cli_fail("%s", problem.text);
        id = -1;
    }
    if (id >= 0)
        *target = system->cores[id].target;
    bool chosen = id >= 0 && configure(request, system, id);
    system_free(system);
    return chosen;
}

/* Names the packages to install if the compiler, or its C library, is the reason for a failure. */
static bool report_missing_tools(const struct recipe *recipe, enum target target)
{
    static struct word_list probe;
    word_list_add_all(&probe, &recipe->parts[RECIPE_COMPILER]);
    word_list_add_all(&probe, &recipe->parts[RECIPE_COMPILE]);
    for (const char *const *word = (const char *[]){"-E", "-include", "stdio.h", "-xc", "/dev/null", NULL};
         *word; word++)
        word_list_add(&probe, *word);
    int status = cli_run_tool(probe.items, true);
    if (status == 0)
        return false;

    fprintf(stderr, "yoke: target %s needs %s%s, which is missing; on Debian or Ubuntu: apt-get install",
            target_name(target), status < 0 ? "" : "the C library for ", probe.items[0]);
    const struct word_list *packages = &recipe->parts[RECIPE_PACKAGE];
    for (size_t index = 0; index < packages->count; index++)
        fprintf(stderr, " %s", packages->items[index]);
    fputc('\n', stderr);
    return true;
}

static bool check_archives(const struct recipe *recipe, enum target target)
{
    const struct word_list *archives = &recipe->parts[RECIPE_ARCHIVE];
    for (size_t index = 0; index < archives->count; index++) {
        if (access(archives->items[index], R_OK) != 0) {
            report_missing_tools(recipe, target);
            cli_fail(
                "%s is missing; with the compiler for %s installed, configure, build and install Yoke again",
                archives->items[index], target_name(target));
            return false;
        }
    }
    return true;
}

/* On its own, since the user's flags may be for C89 or C++. Returns what cli_run_tool() does. */
static int compile_definitions(const struct recipe *recipe, const char *folder, const char *object)
{
    static struct word_list command;
    char source[PATH_MAX];
    snprintf(source, sizeof source, "%s/" CORE_DEFINITIONS, folder);
    word_list_add_all(&command, &recipe->parts[RECIPE_COMPILER]);
    word_list_add_all(&command, &recipe->parts[RECIPE_COMPILE]);
    for (const char *const *word =
             (const char *[]){"-Os", "-g", "-fno-builtin", "-c", source, "-o", object, NULL};
         *word; word++)
        word_list_add(&command, *word);
    return cli_run_tool(command.items, false);
}

static void add_options_file(struct word_list *command, const char *folder, const char *name)
{
    char word[PATH_MAX + 32];
    snprintf(word, sizeof word, "@%s/%s", folder, name);
    word_list_add(command, word);
}

/* A core's script must come before the firmware's own. Natively, the address that the core gives the image
 * must come after the one that an interface gives it. */
static void add_link_options(struct word_list *command, const struct request *request,
                             const struct recipe *recipe, enum target target)
{
    if (target == TARGET_NATIVE)
        word_list_add_all(command, &recipe->parts[RECIPE_LINK]);
    if (request->configured)
        add_options_file(command, request->generated, CORE_LINK_OPTIONS);
    if (target != TARGET_NATIVE)
        word_list_add_all(command, &recipe->parts[RECIPE_LINK]);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

/* Links with the core's definitions. Returns what cli_run_tool() does. */
static int link_for_core(const struct request *request, const struct recipe *recipe,
                         struct word_list *command, const char *scratch, const char *definitions)
{
    if (mkdir(scratch, 0777) != 0 && errno != EEXIST)
        return cli_fail("cannot make %s: %s; name another folder with --generated", scratch, strerror(errno));
    /* Otherwise gcc gives its objects random names. */
    for (const char *const *word = (const char *[]){"-save-temps", "-dumpdir", scratch, NULL};
         request->places && *word; word++)
        word_list_add(command, *word);
    int status = compile_definitions(recipe, request->generated, definitions);
    if (status == 0)
        status = cli_run_tool(command->items, false);
    int error = errno;
    nftw(scratch, remove_entry, 1, FTW_DEPTH | FTW_PHYS);
    errno = error;
    return status;
}

int command_cc(int argc, char **argv)
{
    static struct request request;
    static struct recipe recipe;
    static struct word_list command;
    (void)argc;
    parse(argv + 1, &request);
    bool only_generates = request.arguments.count == 0 && request.core && request.generated;
    if (!only_generates && (request.arguments.count == 0 || (request.core && request.target))) {
        cli_fail("%s; see `yoke cc --help`", request.core && request.target
                                                 ? "give --core or --target, not both"
                                                 : "there is nothing to compile");
        return CLI_USAGE;
    }

    enum target target;
    if (!choose_target(&request, &target))
        return CLI_FAILURE;
    if (target == TARGET_REMOTEPROC)
        return cli_fail(
            "a remoteproc core is built with its vendor's tools, from Yoke's sources and the files of "
            "`yoke layout -o DIR`; see docs/boards.md");
    if (only_generates)
        return request.configured
                   ? 0
                   : cli_fail("core %s has no 'bios' key and sees no memory; add 'bios: {}'", request.core);
    if (target != TARGET_NATIVE && has_interface(&request, "ipc3"))
        add_bios(&request); /* firmware can only be the core side */
    if (request.instruments && target != TARGET_NATIVE)
        return cli_fail("--instrument is for native programs, and this one is for %s", target_name(target));
    /* First, so that the linker finds the checked libraries before the plain ones. */
    if (request.instruments && !recipe_add_instrumentation(&recipe))
        return CLI_FAILURE;
    /* Last, since the vendor interfaces' libraries call into it. */
    word_list_add(&request.interfaces, "yoke");
    for (size_t index = 0; index < request.interfaces.count; index++) {
        if (!recipe_add(&recipe, target, request.interfaces.items[index]))
            return CLI_FAILURE;
    }
    if (recipe.parts[RECIPE_COMPILER].count == 0)
        return cli_fail("%s/lib/yoke is damaged; install Yoke again", cli_prefix());
    bool links = request.has_input && !request.stops_early;
    if (links && !check_archives(&recipe, target))
        return CLI_FAILURE;

    word_list_add_all(&command, &recipe.parts[RECIPE_COMPILER]);
    if (request.configured) {
        word_list_add(&command, "-I");
        word_list_add(&command, request.generated);
    }
    word_list_add_all(&command, &recipe.parts[RECIPE_COMPILE]);
    if (links)
        add_link_options(&command, &request, &recipe, target);
    char scratch[PATH_MAX], definitions[PATH_MAX + 32] = "";
    if (links && request.configured) {
        snprintf(scratch, sizeof scratch, "%s/link.%d/", request.generated, getpid());
        snprintf(definitions, sizeof definitions, "%syoke-definitions.o", scratch);
        word_list_add(&command, definitions);
    }
    word_list_add_all(&command, &request.arguments);
    if (links)
        word_list_add_all(&command, &recipe.parts[RECIPE_LIBRARY]);
    /* g++ would also compile the C sources as C++. */
    if (links && target == TARGET_NATIVE && request.has_cxx) {
        word_list_add(&command, "-lstdc++");
        word_list_add(&command, "-lm");
    }

    int status = definitions[0] ? link_for_core(&request, &recipe, &command, scratch, definitions)
                                : cli_run_tool(command.items, false);
    int error = errno;
    if (status != 0 && report_missing_tools(&recipe, target))
        return CLI_FAILURE;
    return status < 0 ? cli_fail("cannot run %s: %s", command.items[0], strerror(error)) : status;
}
