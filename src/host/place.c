#include "host/place.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FRAMES_MAX = 64,
    STOP_LOOKS = 2000,
    STOP_PAUSE_MICROSECONDS = 100
};

struct search {
    Dwfl *session;
    struct place *place;
    int frames;
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* The libraries that programs link were built from the same tree as this file. */
bool place_is_users_file(const char *file)
{
    return file && strncmp(file, __FILE__, strlen(__FILE__) - strlen("host/place.c")) != 0 &&
           !starts_with(file, "/usr/include/") && !starts_with(file, "/usr/lib/") &&
           !strstr(file, "/newlib/") && !strstr(file, "/libgcc/");
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

/* Goes outwards through the functions that are inlined at an address, up to the first of the user's. */
static bool find_in_source(Dwarf_Die *unit, Dwarf_Addr address, struct place *place)
{
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    Dwarf_Files *files;
    int line;
    if (!row || dwarf_lineno(row, &line) != 0 || dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return false;
    const char *file = dwarf_linesrc(row, NULL, NULL), *function = NULL;
    Dwarf_Die *innermost = NULL, *scopes = NULL;
    int count = dwarf_getscopes(unit, address, &innermost) > 0 ? dwarf_getscopes_die(innermost, &scopes) : 0;
    for (int index = 0; index < count && !function; index++) {
        Dwarf_Die *scope = &scopes[index];
        int tag = dwarf_tag(scope);
        if (tag == DW_TAG_inlined_subroutine && !place_is_users_file(file)) {
            file = dwarf_filesrc(files, (size_t)number_of(scope, DW_AT_call_file), NULL, NULL);
            line = (int)number_of(scope, DW_AT_call_line);
        } else if (tag == DW_TAG_inlined_subroutine || tag == DW_TAG_subprogram) {
            function = dwarf_diename(scope);
        }
    }
    free(innermost);
    free(scopes);
    if (!place_is_users_file(file))
        return false;
    snprintf(place->function, sizeof place->function, "%s", function ? function : "");
    snprintf(place->file, sizeof place->file, "%s", file);
    place->line = line;
    return true;
}

/* Not by .debug_aranges, which clang leaves out. */
static Dwarf_Die *unit_at(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias)
{
    Dwarf_Die *unit = dwfl_module_nextcu(module, NULL, bias);
    while (unit && dwarf_haspc(unit, address - *bias) <= 0)
        unit = dwfl_module_nextcu(module, unit, bias);
    return unit;
}

/* True once it has a line. Until then it keeps the first function's name that may be the user's. */
static bool consider(struct search *search, Dwarf_Addr address)
{
    Dwfl_Module *module = dwfl_addrmodule(search->session, address);
    if (!module)
        return false;
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_at(module, address, &bias);
    if (unit)
        return find_in_source(unit, address - bias, search->place);
    const char *path = dwfl_module_info(module, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
    const char *function = dwfl_module_addrname(module, address);
    if (function && !starts_with(function, "yoke_") && !strstr(path, ".so") && path[0] != '[' &&
        !search->place->function[0])
        snprintf(search->place->function, sizeof search->place->function, "%s", function);
    return false;
}

static int visit_frame(Dwfl_Frame *frame, void *context)
{
    struct search *search = context;
    Dwarf_Addr pc;
    bool interrupted;
    /* A return address may belong to the next line or function. */
    bool done = !dwfl_frame_pc(frame, &pc, &interrupted) || consider(search, pc - !interrupted) ||
                ++search->frames == FRAMES_MAX;
    return done ? DWARF_CB_ABORT : DWARF_CB_OK;
}

/* The standard search may ask a server on the network, while the system waits for its core. */
static int no_separate_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                            const char *file, const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)data, (void)name, (void)base, (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}

static const Dwfl_Callbacks finders = {.find_elf = dwfl_linux_proc_find_elf,
                                       .find_debuginfo = no_separate_file};

Dwfl *place_begin_session(void)
{
    return dwfl_begin(&finders);
}

bool place_in_module(Dwfl_Module *module, uint64_t address, struct place *place)
{
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_at(module, address, &bias);
    return unit && find_in_source(unit, address - bias, place);
}

/* Leaves the end of a process for whoever reaps it. */
static bool await_trap(pid_t thread)
{
    for (int look = 0; look < STOP_LOOKS; look++) {
        siginfo_t event = {0};
        if (waitid(P_PID, (id_t)thread, &event, WSTOPPED | WEXITED | WNOHANG | WNOWAIT | __WALL) != 0)
            return false;
        if (event.si_pid)
            return event.si_code == CLD_TRAPPED;
        usleep(STOP_PAUSE_MICROSECONDS);
    }
    return false;
}

void place_in_process(pid_t process, pid_t thread, struct place *place)
{
    if (ptrace(PTRACE_SEIZE, thread, NULL, NULL) != 0)
        return;
    Dwfl *session = dwfl_begin(&finders);
    if (ptrace(PTRACE_INTERRUPT, thread, NULL, NULL) == 0 && await_trap(thread) && session &&
        dwfl_linux_proc_report(session, process) == 0 && dwfl_report_end(session, NULL, NULL) == 0 &&
        dwfl_linux_proc_attach(session, process, true) == 0)
        dwfl_getthread_frames(session, thread, visit_frame, &(struct search){session, place, 0});
    dwfl_end(session);
    /* A thread that we cannot let go would keep its process from being reaped. */
    if (ptrace(PTRACE_DETACH, thread, NULL, NULL) != 0 && thread != process) {
        kill(process, SIGKILL);
        waitpid(thread, NULL, __WALL);
    }
}

static pid_t only_thread(Dwfl *session, void *core, void **thread)
{
    (void)session;
    bool first = !*thread;
    *thread = core;
    return first;
}

static bool read_word(Dwfl *session, Dwarf_Addr address, Dwarf_Word *result, void *context)
{
    (void)session;
    const struct halted_core *core = context;
    uint32_t word = 0;
    bool readable = core->read(core->context, (uint32_t)address, &word);
    *result = word;
    return readable;
}

static bool set_registers(Dwfl_Thread *thread, void *context)
{
    const struct halted_core *core = context;
    Dwarf_Word registers[sizeof core->registers / sizeof *core->registers];
    for (unsigned index = 0; index < core->register_count; index++)
        registers[index] = core->registers[index];
    dwfl_thread_state_register_pc(thread, core->pc);
    return dwfl_thread_state_registers(thread, 0, core->register_count, registers);
}

void place_in_image(const struct image *image, struct halted_core *core, struct place *place)
{
    static const Dwfl_Thread_Callbacks access = {
        .next_thread = only_thread, .memory_read = read_word, .set_initial_registers = set_registers};
    /* The image's own file may have been rebuilt or deleted since the boot. */
    int copy = memfd_create("image", MFD_CLOEXEC);
    if (copy < 0)
        return;
    struct search search = {dwfl_begin(&finders), place, 0};
    if (!search.session || write(copy, image->bytes, image->size) != (ssize_t)image->size ||
        !dwfl_report_elf(search.session, "image", image->path, copy, 0, true))
        close(copy);
    else if (dwfl_report_end(search.session, NULL, NULL) == 0 && !consider(&search, core->pc) &&
             core->register_count && dwfl_attach_state(search.session, NULL, 1, &access, core))
        dwfl_getthread_frames(search.session, 1, visit_frame, &search);
    dwfl_end(search.session);
}

void place_append(const struct place *place, struct problem *cause)
{
    struct problem before = *cause;
    const char *in = place->function[0] ? " in " : "";
    if (place->line)
        problem_set(cause, 0, "%s%s%s at %s:%d", before.text, in, place->function, place->file, place->line);
    else
        problem_set(cause, 0, "%s%s%s", before.text, in, place->function);
}
