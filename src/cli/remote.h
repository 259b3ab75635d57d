/* For the commands that talk to a running system. All that fail print why. */
#ifndef YOKE_CLI_REMOTE_H
#define YOKE_CLI_REMOTE_H

#include <jansson.h>
#include <stdio.h>

#include "port/linux/protocol.h"

enum {
    REMOTE_PATIENCE_SECONDS = 30
};

/* Reports, from errno, that the system file is not there. Returns CLI_FAILURE. */
int remote_fail_missing(const char *file);

/* A socket, or a yoke_error, which is YOKE_ERROR_NOT_FOUND if the system does not run. It does not print. */
int remote_try_connect(const char *file, struct yoke_cause *cause);

/* A socket, or -1. */
int remote_connect(void);

/* A request about the named core, or about none. */
struct yoke_packet remote_request(enum yoke_request_kind kind, char *core);

/* Sends a request whose answer is a file, and opens that. Returns as yoke_protocol_ask(), and does not print.
 */
int remote_fetch(int socket, struct yoke_packet *request, int seconds, FILE **document,
                 struct yoke_header *reply, struct yoke_cause *cause);

/* A new object, or NULL. It does not print. */
json_t *remote_fetch_status(int socket, bool with_flows, int seconds, struct yoke_cause *cause);

/* A whole command that takes one core's name. Returns the exit status. */
int remote_core_command(int argc, char **argv, enum yoke_request_kind kind, const char *help);

#endif
