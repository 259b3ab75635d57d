/* The profile as one page. It has no script and refers to nothing, and its policy forbids both. */
#include <string.h>

#include "host/markup.h"
#include "host/profile/tables.h"

enum {
    BARS_MAX = 10,
    ROWS_OPEN = 12, /* the rest are folded away */
    ROWS_MAX = 2000
};

static const char head[] =
    "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
    ":root { color-scheme: light dark }\n"
    "body { font: 15px/1.45 system-ui, sans-serif; max-width: 72rem; margin: 2rem auto; padding: 0 1rem }\n"
    "h2 { margin-top: 2.5rem; border-bottom: 2px solid #8886 }\n"
    "h3 { margin: 1.8rem 0 .5rem } small { font-weight: normal; opacity: .7 }\n"
    "nav a { margin-right: 1rem } summary { cursor: pointer; margin: .4rem 0 }\n"
    ".scroll { overflow-x: auto } table { border-collapse: collapse }\n"
    "th, td { padding: .2rem .7rem; text-align: right; white-space: nowrap; border-bottom: 1px solid #8883;"
    " font-variant-numeric: tabular-nums }\n"
    ".name { text-align: left } td.name, .label { font-family: ui-monospace, monospace; font-size: 13px }\n"
    "td.name { white-space: normal }\n"
    "figure { margin: .5rem 0 1rem; display: grid; grid-template-columns: fit-content(40%) 1fr max-content;"
    " gap: .3rem .8rem; align-items: center }\n"
    "figcaption { grid-column: 1 / -1 } .label { overflow-wrap: anywhere } .total { text-align: right }\n"
    "figure > svg { width: 100%; height: 1.1rem } figcaption svg { width: .8em; height: .8em;"
    " margin: 0 .3em 0 1em }\n"
    ".cold { fill: #9aa5b1 } .capacity { fill: #2f7fc1 } .conflict { fill: #e0681d }\n"
    "</style>\n";

/* The misses of each row, stacked by cause. */
struct chart {
    const char *caption;
    const char *prefix; /* of the rows' keys */
    int total_column, label_column;
};

static const char *const causes[] = {"cold", "capacity", "conflict"};
#define CAUSES (sizeof causes / sizeof *causes)

static void put_element(FILE *file, const char *tag, const char *class, const char *text)
{
    fprintf(file, *class ? "<%s class=\"%s\">" : "<%s%s>", tag, class);
    markup_write_text(file, text);
    fprintf(file, "</%s>", tag);
}

static double misses_of(const json_t *row, const struct chart *chart, const char *cause)
{
    char key[64];
    snprintf(key, sizeof key, "%s%s_misses", chart->prefix, cause);
    return (double)row_number(row, key);
}

static void put_bar(FILE *file, const struct chart *chart, const json_t *row, double longest)
{
    fputs("<svg role=\"img\">", file);
    double left = 0;
    for (size_t cause = 0; cause < CAUSES; cause++) {
        double misses = misses_of(row, chart, causes[cause]), width = 100 * misses / longest;
        if (misses > 0)
            fprintf(file,
                    "<rect class=\"%s\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\">"
                    "<title>%.0f %s misses</title></rect>",
                    causes[cause], left, width, misses, causes[cause]);
        left += width;
    }
    fputs("</svg>", file);
}

static void put_chart(FILE *file, const struct chart *chart, const struct table *table, const json_t *rows)
{
    const struct column *total = &table->columns[chart->total_column];
    const struct column *label = &table->columns[chart->label_column];
    json_int_t longest = 0;
    for (size_t index = 0; index < json_array_size(rows); index++) {
        json_int_t misses = row_number(json_array_get(rows, index), total->key);
        longest = misses > longest ? misses : longest;
    }
    if (!longest)
        return;
    fprintf(file, "<figure><figcaption>%s:", chart->caption);
    for (size_t cause = table == &table_of_collisions ? CAUSES - 1 : 0; cause < CAUSES; cause++)
        fprintf(file, "<svg><rect class=\"%s\" width=\"100%%\" height=\"100%%\"/></svg>%s", causes[cause],
                causes[cause]);
    fputs("</figcaption>\n", file);
    for (size_t index = 0; index < json_array_size(rows) && index < BARS_MAX; index++) {
        const json_t *row = json_array_get(rows, index);
        if (!row_number(row, total->key))
            continue;
        fputs("<span class=\"label\">", file);
        markup_write_text(file, label->cell(row, label->key).text);
        if (*row_text(row, "cache"))
            fprintf(file, " <small>%s</small>", row_text(row, "cache"));
        fputs("</span>", file);
        put_bar(file, chart, row, (double)longest);
        put_element(file, "span", "total", total->cell(row, total->key).text);
        fputc('\n', file);
    }
    fputs("</figure>\n", file);
}

