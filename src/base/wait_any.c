/* One wait over several sources, and the same through a descriptor. */
#include <yoke/wait.h>

#include "base/wait.h"

struct search {
    const yoke_handle *sources;
    size_t count;
};

static YOKE_THREAD_LOCAL size_t turn; /* just past the source that was ready last */

static int find_ready(void *context, uint32_t *channels)
{
    const struct search *search = context;
    size_t index = turn;
    for (size_t left = search->count; left; left--, index++) {
        if (index >= search->count)
            index = 0;
        yoke_handle source = search->sources[index];
        const struct yoke_module *module = yoke_local.modules[yoke_handle_kind(source)];
        int result = module && module->ready ? module->ready(source, channels) : YOKE_ERROR_BAD_HANDLE;
        if (result == YOKE_OK) {
            turn = index + 1;
            return (int)index;
        }
        if (result != YOKE_ERROR_TIMEOUT)
            return result;
        yoke_waiting_for(channels, source);
    }
    return YOKE_ERROR_TIMEOUT;
}

int yoke_wait_any(const yoke_handle *sources, size_t count, yoke_time deadline)
{
    if (!sources || !count || count > INT32_MAX)
        return YOKE_ERROR_ARGUMENT;
    return yoke_wait_for(find_ready, &(struct search){sources, count}, NULL, deadline);
}

#ifdef __linux__
int yoke_descriptor(void)
{
    return yoke_local.header ? yoke_port_descriptor() : YOKE_ERROR_NOT_ATTACHED;
}

int yoke_descriptor_next(const yoke_handle *sources, size_t count)
{
    yoke_waits_clear();
    int result = yoke_wait_any(sources, count, YOKE_NO_WAIT);
    if (result != YOKE_ERROR_TIMEOUT)
        return result;
    uint32_t channels = 0;
    yoke_show_life();
    yoke_port_descriptor_open();
    result = find_ready(&(struct search){sources, count}, &channels);
    yoke_port_descriptor_narrow(result == YOKE_ERROR_TIMEOUT ? channels : 0);
    return result == YOKE_ERROR_TIMEOUT && yoke_port_failure() ? yoke_port_failure() : result;
}
#endif
