#include "y4m.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    LINE_BYTES = 4096,
    SIDE_MAX = 16384
};

/* A layout's name is followed by nothing for 8 bits, or else by `deeper` and the bits. */
static const struct layout {
    const char *name;
    const char *deeper;
    uint32_t planes;
    uint32_t across; /* luma samples for each chroma sample */
    uint32_t down;
} layouts[] = {
    {"420", "p", 3, 2, 2},       {"420jpeg", NULL, 3, 2, 2},  {"420mpeg2", NULL, 3, 2, 2},
    {"420paldv", NULL, 3, 2, 2}, {"411", NULL, 3, 4, 1},      {"422", "p", 3, 2, 1},
    {"444", "p", 3, 1, 1},       {"444alpha", NULL, 4, 1, 1}, {"mono", "", 1, 1, 1},
};

/* Whether `text` is a number up to `most`, followed by `end`. */
static bool parse_number(const char *text, char end, uint32_t most, uint32_t *number)
{
    char *rest;
    unsigned long long value = strtoull(text, &rest, 10);
    *number = (uint32_t)value;
    return isdigit((unsigned char)*text) && *rest == end && value <= most;
}

static const struct layout *find_layout(const char *text, uint32_t *bits)
{
    for (const struct layout *layout = layouts; layout < layouts + sizeof layouts / sizeof *layouts;
         layout++) {
        if (strncmp(text, layout->name, strlen(layout->name)) != 0)
            continue;
        const char *rest = text + strlen(layout->name);
        *bits = 8;
        if (!*rest || (layout->deeper && strncmp(rest, layout->deeper, strlen(layout->deeper)) == 0 &&
                       parse_number(rest + strlen(layout->deeper), '\0', 16, bits) && *bits >= 8))
            return layout;
    }
    return NULL;
}

/* Reads a line whose first word is `word`, and drops its newline. */
static const char *read_line(FILE *file, char *line, const char *word, const char *otherwise)
{
    if (!fgets(line, LINE_BYTES, file))
        return ferror(file) ? strerror(errno) : otherwise;
    size_t length = strlen(word);
    if (strncmp(line, word, length) != 0 || (line[length] != ' ' && line[length] != '\n'))
        return otherwise;
    char *end = strchr(line, '\n');
    if (!end)
        return "a header is cut short, or is longer than 4095 bytes";
    *end = '\0';
    return NULL;
}

const char *y4m_read_header(FILE *file, struct y4m *clip)
{
    char line[LINE_BYTES];
    const char *problem = read_line(file, line, "YUV4MPEG2", "it is not a Y4M file");
    if (problem)
        return problem;
    *clip = (struct y4m){.frames.format = 8};
    yoke_frame_pool_config *frames = &clip->frames;
    const struct layout *layout = layouts;
    for (const char *word = strtok(line, " "); word; word = strtok(NULL, " ")) {
        uint32_t count, seconds;
        if ((*word == 'W' && !parse_number(word + 1, '\0', SIDE_MAX, &frames->width)) ||
            (*word == 'H' && !parse_number(word + 1, '\0', SIDE_MAX, &frames->height)))
            return "the width and the height must be numbers up to 16384";
        if (*word == 'C' && !(layout = find_layout(word + 1, &frames->format)))
            return "its colour space is unknown";
        if (*word != 'F')
            continue;
        if (!parse_number(word + 1, ':', UINT32_MAX, &count) ||
            !parse_number(strchr(word, ':') + 1, '\0', UINT32_MAX, &seconds))
            return "the frame rate is not of the form F30000:1001";
        clip->frame_nanoseconds = count ? 1e9 * seconds / count : 0;
    }
    if (!frames->width || !frames->height)
        return "the header gives no width or no height";

    for (uint32_t plane = 0; plane < layout->planes; plane++) {
        uint32_t across = plane ? layout->across : 1;
        uint32_t down = plane ? layout->down : 1;
        frames->planes[plane].stride = (frames->width + across - 1) / across * (frames->format > 8 ? 2 : 1);
        frames->planes[plane].size = frames->planes[plane].stride * ((frames->height + down - 1) / down);
    }
    return NULL;
}

const char *y4m_next_frame(FILE *file, bool *more)
{
    *more = ungetc(getc(file), file) != EOF;
    if (!*more)
        return ferror(file) ? strerror(errno) : NULL;
    char line[LINE_BYTES];
    return read_line(file, line, "FRAME", "a frame does not begin with FRAME");
}
