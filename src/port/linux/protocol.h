/* How Linux processes talk to their supervisor: packets on an abstract Unix socket, so no file is left
 * behind.
 *
 * A client connects, sends a request and reads one reply. Each packet is a header and then data. The reply to
 * a request that failed carries the cause as text. */
#ifndef YOKE_PORT_LINUX_PROTOCOL_H
#define YOKE_PORT_LINUX_PROTOCOL_H

#include <sys/socket.h>
#include <sys/un.h>

#include <yoke/control.h>

#include "base/wire.h"

/* Covers both this protocol and the shared memory's format. */
#define YOKE_PROTOCOL_VERSION (YOKE_WIRE_VERSION << 8 | 2u)
#define YOKE_PROTOCOL_DATA_MAX 65536u
#define YOKE_PROTOCOL_DESCRIPTORS_MAX (2 + YOKE_WIRE_MEMBERS_MAX)
#define YOKE_PROTOCOL_BY_NAME (-1) /* as `core`: the data is its name */

enum yoke_request_kind {
    YOKE_REQUEST_PING,
    YOKE_REQUEST_JOIN,  /* gives the member in `result`, their number in `value`, the memory and the doorbells
                         */
    YOKE_REQUEST_LEAVE, /* on the connection that joined */
    YOKE_REQUEST_LOAD, /* data: the image, or "", and the arguments, each terminated; value: a yoke_load_words
                        */
    YOKE_REQUEST_START,
    YOKE_REQUEST_STOP,
    YOKE_REQUEST_RESTART,
    YOKE_REQUEST_DESCRIBE, /* gives a yoke_core_status */
    YOKE_REQUEST_SYMBOL,   /* data: the name; gives the address, as a uint64_t */
    YOKE_REQUEST_READ,     /* value: the address; size; gives the bytes */
    YOKE_REQUEST_WRITE,    /* value: the address; data */
    YOKE_REQUEST_STATUS,   /* gives a file of JSON; value: 1 to have the queues' "flows" in it */
    YOKE_REQUEST_LOG, /* value: the last line seen. Gives a file of the later ones, the last one's number in
                         `value`, and 1 in `result` if some were no longer kept */
    YOKE_REQUEST_FOLLOW, /* the same, but waits for a line */
    YOKE_REQUEST_DOWN,
    YOKE_REQUEST_CLAIM, /* value: the boot mode */
    YOKE_REQUEST_RELEASE,
    YOKE_REQUEST_HALT,
    YOKE_REQUEST_IMAGE,        /* gives a yoke_image_info */
    YOKE_REQUEST_SECTION,      /* data: the name; gives a yoke_section_info */
    YOKE_REQUEST_SECTION_READ, /* data: its number, as a uint32_t; value: the offset; size; gives the bytes */
    YOKE_REQUEST_MEMORY,       /* gives yoke_memory_ranges, and their number in `result` */
    YOKE_REQUEST_MAP,          /* value: the address; size */
    YOKE_REQUEST_UNMAP,
    YOKE_REQUEST_DEVICE_FOLDER, /* gives YOKE_FOLDER_BYTES of text */
    YOKE_REQUEST_DEVICES, /* value: a size. Gives the file, of at least that size, in which models of devices
                             keep what cores share */
    YOKE_REQUEST_TRACE,   /* members record until this connection ends. Gives the header's `tracing` in
                             `result`, the memory, the catalogue and each core's doorbell */
    YOKE_REQUEST_KINDS
};

enum yoke_load_words {
    YOKE_LOAD_NO_WORDS,
    YOKE_LOAD_ARGUMENTS,
    YOKE_LOAD_ARGV, /* the program's name too */
};

/* The first two fields keep their places in every version. */
struct yoke_header {
    uint32_t version;
    int32_t result; /* of a reply */
    uint32_t kind;  /* of a request */
    int32_t core;
    uint64_t value;
    uint32_t size;
    int32_t supervisor; /* in a reply, its process */
};

struct yoke_packet {
    struct yoke_header header;
    void *data;
    size_t data_size; /* before receiving, the room */
    int *descriptors;
    size_t descriptor_count; /* before receiving, the room */
};

/* Why a client's step failed, in words. */
struct yoke_cause {
    char text[1024];
};

int yoke_protocol_fail(struct yoke_cause *cause, int error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Sets what yoke_control_message() gives, and returns `error`. */
int yoke_control_fail(int error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* The folder in sysfs of a core that the kernel runs, else "". Asks the supervisor. */
#define YOKE_FOLDER_BYTES 256
int yoke_core_device_folder(int core, char folder[YOKE_FOLDER_BYTES]);

struct yoke_address {
    struct sockaddr_un name;
    socklen_t size;
};

/* $YOKE_SYSTEM, else yoke.yaml. */
const char *yoke_protocol_default_system(void);

/* Where this user's supervisor of a system listens. `system` is the file, which may have been deleted since,
 * or for a system without one a name that starts with @. */
void yoke_protocol_address(const char *system, struct yoke_address *address);

/* Returns a connected socket. Fails with YOKE_ERROR_NOT_FOUND if nobody listens, else _SUPERVISOR or _SYSTEM.
 */
int yoke_protocol_connect(const struct yoke_address *address, struct yoke_cause *cause);

/* The process at the other end, or -1 if it is another user's. */
pid_t yoke_protocol_peer(int socket);

/* Neither waits. They fail with errno set: EPIPE once the other side is gone, EMSGSIZE if it does not fit. */
bool yoke_protocol_send(int socket, struct yoke_packet *packet);
bool yoke_protocol_receive(int socket, struct yoke_packet *packet);

/* Waits for a reply, without limit if `seconds` is negative, and returns its result. Also fails with
 * YOKE_ERROR_PEER_GONE if the supervisor hung up, _TIMEOUT, _VERSION or _SYSTEM. */
int yoke_protocol_await(int socket, struct yoke_packet *reply, int seconds, struct yoke_cause *cause);

/* Sends a request, then does the above. */
int yoke_protocol_ask(int socket, struct yoke_packet *request, struct yoke_packet *reply, int seconds,
                      struct yoke_cause *cause);

/* Starts `yoke supervise` for a system file. Returns a socket that is already connected to it, on which it
 * answers the first request with YOKE_ERROR_EXISTS if another supervisor was quicker. Fails with _SUPERVISOR
 * or _SYSTEM. */
int yoke_protocol_launch(const char *system, struct yoke_cause *cause);

/* A new connection to the supervisor that this process is attached to, or a yoke_error. */
int yoke_link_connect(struct yoke_cause *cause);

/* A core that crashes queues the first signal to its parent, whose process id is in the variable, with the
 * id of the thread. That thread then waits for the second. */
#define YOKE_SUPERVISOR_VARIABLE "YOKE_SUPERVISOR"
#define YOKE_TIMING_VARIABLE                                                       \
    "YOKE_TIMING" /* under `yoke run --timing`, a path to the memory of the system \
                   */
#define YOKE_SIGNAL_CRASH SIGRTMIN
#define YOKE_SIGNAL_CRASH_SEEN SIGURG

#endif
