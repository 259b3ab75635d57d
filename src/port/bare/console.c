/* Standard output, standard error and the program's ending, through the console. */
#include "port/bare/console.h"

#include <stdio.h>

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

/* Waits until the supervisor has taken more than `taken`. */
static void wait_for_room(uint32_t taken)
{
    yoke_port_ring(opened.supervisor, UINT32_MAX);
    for (;;) {
        uint32_t ticket = yoke_port_ticket();
        if (read_taken() != taken)
            return;
        yoke_port_sleep(ticket, UINT32_MAX, YOKE_FOREVER);
    }
}

static int flush(FILE *file)
{
    (void)file;
    yoke_port_ring(opened.supervisor, UINT32_MAX);
    return 0;
}

/* Each byte is published at once, so none is lost to a fault or a stop. Only the doorbell waits for the line.
 */
static int put(char character, FILE *file)
{
    uint8_t byte = (uint8_t)character;
    uint8_t wanted = file == stderr ? YOKE_CONSOLE_STDERR : YOKE_CONSOLE_STDOUT;
    yoke_port_key key = yoke_port_lock();
    for (uint32_t taken; written - (taken = read_taken()) > YOKE_CONSOLE_OUTPUT_BYTES - LONGEST_ENCODING;) {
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
        flush(file);
    return byte;
}

static int get_nothing(FILE *file)
{
    (void)file;
    return _FDEV_EOF;
}

static FILE input = FDEV_SETUP_STREAM(NULL, get_nothing, NULL, _FDEV_SETUP_READ);
static FILE output = FDEV_SETUP_STREAM(put, NULL, flush, _FDEV_SETUP_WRITE);
static FILE errors = FDEV_SETUP_STREAM(put, NULL, flush, _FDEV_SETUP_WRITE);
FILE *const stdin = &input;
FILE *const stdout = &output;
FILE *const stderr = &errors;

void yoke_bare_end(enum yoke_ending kind, uint32_t detail, uint32_t pc)
{
    (void)yoke_port_lock();
    struct link link = find_console();
    if (link.console) {
        volatile struct yoke_wire_ending *ending = &link.console->ending;
        ending->detail = detail;
        ending->pc = pc;
        publish(&ending->kind, kind);
        yoke_port_ring(link.supervisor, UINT32_MAX);
    }
    yoke_bare_halt();
}
