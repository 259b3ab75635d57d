/* A packet is $TEXT#CHECKSUM. QEMU takes our next packet as the acknowledgement of its last, so we send none.
 */
#include "host/driver_qemu_gdb.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define CHUNK_BYTES 1024u /* in hexadecimal, well within QEMU's packets of 4096 */
#define TEXT_BYTES (2 * CHUNK_BYTES + 32)
#define PATIENCE_SECONDS 5 /* covers the emulator's start on a busy machine */

static int lost(struct problem *problem)
{
    return problem_set(problem, YOKE_ERROR_STATE, "the emulator has ended or stopped listening");
}

static int send_bytes(struct gdb *gdb, const char *bytes, size_t size, struct problem *problem)
{
    if (gdb->is_lent)
        return problem_set(problem, YOKE_ERROR_STATE, "a debugger has the core");
    return send(gdb->socket, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT) == (ssize_t)size ? 0 : lost(problem);
}

static int send_packet(struct gdb *gdb, const char *text, struct problem *problem)
{
    uint8_t checksum = 0;
    for (const char *at = text; *at; at++)
        checksum = (uint8_t)(checksum + *at);
    char packet[TEXT_BYTES + 4];
    int size = snprintf(packet, sizeof packet, "$%s#%02x", text, checksum);
    return send_bytes(gdb, packet, (size_t)size, problem);
}

/* Collects every reply that is owed, and keeps the text of the last. */
static int receive_replies(struct gdb *gdb, char text[TEXT_BYTES], struct problem *problem)
{
    size_t length = 0;
    while (gdb->owed > 0) {
        if (TEMP_FAILURE_RETRY(poll(&(struct pollfd){gdb->socket, POLLIN, 0}, 1, PATIENCE_SECONDS * 1000)) ==
            0)
            return problem_set(problem, YOKE_ERROR_TIMEOUT, "the emulator did not answer within %d seconds",
                               PATIENCE_SECONDS);
        char bytes[TEXT_BYTES];
        ssize_t size = recv(gdb->socket, bytes, sizeof bytes, MSG_DONTWAIT);
        if (size <= 0)
            return lost(problem);
        for (ssize_t i = 0; i < size && gdb->owed > 0; i++) {
            if (bytes[i] == '$')
                length = 0;
            else if (bytes[i] == '#')
                gdb->owed--;
            else if (length < TEXT_BYTES - 1)
                text[length++] = bytes[i];
        }
    }
    text[length] = '\0';
    return 0;
}

/* Sends `text`, and replaces it with the reply. */
static int exchange(struct gdb *gdb, char text[TEXT_BYTES], struct problem *problem)
{
    int result = send_packet(gdb, text, problem);
    if (result < 0)
        return result;
    gdb->owed++;
    return receive_replies(gdb, text, problem);
}

int gdb_start(struct gdb *gdb, struct problem *problem)
{
    gdb->running = true;
    int result = send_packet(gdb, "c", problem);
    /* An emulator that has ended already is reported when it is reaped, with its own words. */
    return result < 0 && errno == EPIPE ? 0 : result;
}

int gdb_halt(struct gdb *gdb, struct problem *problem)
{
    int result = gdb->running ? send_bytes(gdb, "\003", 1, problem) : 0;
    if (result < 0 || !gdb->running)
        return result;
    gdb->running = false;
    gdb->owed++;
    char ignored[TEXT_BYTES];
    return receive_replies(gdb, ignored, problem);
}

static int refused(uint32_t address, struct problem *problem)
{
    return problem_set(problem, YOKE_ERROR_FOREIGN, "the emulator refuses access to 0x%08x", address);
}

static void decode(const char *text, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], '\0'}, NULL, 16);
}

int gdb_registers(struct gdb *gdb, uint32_t *registers, size_t count, struct problem *problem)
{
    char text[TEXT_BYTES] = "g";
    size_t size = count * sizeof *registers;
    int result = exchange(gdb, text, problem);
    if (result < 0)
        return result;
    if (strlen(text) < 2 * size)
        return problem_set(problem, YOKE_ERROR_STATE, "the emulator does not show the registers");
    decode(text, (uint8_t *)registers, size);
    return 0;
}

static int read_chunk(struct gdb *gdb, uint32_t address, uint8_t *bytes, size_t size, struct problem *problem)
{
    char text[TEXT_BYTES];
    snprintf(text, sizeof text, "m%x,%zx", address, size);
    int result = exchange(gdb, text, problem);
    if (result < 0)
        return result;
    if (strlen(text) != 2 * size)
        return refused(address, problem);
    decode(text, bytes, size);
    return 0;
}

static int write_chunk(struct gdb *gdb, uint32_t address, const uint8_t *bytes, size_t size,
                       struct problem *problem)
{
    char text[TEXT_BYTES];
    char *end = text + sprintf(text, "M%x,%zx:", address, size);
    for (size_t i = 0; i < size; i++)
        end += sprintf(end, "%02x", bytes[i]);
    int result = exchange(gdb, text, problem);
    if (result < 0)
        return result;
    return strcmp(text, "OK") == 0 ? 0 : refused(address, problem);
}

/* Reads into `in`, or if that is NULL writes `out`. */
static int copy(struct gdb *gdb, uint32_t address, uint8_t *in, const uint8_t *out, size_t size,
                struct problem *problem)
{
    bool was_running = gdb->running;
    int result = gdb_halt(gdb, problem);
    for (uint32_t done = 0; result == 0 && done < size; done += CHUNK_BYTES) {
        size_t chunk = size - done < CHUNK_BYTES ? size - done : CHUNK_BYTES;
        result = in ? read_chunk(gdb, address + done, in + done, chunk, problem)
                    : write_chunk(gdb, address + done, out + done, chunk, problem);
    }
    /* After a timeout too: the core must go on once the emulator catches up. */
    struct problem later;
    if (was_running && !gdb->running)
        (void)gdb_start(gdb, &later);
    return result;
}

int gdb_read(struct gdb *gdb, uint32_t address, void *buffer, size_t size, struct problem *problem)
{
    return copy(gdb, address, buffer, NULL, size, problem);
}

int gdb_write(struct gdb *gdb, uint32_t address, const void *buffer, size_t size, struct problem *problem)
{
    return copy(gdb, address, NULL, buffer, size, problem);
}
