/* The experiment as an SVG: a panel for each path, with the time of a round over the number of cores. Both
 * axes are logarithmic, and the panels share their scales. */
#include <math.h>

#include "bench/topology/experiment.h"

enum {
    WIDTH = 900,
    HEIGHT = 470,
    LEFT = 80,
    TOP = 90,
    PANEL_WIDTH = 370,
    PANEL_HEIGHT = 280,
    PANEL_STEP = 425,
    KEY_STEP = 190,
    INSET = 20,     /* of the first and last points */
    LABEL_GAP = 22, /* the least distance between the labels of the cores' axis */
};

static const char *const colours[EXPERIMENT_TOPOLOGIES] = {"#0b6bb5", "#d1600a"};

struct plot {
    const struct experiment *experiment;
    FILE *file;
    int lowest, highest; /* powers of ten */
};

static double elapsed(const struct experiment_cost *cost, bool derived)
{
    return fmax(derived ? cost->derived : cost->measured, 0.01);
}

static void choose_scale(struct plot *plot)
{
    double least = INFINITY, most = 0;
    for (size_t index = 0; index < plot->experiment->count; index++) {
        for (int path = 0; path < EXPERIMENT_PATHS; path++) {
            for (int line = 0; line < 2 * EXPERIMENT_TOPOLOGIES; line++) {
                double value = elapsed(&plot->experiment->sizes[index].costs[path][line / 2], line % 2);
                least = fmin(least, value);
                most = fmax(most, value);
            }
        }
    }
    plot->lowest = (int)floor(log10(least));
    plot->highest = (int)floor(log10(most)) + 1;
}

static double x_of(const struct plot *plot, size_t index)
{
    const struct experiment *experiment = plot->experiment;
    if (experiment->count == 1)
        return PANEL_WIDTH / 2.0;
    double first = experiment->sizes[0].cores, last = experiment->sizes[experiment->count - 1].cores;
    return INSET +
           (PANEL_WIDTH - 2 * INSET) * log(experiment->sizes[index].cores / first) / log(last / first);
}

static double y_of(const struct plot *plot, double microseconds)
{
    return PANEL_HEIGHT * (plot->highest - log10(microseconds)) / (plot->highest - plot->lowest);
}

static void draw_axes(const struct plot *plot, int path)
{
    FILE *file = plot->file;
    fprintf(file, "<text y='-12' font-weight='bold'>Through %s</text>\n", experiment_paths[path]);
    for (int power = plot->lowest; power <= plot->highest; power++) {
        for (int digit = 1; digit <= (power < plot->highest ? 5 : 1); digit = digit * 5 / 2) { /* 1, 2, 5 */
            double value = digit * pow(10, power), y = y_of(plot, value);
            fprintf(file, "<path d='M0 %.1fH%d' stroke='%s'/>\n", y, PANEL_WIDTH,
                    digit == 1 ? "#bbb" : "#eee");
            fprintf(file, "<text x='-6' y='%.1f' text-anchor='end' font-size='11'>%.10g</text>\n", y + 4,
                    value);
        }
    }
    double labelled = -INFINITY;
    for (size_t index = 0; index < plot->experiment->count; index++) {
        if (x_of(plot, index) - labelled < LABEL_GAP)
            continue;
        labelled = x_of(plot, index);
        fprintf(file, "<text x='%.1f' y='%d' text-anchor='middle'>%u</text>\n", labelled, PANEL_HEIGHT + 18,
                plot->experiment->sizes[index].cores);
    }
    fprintf(file, "<text x='%d' y='%d' text-anchor='middle'>cores</text>\n", PANEL_WIDTH / 2,
            PANEL_HEIGHT + 38);
}

/* Opens a group in the style of one line. */
static void begin_line(FILE *file, int topology, bool derived)
{
    fprintf(file, "<g stroke='%s' stroke-width='2' fill='%s'><path fill='none' stroke-dasharray='%s' d='",
            colours[topology], derived ? "white" : colours[topology], derived ? "6 4" : "none");
}

static void draw_line(const struct plot *plot, int path, int topology, bool derived)
{
    const struct experiment *experiment = plot->experiment;
    begin_line(plot->file, topology, derived);
    for (size_t index = 0; index < experiment->count; index++)
        fprintf(plot->file, "%c%.1f %.1f", index ? 'L' : 'M', x_of(plot, index),
                y_of(plot, elapsed(&experiment->sizes[index].costs[path][topology], derived)));
    fputs("'/>\n", plot->file);
    for (size_t index = 0; index < experiment->count; index++)
        fprintf(plot->file, "<circle cx='%.1f' cy='%.1f' r='3'/>\n", x_of(plot, index),
                y_of(plot, elapsed(&experiment->sizes[index].costs[path][topology], derived)));
    fputs("</g>\n", plot->file);
}

static void draw_key(FILE *file, int topology, bool derived)
{
    int x = WIDTH / 4 + derived * KEY_STEP, y = HEIGHT - 40 + 20 * topology;
    begin_line(file, topology, derived);
    fprintf(file, "M%d %dh36'/><circle cx='%d' cy='%d' r='3'/></g>\n<text x='%d' y='%d'>%s, %s</text>\n", x,
            y, x + 18, y, x + 44, y + 4, experiment_topologies[topology],
            derived ? "derived for a CPU per core (not measured)" : "measured");
}

void experiment_draw(const struct experiment *experiment, FILE *file)
{
    struct plot plot = {.experiment = experiment, .file = file};
    choose_scale(&plot);
    fprintf(
        file,
        "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
        "font-family='sans-serif' font-size='13'>\n<rect width='100%%' height='100%%' fill='white'/>\n"
        "<text x='%d' y='28' font-size='17' font-weight='bold'>Master and workers against a chain</text>\n"
        "<text x='%d' y='48'>%g µs of work per item, on %d CPU%s. Lower is better.</text>\n"
        "<text transform='translate(22 %d) rotate(-90)' text-anchor='middle'>µs per round</text>\n",
        WIDTH, HEIGHT, WIDTH, HEIGHT, LEFT, LEFT, experiment->work, experiment->cpus,
        experiment->cpus == 1 ? "" : "s", TOP + PANEL_HEIGHT / 2);
    for (int path = 0; path < EXPERIMENT_PATHS; path++) {
        fprintf(file, "<g transform='translate(%d %d)'>\n", LEFT + path * PANEL_STEP, TOP);
        draw_axes(&plot, path);
        for (int line = 0; line < 2 * EXPERIMENT_TOPOLOGIES; line++)
            draw_line(&plot, path, line / 2, line % 2);
        fputs("</g>\n", file);
    }
    for (int line = 0; line < 2 * EXPERIMENT_TOPOLOGIES; line++)
        draw_key(file, line / 2, line % 2);
    fputs("</svg>\n", file);
}
