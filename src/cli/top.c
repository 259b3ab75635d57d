/* yoke top: the running system and the user's offload contexts, drawn anew at intervals. */
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <locale.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include <yoke/wait.h>

#include "cli/cli.h"
#include "cli/remote.h"
#include "cli/table.h"
#include "cli/top_sample.h"
#include "host/allocated.h"
#include "host/json_text.h"

enum {
    KEY_ONCE = 0x200,
    PATIENCE_SECONDS = 2,
    SIDE_STEP = 8,
    LINE_CHARACTERS = 1024
};

struct top {
    double seconds;
    bool once;
    struct meter meter;
    char *page; /* lines: a title, and the tables */
    int first_line, first_column;
};

static error_t parse(int key, char *value, struct argp_state *state)
{
    struct top *top = state->input;
    if (key == KEY_ONCE) {
        top->once = true;
        return 0;
    }
    if (key != 'n')
        return ARGP_ERR_UNKNOWN;
    char *end;
    top->seconds = strtod(value, &end);
    if (*end || !(top->seconds >= 0.05 && top->seconds <= 10))
        argp_error(state, "--interval takes 0.05 to 10 seconds, not '%s'", value);
    return 0;
}

/* Connects anew each time, and so follows a system that ends and comes back. NULL if there is no answer. */
static json_t *fetch_status(struct yoke_cause *cause)
{
    const char *file = cli_system_path(NULL);
    struct yoke_address address;
    yoke_protocol_address(file, &address);
    int socket = yoke_protocol_connect(&address, cause);
    if (socket == YOKE_ERROR_NOT_FOUND)
        yoke_protocol_fail(cause, 0, access(file, F_OK) == 0 ? "%s is not running" : "there is no %s", file);
    if (socket < 0)
        return NULL;
    json_t *status = remote_fetch_status(socket, true, PATIENCE_SECONDS, cause);
    close(socket);
    return status;
}

/* Returns whether there is anything to show. */
static bool take_sample(struct top *top)
{
    struct yoke_cause cause;
    json_t *status = fetch_status(&cause), *tables = json_object();
    meter_begin_sample(&top->meter);
    if (status)
        top_describe_system(&top->meter, status, tables);
    top_describe_contexts(&top->meter, tables);

    size_t size;
    free(top->page);
    FILE *page = allocated(open_memstream(&top->page, &size));
    json_t *title = status ? json_incref(json_object_get(status, "name")) : json_text(cause.text);
    fputs("yoke top: ", page);
    table_show(page, title);
    putc('\n', page);
    bool has_rows = false;
    const char *key;
    json_t *rows;
    json_object_foreach(tables, key, rows)
    {
        if (json_array_size(rows) > 0)
            table_print(page, key, rows);
        has_rows |= json_array_size(rows) > 0;
    }
    fclose(page);
    json_decref(title);
    json_decref(tables);
    json_decref(status);
    return has_rows;
}

/* Leaves out the first columns, and what does not fit. */
static void draw_line(int row, const char *text, int first_column)
{
    wchar_t wide[LINE_CHARACTERS];
    size_t count = mbsnrtowcs(wide, &text, strcspn(text, "\n"), LINE_CHARACTERS, &(mbstate_t){0});
    int column = -first_column;
    for (size_t index = 0; count != (size_t)-1 && index < count; index++) {
        int width = wcwidth(wide[index]);
        if (column >= 0 && column + width <= COLS)
            mvaddnwstr(row, column, &wide[index], 1);
        column += width;
    }
}

static void draw(struct top *top)
{
    int lines = 0, room = LINES - 1;
    for (const char *end = top->page; (end = strchr(end, '\n')); end++)
        lines++;
    top->first_line = MAX(MIN(top->first_line, lines - room), 0);
    top->first_column = MAX(MIN(top->first_column, LINE_CHARACTERS), 0);
    erase();
    int row = -top->first_line, in_table = 0;
    for (const char *line = top->page; *line && row < room; line = strchr(line, '\n') + 1, row++) {
        in_table = *line == '\n' ? 0 : in_table + 1;
        attrset(in_table == 1 ? A_BOLD : in_table == 2 ? A_REVERSE : A_NORMAL);
        if (row >= 0)
            draw_line(row, line, top->first_column);
    }
    attrset(A_DIM);
    draw_line(
        room,
        lines - top->first_line > room ? "q quits; arrows scroll; more below" : "q quits; arrows scroll", 0);
    refresh();
}

static void scroll_by_key(struct top *top, int key)
{
    top->first_line +=
        (key == KEY_DOWN) - (key == KEY_UP) + ((key == KEY_NPAGE) - (key == KEY_PPAGE)) * (LINES - 1);
    top->first_column += ((key == KEY_RIGHT) - (key == KEY_LEFT)) * SIDE_STEP;
}

static bool terminal_is_gone(void)
{
    struct pollfd input = {.fd = STDIN_FILENO};
    return poll(&input, 1, 0) > 0;
}

static int show_live(struct top *top)
{
    SCREEN *screen = newterm(NULL, stdout, stdin);
    if (!screen)
        return cli_fail("the terminal '%s' is unknown; set TERM, or use --once",
                        getenv("TERM") ? getenv("TERM") : "");
    cbreak();
    noecho();
    keypad(stdscr, true);
    curs_set(0);
    yoke_time due = 0;
    for (int key = ERR; key != 'q' && key != 'Q' && !terminal_is_gone(); key = getch()) {
        if (yoke_now() >= due) {
            take_sample(top);
            due = yoke_after_us((uint32_t)(top->seconds * 1e6));
        }
        scroll_by_key(top, key);
        draw(top);
        yoke_time now = yoke_now();
        timeout(due > now ? (int)((due - now) / 1000000 + 1) : 0);
    }
    endwin();
    delscreen(screen);
    return 0;
}

static int show_once(struct top *top)
{
    take_sample(top);
    yoke_sleep_until(yoke_after_us((uint32_t)(top->seconds * 1e6)));
    bool has_rows = take_sample(top);
    fputs(top->page, has_rows ? stdout : stderr);
    if (fflush(stdout) != 0 || ferror(stdout))
        return cli_fail("cannot write the tables: %s", strerror(errno));
    return has_rows ? 0 : CLI_FAILURE;
}

int command_top(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {"interval", 'n', "SECONDS", 0, "Between samples (default: 1)", 0},
        {"once", KEY_ONCE, NULL, 0, "Print one interval's tables and end, as without a terminal", 0},
        {0},
    };
    struct argp parser = {
        .options = options,
        .parser = parse,
        .doc = "Shows the state, load and traffic of the system's cores and of your offload contexts.",
        .children = cli_file_option};
    struct top top = {.seconds = 1};
    argp_parse(&parser, argc, argv, 0, NULL, &top);
    setlocale(LC_CTYPE, "");
    int status =
        top.once || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) ? show_once(&top) : show_live(&top);
    meter_free(&top.meter);
    free(top.page);
    return status;
}
