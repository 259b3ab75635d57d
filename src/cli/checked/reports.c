/* Puts a report into words, with source lines from the programs' debugging information. */
#include <elfutils/libdwfl.h>
#include <stdlib.h>
#include <string.h>

#include "cli/checked/checker.h"
#include "cli/cli.h"
#include "host/place.h"

static const struct {
    const char *title, *now, *earlier, *cure;
} texts[REPORT_KINDS] = {
    [REPORT_STALE] = {"read of stale data", "read", "written", "invalidate these bytes before reading them"},
    [REPORT_UNWRITTEN] = {"write never written back before hand-over", "read", "written",
                          "write these bytes back before telling another core of them"},
    [REPORT_UNWRITTEN_FOR_DMA] = {"write never written back before hand-over to DMA", "transfer started",
                                  "written", "write these bytes back before starting the transfer"},
    [REPORT_SHARED_LINE] = {"two cores dirty one cache line", "written", "also written",
                            "give each writer lines of its own, or write back before handing the line over"},
    [REPORT_OVERWRITTEN] = {"two cores dirty one cache line, and a write-back undoes the other's write",
                            "written", "lost write",
                            "give each writer lines of its own, or invalidate the line before writing to it"},
    [REPORT_DROPPED] = {"invalidate drops dirty data", "invalidated", "written",
                        "write the line back first, or align the buffer to whole lines"},
    [REPORT_DMA_OWNS] = {"buffer touched while DMA owns it", "touched", "transfer started",
                         "wait for the transfer first"},
    [REPORT_SENT] = {"buffer touched after it was sent", "touched", "sent",
                     "a buffer is the receiver's from the moment that it is sent"},
};

static void print_place(FILE *out, const char *file, uint32_t address)
{
    Dwfl *session = place_begin_session();
    Dwfl_Module *module = session ? dwfl_report_elf(session, file, file, -1, 0, true) : NULL;
    if (module)
        dwfl_report_end(session, NULL, NULL);
    Dwfl_Line *line = module ? dwfl_module_getsrc(module, address) : NULL;
    int number = 0;
    const char *source = line ? dwfl_lineinfo(line, NULL, &number, NULL, NULL, NULL) : NULL;
    if (source)
        fprintf(out, "%s:%d", source, number);
    else
        fprintf(out, "%s+0x%x", file, address);
    const char *function = module ? dwfl_module_addrname(module, address) : NULL;
    if (function)
        fprintf(out, " (%s)", function);
    dwfl_end(session);
}

static void print_site(FILE *out, const struct shadow *shadow, const char *deed, uint16_t number)
{
    union shadow_site site = shadow->site[number];
    fprintf(out, "  %s by ", deed);
    if (number < SITE_FIRST || site.file - 1u >= SHADOW_FILES) {
        fputs("code that is not instrumented\n", out);
        return;
    }
    fprintf(out, "%.*s at ", YOKE_CORE_NAME_MAX,
            site.core < shadow->cores ? shadow->core_names[site.core] : "the supervisor");
    print_place(out, shadow->file[site.file - 1], site.address);
    fputc('\n', out);
}

/* The compiler makes several instructions of one line, and each of them is a site. Keeps a new `text`. */
static bool is_repeat(unsigned kind, char *text)
{
    static struct {
        unsigned kind;
        char *text;
    } told[SHADOW_REPORTS];
    for (size_t index = 0; index < SHADOW_REPORTS; index++) {
        if (!told[index].text) {
            told[index].kind = kind;
            told[index].text = text;
            return false;
        }
        if (told[index].kind == kind && strcmp(told[index].text, text) == 0)
            break;
    }
    free(text);
    return true;
}

bool report_print(const struct shadow *shadow, const struct shadow_report *report)
{
    char *sites = NULL;
    size_t size;
    unsigned kind = report->kind;
    FILE *out = kind && kind < REPORT_KINDS ? open_memstream(&sites, &size) : NULL;
    if (!out) {
        cli_fail("cache error, whose report cannot be read");
        return true;
    }
    print_site(out, shadow, texts[kind].now, report->site);
    print_site(out, shadow, texts[kind].earlier, report->earlier_site);
    fclose(out);
    if (is_repeat(kind, sites))
        return false;
    fprintf(stderr, "yoke: cache error: %s, at %.*s\n%s  cure: %s\n", texts[kind].title,
            (int)sizeof report->place, report->place, sites, texts[kind].cure);
    return true;
}
