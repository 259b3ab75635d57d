/* Opening a service: through the kernel, or by becoming the core's driver. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <yoke/name.h>
#include <yoke/wait.h>

#include "base/wait.h"
#include "port/linux/rpmsg_node.h"
#include "service/linux/service.h"

#define LOOK_MILLISECONDS 5u /* between looks at sysfs, which tells nobody of changes */

struct wish {
    uint32_t core;
    const char *name; /* or NULL */
    uint32_t address;
    yoke_time deadline;
    yoke_handle *handle;
};

static int fail(const struct wish *wish, int error, const char *cause)
{
    return yoke_control_fail(error, "core %s: %s", yoke_core_name((int)wish->core), cause);
}

static int open_node(struct wish *wish, const char *folder)
{
    struct yoke_cause cause;
    int node = YOKE_ERROR_NOT_FOUND;
    for (;;) {
        node = wish->name ? yoke_rpmsg_node_find(folder, wish->name, &wish->address, &cause) : YOKE_OK;
        if (node == YOKE_OK)
            node = yoke_rpmsg_node_open(folder, wish->address, &cause);
        if (node != YOKE_ERROR_NOT_FOUND || yoke_expired(wish->deadline) || yoke_port_failure())
            break;
        yoke_sleep_until(yoke_after_ms(LOOK_MILLISECONDS));
    }
    if (node < 0)
        return fail(wish, node, cause.text);
    yoke_port_key key = services_lock();
    int result = yoke_services_add(NULL, node, wish->address, wish->handle);
    services_unlock(key);
    if (result < 0)
        close(node);
    return result;
}

/* The name goes when this process does. */
static int become_driver(const struct wish *wish)
{
    if (yoke_services.links[wish->core])
        return YOKE_OK;
    char name[YOKE_NAME_MAX];
    snprintf(name, sizeof name, "RPMsg driver of %s", yoke_core_name((int)wish->core));
    struct link *link = calloc(1, sizeof *link);
    int result = link ? yoke_name_add(name, "", 1) : YOKE_ERROR_SYSTEM;
    if (result == YOKE_OK) {
        yoke_services.links[wish->core] = link;
        return YOKE_OK;
    }
    free(link);
    return fail(wish, result,
                result == YOKE_ERROR_EXISTS ? "another process is its RPMsg driver, until it detaches"
                                            : yoke_error_text(result));
}

/* The old boot's services end first, because its rings are about to be reused. */
static int set_up_link(const struct wish *wish, uint32_t boot)
{
    int result = become_driver(wish);
    struct link *link = yoke_services.links[wish->core];
    if (result < 0 || link->rings.boot == boot)
        return result;
    yoke_port_key key = services_lock();
    if (link->rings.boot)
        yoke_services_drain(link, NULL);
    for (uint32_t index = 0; index < YOKE_SERVICES_MAX; index++) {
        if (yoke_services.entries[index].link == link)
            yoke_services.entries[index].ended = YOKE_ERROR_PEER_GONE;
    }
    link->rings = (struct rings){.core = wish->core, .broken = YOKE_ERROR_PEER_GONE};
    link->name_count = 0;
    services_unlock(key);

    struct rings rings;
    result = yoke_rings_set_up(&rings, wish->core, boot);
    key = services_lock();
    if (result == YOKE_OK)
        link->rings = rings;
    services_unlock(key);
    return result;
}

static int try_name(void *context, uint32_t *channels)
{
    struct wish *wish = context;
    struct link *link = yoke_services.links[wish->core];
    yoke_port_key key = services_lock();
    int result = link->rings.boot ? yoke_services_drain(link, channels) : YOKE_ERROR_PEER_GONE;
    bool is_known = !wish->name;
    for (uint32_t index = 0; !is_known && index < link->name_count; index++) {
        is_known = strcmp(link->names[index].name, wish->name) == 0;
        wish->address = link->names[index].address;
    }
    if (result == YOKE_ERROR_TIMEOUT && is_known)
        result = yoke_services_add(link, -1, wish->address, wish->handle);
    services_unlock(key);
    return result;
}

static int fail_unannounced(const struct wish *wish)
{
    struct yoke_cause cause;
    int result = yoke_rpmsg_fail_unannounced(&cause, wish->name);
    const struct link *link = yoke_services.links[wish->core];
    yoke_port_key key = services_lock();
    for (uint32_t index = 0; index < link->name_count; index++)
        yoke_rpmsg_mention(&cause, link->names[index].name);
    services_unlock(key);
    return fail(wish, result, cause.text);
}

static int open_on_link(struct wish *wish)
{
    static pthread_mutex_t setting_up = PTHREAD_MUTEX_INITIALIZER;
    const yoke_word *changes = &yoke_core_at(wish->core)->changes;
    for (;;) {
        uint32_t boot = yoke_load(changes);
        int result = YOKE_ERROR_PEER_GONE;
        if (boot % 2) {
            yoke_port_key key = yoke_port_mask_interrupts();
            pthread_mutex_lock(&setting_up);
            result = set_up_link(wish, boot);
            pthread_mutex_unlock(&setting_up);
            yoke_port_unmask_interrupts(key);
            if (result < 0 && yoke_load(changes) == boot)
                return result;
            result = result < 0 ? YOKE_ERROR_PEER_GONE : yoke_wait_for(try_name, wish, NULL, wish->deadline);
        }
        if (result == YOKE_ERROR_TIMEOUT)
            return fail_unannounced(wish);
        if (result == YOKE_ERROR_PEER_GONE)
            result = yoke_wait_for_change(changes, boot, wish->deadline);
        else if (result == YOKE_OK)
            return result;
        if (result == YOKE_ERROR_TIMEOUT)
            return fail(wish, YOKE_ERROR_NOT_FOUND, "it does not run");
        if (result < 0)
            return fail(wish, result, yoke_error_text(result));
    }
}

static int open_service(struct wish wish)
{
    if (!yoke_local.header)
        return yoke_control_fail(YOKE_ERROR_NOT_ATTACHED, "%s", yoke_error_text(YOKE_ERROR_NOT_ATTACHED));
    if (wish.core >= yoke_local.layout.cores || wish.core == yoke_local.core || !wish.handle ||
        (!wish.name && wish.address == YOKE_RPMSG_ANY))
        return yoke_control_fail(YOKE_ERROR_ARGUMENT,
                                 "a service needs another core's id, and a name or address");
    if (wish.name && strlen(wish.name) >= YOKE_RPMSG_NAME_BYTES)
        return yoke_control_fail(YOKE_ERROR_ARGUMENT, "an RPMsg name has at most %d bytes",
                                 YOKE_RPMSG_NAME_BYTES - 1);
    yoke_services_begin();
    char folder[YOKE_FOLDER_BYTES];
    int result = yoke_core_device_folder((int)wish.core, folder);
    if (result < 0)
        return result;
    return folder[0] ? open_node(&wish, folder) : open_on_link(&wish);
}

int yoke_service_open(int core, const char *name, yoke_time deadline, yoke_handle *service)
{
    return open_service((struct wish){(uint32_t)core, name, YOKE_RPMSG_ANY, deadline, service});
}

int yoke_service_open_at(int core, uint32_t address, yoke_time deadline, yoke_handle *service)
{
    return open_service((struct wish){(uint32_t)core, NULL, address, deadline, service});
}
