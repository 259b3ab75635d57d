/* What the supervisor's files share. */
#ifndef YOKE_HOST_SUPERVISOR_INTERNAL_H
#define YOKE_HOST_SUPERVISOR_INTERNAL_H

#include <signal.h>
#include <sys/epoll.h>
#include <sys/queue.h>

#include <yoke/wait.h>

#include "host/directory/directory.h"
#include "host/driver.h"
#include "host/supervisor/log.h"
#include "host/supervisor/orphans.h"
#include "host/supervisor/printer.h"
#include "host/supervisor/supervisor.h"
#include "port/linux/protocol.h"

/* A descriptor that the loop watches. */
struct watch {
    void (*ready)(void *owner); /* NULL while it is not watched */
    void *owner;
    int descriptor;
};

struct watchdog {
    yoke_time look_at;
    uint32_t traffic; /* at the last look */
    uint32_t silent_looks;
    bool has_attached;
    bool fired;
};

struct core {
    struct supervisor *supervisor;
    const struct system_core *settings;
    const struct driver *driver; /* of its boot */
    int id;
    yoke_core_status status;
    struct problem cause;   /* of its last end */
    char **command;         /* the image last loaded and its arguments, or NULL */
    unsigned command_flags; /* LOAD_ARGV, or 0 */

    struct image *image; /* set as long as there is a boot */
    struct boot boot;
    int firmware_member; /* or -1 */
    bool stop_asked;
    bool has_output; /* the driver may have some */
    struct watch child_watch, output_watch, poll_watch, doorbell_watch;

    bool keeps_image;   /* when this boot ends */
    struct image *kept; /* that of a boot which has ended */
    uint64_t kept_bias;
    struct boot remains; /* an inert one with that image's memory at a halt; else its image is NULL */
    uint32_t loads;
    bool claims_power; /* the last release stops it */
    size_t mapping_count;
    yoke_memory_range mappings[YOKE_MAPPINGS_MAX];

    bool up; /* as the other cores have been told */
    yoke_core_state shown_state;
    struct watchdog watchdog;
    struct debugger *debugger; /* NULL unless --gdb names it */
    bool crashed;              /* and is about to die of it */
    uint64_t first_line;       /* the log's lines after this one are of this boot */
    json_t *failure, *last_lines;

    bool unrecovered; /* it failed, and has not been started since */
    unsigned quick_failures;
    yoke_time started_at;
    yoke_time restart_at; /* or YOKE_FOREVER */
};

/* A connection, and once it has joined also a member. */
struct client {
    TAILQ_ENTRY(client) others;
    struct supervisor *supervisor;
    struct watch socket_watch, process_watch;
    pid_t process;
    bool silent;                /* it has asked nothing yet */
    int member;                 /* or -1 */
    struct core *core;          /* of the member, or of the log that it follows */
    bool part_of_boot;          /* the member was started by that core's program, and ends with it */
    bool parked;                /* the request cannot be answered yet */
    bool congested;             /* the reply waits for Linux to take more descriptors */
    bool follows;               /* it reads the log of `core`, or of all */
    bool traces;                /* the members record for it */
    uint64_t last_line;         /* that it was sent */
    struct yoke_packet request; /* its data is terminated, and NULL between requests */
};

enum phase {
    PHASE_SERVING,
    PHASE_INTERRUPTED, /* the lead core may clean up */
    PHASE_FINISHING,   /* the lead core has ended; the others may finish */
    PHASE_STOPPING,
};

struct supervisor {
    const struct system *system;
    struct supervisor_options options;
    char *system_name; /* for $YOKE_SYSTEM */
    char *folder;      /* the system file's, or NULL */
    bool directory_is_open;
    int epoll;
    struct watch listener_watch, signal_watch, printer_watch;
    yoke_time listen_again_at; /* after running out of descriptors; else YOKE_FOREVER */
    TAILQ_HEAD(, client) clients;
    struct core cores[YOKE_CORES_MAX];
    struct log *log;
    struct printer *printer; /* in the foreground */
    struct orphans orphans;
    int devices; /* see YOKE_REQUEST_DEVICES; -1 until then */
    sigset_t signals_before;

    enum phase phase;
    yoke_time phase_deadline;
    yoke_time quiet_at; /* when finishing ends unless a core is busy */
    int interruption;   /* a signal, or 0 */

    _Alignas(uint64_t) char buffer[YOKE_PROTOCOL_DATA_MAX]; /* for one step's use */
};

/* supervisor.c */
bool watch_add(struct supervisor *supervisor, struct watch *watch, int descriptor, void (*ready)(void *),
               void *owner);
void watch_pause(struct supervisor *supervisor, struct watch *watch, bool paused);
void watch_remove(struct supervisor *supervisor, struct watch *watch);
void watch_close(struct supervisor *supervisor, struct watch *watch); /* also closes the descriptor */

