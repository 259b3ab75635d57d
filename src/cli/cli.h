/* The commands of `yoke`, and what they share. */
#ifndef YOKE_CLI_H
#define YOKE_CLI_H

#include <argp.h>

#include "host/system.h"

enum {
    CLI_FAILURE = 1,
    CLI_USAGE = 2
}; /* exit statuses */

/* A command is a file, a line here and a line in main.c. argv[0] is "yoke NAME"; the result is the exit
 * status. */
int command_bench(int argc, char **argv);
int command_cc(int argc, char **argv);
int command_check(int argc, char **argv);
int command_complete(int argc, char **argv);
int command_down(int argc, char **argv);
int command_embed(int argc, char **argv);
int command_exec(int argc, char **argv);
int command_layout(int argc, char **argv);
int command_log(int argc, char **argv);
int command_new(int argc, char **argv);
int command_prof(int argc, char **argv);
int command_restart(int argc, char **argv);
int command_run(int argc, char **argv);
int command_start(int argc, char **argv);
int command_status(int argc, char **argv);
int command_stop(int argc, char **argv);
int command_supervise(int argc, char **argv);
int command_top(int argc, char **argv);
int command_trace(int argc, char **argv);
int command_up(int argc, char **argv);

/* Prints "yoke: ", the message and a newline to standard error. Returns CLI_FAILURE. */
int cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* As the `children` of a command's argp, adds -f FILE. */
extern const struct argp_child cli_file_option[];

/* The system file: `file` unless it is NULL, else that of cli_file_option, $YOKE_SYSTEM or ./yoke.yaml. */
const char *cli_system_path(const char *file);

/* Reads the file that cli_system_path() names. On failure it prints why and returns NULL. */
struct system *cli_read_system(const char *file);

/* The id of a core that the user named. If there is none, it says so and returns -1. */
int cli_find_core(const struct system *system, const char *name);

/* Runs a tool from PATH to its end, with `quiet` without its output. Returns its exit status, or -1 and
 * errno. */
int cli_run_tool(char *const *command, bool quiet);

/* The folder that holds this program's bin/, lib/ and include/. Exits if it cannot be found. */
const char *cli_prefix(void);

#endif
