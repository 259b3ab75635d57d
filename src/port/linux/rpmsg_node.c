#include "port/linux/rpmsg_node.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <linux/rpmsg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <yoke/error.h>

#define NODE_NAME "yoke"
#define CHANNELS "/*/virtio*/virtio*.*"

/* The first line of an attribute; empty if it has gone. */
static const char *attribute(const char *folder, const char *name, char (*text)[64])
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(*text, sizeof *text, file))
        (*text)[0] = '\0';
    if (file)
        fclose(file);
    (*text)[strcspn(*text, "\n")] = '\0';
    return *text;
}

static bool has_name(const char *folder, const char *name)
{
    char text[64];
    return strcmp(attribute(folder, "name", &text), name) == 0;
}

static uint32_t destination_of(const char *folder)
{
    char text[64];
    return (uint32_t)strtoll(attribute(folder, "dst", &text), NULL, 0);
}

static glob_t list(const char *folder, const char *pattern)
{
    char path[PATH_MAX];
    glob_t found = {0};
    snprintf(path, sizeof path, "%s%s", folder, pattern);
    glob(path, 0, NULL, &found);
    return found;
}

#define OTHERS "; it has"

int yoke_rpmsg_fail_unannounced(struct yoke_cause *cause, const char *service)
{
    return yoke_protocol_fail(cause, YOKE_ERROR_NOT_FOUND, "it has not announced the service '%s'", service);
}

void yoke_rpmsg_mention(struct yoke_cause *cause, const char *name)
{
    size_t length = strlen(cause->text);
    snprintf(cause->text + length, sizeof cause->text - length, "%s '%s'",
             strstr(cause->text, OTHERS) ? "," : OTHERS, name);
    for (char *next = cause->text + length; *next; next++) {
        if (!isprint((unsigned char)*next))
            *next = '?';
    }
}

static int fail_among(const glob_t *channels, const char *service, struct yoke_cause *cause)
{
    int result = yoke_rpmsg_fail_unannounced(cause, service);
    for (size_t index = 0; index < channels->gl_pathc; index++) {
        const char *channel = channels->gl_pathv[index];
        char text[64];
        if (!has_name(channel, "rpmsg_ctrl") && !has_name(channel, "rpmsg_ns")) /* the kernel's own */
            yoke_rpmsg_mention(cause, attribute(channel, "name", &text));
    }
    return result;
}

int yoke_rpmsg_node_find(const char *folder, const char *service, uint32_t *address, struct yoke_cause *cause)
{
    glob_t channels = list(folder, CHANNELS);
    size_t index = 0;
    while (index < channels.gl_pathc && !has_name(channels.gl_pathv[index], service))
        index++;
    int result = YOKE_OK;
    if (index < channels.gl_pathc)
        *address = destination_of(channels.gl_pathv[index]);
    else if (channels.gl_pathc)
        result = fail_among(&channels, service, cause);
    else
        result =
            yoke_protocol_fail(cause, YOKE_ERROR_NOT_FOUND,
                               "%s has no RPMsg bus; the firmware's resource table needs an RPMsg device, "
                               "and the kernel the module virtio_rpmsg_bus",
                               folder);
    globfree(&channels);
    return result;
}

/* A node that is missing or forbidden may only be waiting for udev. */
static int open_node(const char *device, struct yoke_cause *cause)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/dev%s", strrchr(device, '/'));
    int descriptor = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0)
        return descriptor;
    if (errno == EBUSY)
        return yoke_protocol_fail(cause, YOKE_ERROR_EXISTS, "%s is in use", path);
    return yoke_protocol_fail(
        cause, errno == ENOENT || errno == EACCES ? YOKE_ERROR_NOT_FOUND : YOKE_ERROR_SYSTEM,
        "cannot open %s: %s%s", path, strerror(errno),
        errno == EACCES ? "; give this user access with the udev rule SUBSYSTEM==\"rpmsg\", "
                          "GROUP=\"GROUP\", MODE=\"0660\""
                        : "");
}

/* Fails with YOKE_ERROR_EXISTS if all our nodes for the address are in use, or there is none. */
static int open_free_node(const char *control, uint32_t address, struct yoke_cause *cause)
{
    glob_t nodes = list(control, "/rpmsg[0-9]*");
    int result = YOKE_ERROR_EXISTS;
    for (size_t index = 0; index < nodes.gl_pathc && result == YOKE_ERROR_EXISTS; index++) {
        const char *node = nodes.gl_pathv[index];
        if (has_name(node, NODE_NAME) && destination_of(node) == address)
            result = open_node(node, cause);
    }
    globfree(&nodes);
    return result;
}

static int create_node(const char *control, uint32_t address, struct yoke_cause *cause)
{
    int descriptor = open_node(control, cause);
    if (descriptor < 0)
        return descriptor;
    struct rpmsg_endpoint_info endpoint = {.name = NODE_NAME, .src = RPMSG_ADDR_ANY, .dst = address};
    int result =
        ioctl(descriptor, RPMSG_CREATE_EPT_IOCTL, &endpoint) == 0
            ? YOKE_OK
            : yoke_protocol_fail(cause, YOKE_ERROR_SYSTEM,
                                 "cannot create an RPMsg endpoint: %s; is the module rpmsg_char loaded?",
                                 strerror(errno));
    close(descriptor);
    return result;
}

int yoke_rpmsg_node_open(const char *folder, uint32_t address, struct yoke_cause *cause)
{
    glob_t controls = list(folder, CHANNELS "/rpmsg/rpmsg_ctrl*");
    int result = controls.gl_pathc
                     ? open_free_node(controls.gl_pathv[0], address, cause)
                     : yoke_protocol_fail(cause, YOKE_ERROR_NOT_FOUND,
                                          "%s has no /dev/rpmsg_ctrlN; load the modules virtio_rpmsg_bus, "
                                          "rpmsg_char and rpmsg_ctrl",
                                          folder);
    if (result == YOKE_ERROR_EXISTS) {
        result = create_node(controls.gl_pathv[0], address, cause);
        if (result == YOKE_OK)
            result = open_free_node(controls.gl_pathv[0], address, cause);
    }
    globfree(&controls);
    return result == YOKE_ERROR_EXISTS ? yoke_protocol_fail(cause, YOKE_ERROR_NOT_FOUND,
                                                            "other processes take each new RPMsg endpoint")
                                       : result;
}
