/* Standard output, standard error and the program's ending, through the console. */
#include "port/bare/console.h"

#include "port/bare/bare.h"
#include "port/port.h"

#define LONGEST_ENCODING 4u /* a change of stream and an escaped byte */

struct link {
    struct yoke_wire_console *console;
    uint32_t supervisor;
};

/* Stays in the image's file and takes no memory. Under another version not even the console could be found,
 * so the supervisor checks this before the boot. */
__attribute__((used, section(YOKE_WIRE_VERSION_SECTION))) static const uint32_t wire_version =
    YOKE_WIRE_VERSION;

static struct link opened;
static uint32_t session; /* in which it was opened */

/* Private copies of what this side has published. They change under the lock. */
static uint32_t written;
static uint32_t stalls;
static uint8_t stream = YOKE_CONSOLE_STDOUT;

static struct link find_console(void)
{
    struct link link = {NULL, 0};
    struct yoke_port_boot boot;
    if (yoke_port_attach(&boot) != 0)
        return link;
    if (YOKE_PORT_SESSIONS)
        yoke_port_detach(); /* the console alone must not keep the next supervisor waiting */
    const struct yoke_wire_layout *layout = boot.area;
    yoke_port_invalidate(layout, sizeof *layout);
    link.supervisor = layout->cores;
    if (layout->magic != YOKE_WIRE_MAGIC || boot.member >= link.supervisor)
        return link;

    const struct yoke_wire_core *cores = (const void *)((char *)boot.area + layout->core_table);
    yoke_port_invalidate(&cores[boot.member], sizeof *cores);
    uint32_t offset = cores[boot.member].console;
    if (offset != 0 && offset % YOKE_WIRE_LINE == 0 && offset <= layout->size - sizeof *link.console)
        link.console = (void *)((char *)boot.area + offset);
    return link;
}

const struct yoke_wire_console *yoke_console_open(void)
{
    opened = find_console();
    if (YOKE_PORT_SESSIONS) {
        session = yoke_port_session();
        written = stalls = 0;
        stream = YOKE_CONSOLE_STDOUT;
    }
    if (opened.console)
        yoke_port_invalidate(opened.console, sizeof *opened.console);
    return opened.console;
}

uint64_t yoke_console_boot_time(void)
{
    return opened.console->boot_seconds * UINT64_C(1000000) + opened.console->boot_microseconds;
}

static void publish(yoke_word *word, uint32_t value)
{
    yoke_port_fence(); /* the bytes or fields, before the word that announces them */
    *word = value;
    yoke_port_write_back(word, sizeof *word);
}

static uint32_t read_taken(void)
{
    yoke_port_invalidate(&opened.console->taken, sizeof opened.console->taken);
    return opened.console->taken;
}

static void append(uint8_t byte)
{
    volatile uint8_t *place = &opened.console->output[written++ % YOKE_CONSOLE_OUTPUT_BYTES];
    *place = byte;
    yoke_port_write_back(place, 1);
}

/* Whether there is a supervisor to print to. Each one has a console of its own. Called under the lock. */
static bool has_reader(void)
{
    if (YOKE_PORT_SESSIONS && yoke_port_session() && yoke_port_session() != session)
        yoke_console_open();
    return !YOKE_PORT_SESSIONS || (yoke_port_session() && opened.console);
}

/* Waits until the supervisor has taken more than `taken`. */
static void wait_for_room(uint32_t taken)
{
    yoke_port_ring(opened.supervisor, UINT32_MAX);
    for (;;) {
        uint32_t ticket = yoke_port_ticket();
        if (read_taken() != taken || (YOKE_PORT_SESSIONS && yoke_port_session() != session))
            return;
        yoke_port_sleep(ticket, UINT32_MAX, YOKE_FOREVER);
    }
}

void yoke_console_flush(void)
{
    yoke_port_ring(opened.supervisor, UINT32_MAX);
}

/* Each byte is published at once, so none is lost to a fault or a stop. Only the doorbell waits for the line.
 */
void yoke_console_put(uint8_t byte, uint8_t wanted)
{
    yoke_port_key key = yoke_port_lock();
    for (;;) {
        if (!has_reader()) {
            yoke_port_unlock(key);
            return;
        }
        uint32_t taken = read_taken();
        if (written - taken <= YOKE_CONSOLE_OUTPUT_BYTES - LONGEST_ENCODING)
            break;
        publish(&opened.console->stalls, ++stalls);
        yoke_port_unlock(key);
        wait_for_room(taken);
        key = yoke_port_lock();
    }
    if (stream != wanted) {
        stream = wanted;
        append(YOKE_CONSOLE_ESCAPE);
        append(wanted);
    }
    if (byte == YOKE_CONSOLE_ESCAPE)
        append(byte);
    append(byte);
    publish(&opened.console->written, written);
    yoke_port_unlock(key);
    if (byte == '\n')
        yoke_console_flush();
}

void yoke_bare_end(enum yoke_ending kind, uint32_t detail, uint32_t pc)
{
    (void)yoke_port_lock();
    struct link link = yoke_port_session() ? find_console() : (struct link){NULL, 0};
    if (link.console) {
        volatile struct yoke_wire_ending *ending = &link.console->ending;
        ending->detail = detail;
        ending->pc = pc;
        publish(&ending->kind, kind);
        yoke_port_ring(link.supervisor, UINT32_MAX);
    }
    yoke_bare_halt();
}
