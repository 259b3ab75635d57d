/* Echoes through plain.c: by /dev/rpmsg0, as any program would, and by nodes that Yoke's library makes. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "port/linux/rpmsg_node.h"

#define FOLDER "/sys/class/remoteproc/remoteproc0"
#define CHECK(condition) ((condition) ? (void)0 : fail(#condition))

static struct yoke_cause cause;

static void fail(const char *condition)
{
    printf("FAILED: %s (%s; %s)\n", condition, strerror(errno), cause.text);
    exit(1);
}

static void echo(int node, size_t size)
{
    char sent[496];
    char received[512];
    for (size_t i = 0; i < size; i++)
        sent[i] = (char)(i + size);
    CHECK(write(node, sent, size) == (ssize_t)size);
    CHECK(poll(&(struct pollfd){node, POLLIN, 0}, 1, 60000) == 1);
    CHECK(read(node, received, sizeof received) == (ssize_t)size);
    CHECK(memcmp(sent, received, size) == 0);
}

int main(void)
{
    uint32_t address = 0;
    while (yoke_rpmsg_node_find(FOLDER, "echo", &address, &cause) < 0)
        usleep(5000);
    CHECK(yoke_rpmsg_node_find(FOLDER, "ecco", &address, &cause) < 0);
    CHECK(strstr(cause.text, "'ecco'; it has 'echo', 'rpmsg-raw'") && !strstr(cause.text, "rpmsg_"));
    int raw = open("/dev/rpmsg0", O_RDWR);
    CHECK(raw >= 0);
    for (size_t round = 0; round < 600; round++)
        echo(raw, 1 + round % 496);

    int first = yoke_rpmsg_node_open(FOLDER, address, &cause);
    int second = yoke_rpmsg_node_open(FOLDER, address, &cause);
    CHECK(address == 1025 && first >= 0 && second >= 0);
    echo(first, 5);
    echo(second, 496);
    close(first);
    first = yoke_rpmsg_node_open(FOLDER, address, &cause);
    echo(first, 7);
    CHECK(access("/dev/rpmsg2", F_OK) == 0 && access("/dev/rpmsg3", F_OK) != 0); /* the node was reused */
    return 0;
}