/* ending.c: when and how the system ends. The steps do what is due and return when to be called again. */
void ending_interrupt(struct supervisor *supervisor, int signal, bool from_terminal);
void ending_stop(struct supervisor *supervisor);
yoke_time ending_step(struct supervisor *supervisor);
bool ending_is_complete(const struct supervisor *supervisor);
int ending_status(const struct supervisor *supervisor);

/* core.c: one core's life. */
bool core_open(struct supervisor *supervisor, int id);
void core_close(struct core *core);
enum {
    LOAD_HELD = 1, /* no start follows at once */
    LOAD_ARGV = 2, /* the first argument is the program's name */
};
int core_check(const struct core *core, const char *program, unsigned flags, struct problem *problem);
int core_load(struct core *core, const char *program, char *const *arguments, unsigned flags,
              struct problem *problem);
int core_start(struct core *core, struct problem *problem);
void core_stop(struct core *core);                               /* only begins to, if there is a boot */
int core_halt(struct core *core, struct problem *problem);       /* likewise, but it keeps its image */
int core_keep_image(struct core *core, struct problem *problem); /* beyond the end of this boot */
int core_bias(struct core *core, uint64_t *bias, struct problem *problem);
void core_end_claims(struct core *core);
bool core_is_ending(const struct core *core);
yoke_time core_step(struct core *core);
void core_announce(struct core *core, bool up); /* tells the other cores, if it is news */

/* debugger.c. All but the first two do nothing for a core that is not debugged. */
int debugger_open(struct core *core, struct problem *problem);
int debugger_hold(struct core *core, struct problem *problem); /* takes the place of the driver's start */
/* Linux shows us a process's end only after its debugger: one of these comes before the reaping. */
void debugger_drop_process(struct core *core);
void debugger_hear_last_words(struct core *core);
void debugger_end_boot(struct core *core);
void debugger_close(struct core *core);

/* watchdog.c */
void watchdog_start(struct core *core);
yoke_time watchdog_step(struct core *core);

/* failure.c */
void failure_see_crash(struct supervisor *supervisor, pid_t process, pid_t thread);
void failure_explain(struct core *core); /* completes the boot's cause */
void failure_record(struct core *core);
void failure_print_last_lines(const struct core *core);
void failure_describe(const struct core *core, json_t *failures, json_t *last_lines);

/* memory.c: see yoke/control.h. The list needs room for YOKE_MEMORY_RANGES_MAX. */
size_t memory_list(const struct core *core, yoke_memory_range *ranges);
int memory_copy(struct core *core, uint64_t address, void *buffer, size_t size, bool writes,
                struct problem *problem);
void memory_save_remains(struct core *core); /* freezes the core */
void memory_drop_remains(struct core *core);
int memory_map(struct core *core, uint64_t address, uint32_t size, struct problem *problem);
int memory_unmap(struct core *core, uint64_t address, uint32_t size, struct problem *problem);
_Static_assert(YOKE_REGIONS_MAX + YOKE_MAPPINGS_MAX + 2 * IMAGE_SEGMENTS_MAX <= YOKE_MEMORY_RANGES_MAX &&
                   YOKE_MEMORY_RANGES_MAX * sizeof(yoke_memory_range) <= YOKE_PROTOCOL_DATA_MAX,
               "a memory map fits one reply");

/* output.c: where the cores' output and our remarks on them go. */
void output_line(void *supervisor, int core, const char *text, size_t size);
bool output_has_room(const struct supervisor *supervisor);
bool output_take(struct core *core); /* one piece; false if there was none */
void output_remark(struct core *core, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* clients.c: connections and members. */
int clients_listen(struct supervisor *supervisor, struct problem *problem);
bool clients_add(struct supervisor *supervisor, int socket);
void clients_hear_founder(struct supervisor *supervisor); /* answers what it has asked already */
int clients_join(struct client *client, struct core *core, struct problem *problem);
void clients_leave(struct client *client);
int clients_count_members(const struct supervisor *supervisor, const struct core *core, bool of_boot_only);
void clients_kill_members_of_boot(const struct core *core);
yoke_time clients_step(struct supervisor *supervisor);
void clients_close(struct supervisor *supervisor);

/* requests.c */
enum answer {
    ANSWER_SENT,
    ANSWER_LATER,
    ANSWER_REFUSED /* the client does not take it */
};
enum answer requests_answer(struct client *client);
void requests_send_last_lines(struct client *client);

/* status.c: a new object, or NULL. */
json_t *status_report(const struct supervisor *supervisor, bool with_flows);

static inline yoke_time earlier(yoke_time one, yoke_time other)
{
    return one < other ? one : other;
}

#endif