static void put_rows(FILE *file, const struct table *table, const json_t *rows, size_t first, size_t end)
{
    fputs("<div class=\"scroll\"><table><tr>", file);
    for (const struct column *column = table->columns; column->title; column++)
        put_element(file, "th", column->is_name ? "name" : "", column->title);
    fputs("</tr>\n", file);
    for (size_t index = first; index < end && index < json_array_size(rows); index++) {
        fputs("<tr>", file);
        for (const struct column *column = table->columns; column->title; column++)
            put_element(file, "td", column->is_name ? "name" : "",
                        column->cell(json_array_get(rows, index), column->key).text);
        fputs("</tr>\n", file);
    }
    fputs("</table></div>\n", file);
}

static void put_section(FILE *file, const struct table *table, const struct chart *chart,
                        const json_t *profile, const json_t *core)
{
    json_t *rows = table_rows(table, profile, core);
    size_t count = json_array_size(rows);
    fprintf(file, "<h3>%s <small>modelled</small></h3>\n", table->title);
    put_chart(file, chart, table, rows);
    if (count)
        put_rows(file, table, rows, 0, ROWS_OPEN);
    else
        fputs("<p>None.</p>\n", file);
    if (count > ROWS_OPEN) {
        fprintf(file, "<details><summary>%zu more</summary>\n", count - ROWS_OPEN);
        put_rows(file, table, rows, ROWS_OPEN, ROWS_MAX);
        if (count > ROWS_MAX)
            fprintf(file, "<p>The last %zu are only in the file of --json.</p>\n", count - ROWS_MAX);
        fputs("</details>\n", file);
    }
    json_decref(rows);
}

static void put_core(FILE *file, const json_t *profile, const json_t *core, size_t id)
{
    fprintf(file, "<section id=\"core%zu\"><h2>Core ", id);
    markup_write_text(file, row_text(core, "name"));
    fprintf(file, " <small>%s</small></h2>\n", row_text(core, "target"));
    put_element(file, "p", "", table_core_note(core).text);
    if (json_is_true(json_object_get(core, "profiled"))) {
        put_section(file, &table_of_caches, &(struct chart){"Misses", "", 1, 7}, profile, core);
        put_section(file, &table_of_functions, &(struct chart){"Data misses", "data_", 1, 6}, profile, core);
        put_section(file, &table_of_lines, &(struct chart){"Data misses", "data_", 1, 6}, profile, core);
        put_section(file, &table_of_collisions, &(struct chart){"Misses", "", 0, 2}, profile, core);
    }
    fputs("</section>\n", file);
}

void profile_write_page(FILE *file, const json_t *profile)
{
    fprintf(file, "%s<title>Profile of ", head);
    markup_write_text(file, row_text(profile, "system"));
    fputs("</title></head>\n<body><h1>Profile of ", file);
    markup_write_text(file, row_text(profile, "system"));
    fputs("</h1>\n", file);
    put_element(file, "p", "", table_preface(profile).text);
    fputs("\n<p>A <b>cold</b> miss is a line's first use. A <b>conflict</b> miss would have hit in a fully "
          "associative cache of the same size, so moving the data cures it. The rest are for lack of "
          "<b>capacity</b>.</p>\n<nav>",
          file);
    const json_t *cores = json_object_get(profile, "cores");
    for (size_t id = 0; id < json_array_size(cores); id++) {
        fprintf(file, "<a href=\"#core%zu\">", id);
        markup_write_text(file, row_text(json_array_get(cores, id), "name"));
        fputs("</a> ", file);
    }
    fputs("</nav>\n", file);
    for (size_t id = 0; id < json_array_size(cores); id++)
        put_core(file, profile, json_array_get(cores, id), id);
    fputs("</body></html>\n", file);
}
