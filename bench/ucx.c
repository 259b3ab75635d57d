/* UCX's active messages, over its shared-memory transport alone: eager sends from a worker without locks,
 * read in place by the handler. */
#include <stdlib.h>
#include <string.h>
#include <ucp/api/ucp.h>

#include "bench/messaging.h"

enum {
    ADDRESS_MAX = 4096
};

static ucp_context_h context;
static ucp_worker_h worker;
static ucp_ep_h endpoint;
static uint64_t received;
static _Alignas(BENCH_APART) char outgoing[BENCH_LARGE];

static void check(ucs_status_t status, const char *action)
{
    if (status != UCS_OK)
        bench_fail("cannot %s: %s", action, ucs_status_string(status));
}

BENCH_INLINE void complete(ucs_status_ptr_t request, const char *action)
{
    if (!request)
        return;
    if (UCS_PTR_IS_ERR(request))
        check(UCS_PTR_STATUS(request), action);
    ucs_status_t status;
    while ((status = ucp_request_check_status(request)) == UCS_INPROGRESS)
        ucp_worker_progress(worker);
    ucp_request_free(request);
    check(status, action);
}

static ucs_status_t on_message(void *argument, const void *header, size_t header_size, void *bytes,
                               size_t size, const ucp_am_recv_param_t *parameters)
{
    (void)argument, (void)header, (void)header_size, (void)parameters;
    bench_read(bytes, size, received++);
    return UCS_OK;
}

static void create_worker(void)
{
    /* Room for a small payload and its header in the queue's own slot, and a deeper queue than the default.
     */
    setenv("UCX_MM_FIFO_ELEM_SIZE", "128", 1);
    setenv("UCX_MM_FIFO_SIZE", "256", 1);
    ucp_config_t *config;
    check(ucp_config_read(NULL, NULL, &config), "read the configuration");
    check(ucp_config_modify(config, "TLS", "posix"), "choose shared memory");
    ucp_params_t features = {.field_mask = UCP_PARAM_FIELD_FEATURES, .features = UCP_FEATURE_AM};
    check(ucp_init(&features, config, &context), "start");
    ucp_config_release(config);

    ucp_worker_params_t mode = {.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE,
                                .thread_mode = UCS_THREAD_MODE_SINGLE};
    check(ucp_worker_create(context, &mode, &worker), "create a worker");
    ucp_am_handler_param_t handler = {.field_mask =
                                          UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB,
                                      .id = 0,
                                      .cb = on_message};
    check(ucp_worker_set_am_recv_handler(worker, &handler), "set the handler");
}

static void open_endpoint(struct bench_side *side)
{
    create_worker();
    char(*addresses)[ADDRESS_MAX] = side->shared;
    ucp_address_t *address;
    size_t size;
    check(ucp_worker_get_address(worker, &address, &size), "get the worker's address");
    if (size > ADDRESS_MAX)
        bench_fail("the worker's address has %zu bytes", size);
    memcpy(addresses[side->index], address, size);
    ucp_worker_release_address(worker, address);
    bench_barrier(side);
    ucp_ep_params_t peer = {.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS,
                            .address = (void *)addresses[!side->index]};
    check(ucp_ep_create(worker, &peer, &endpoint), "connect");
}

static void close_endpoint(struct bench_side *side)
{
    complete(ucp_ep_close_nbx(endpoint, &(ucp_request_param_t){0}), "disconnect");
    bench_barrier(side);
    ucp_worker_destroy(worker);
    ucp_cleanup(context);
}

BENCH_INLINE void send_active(size_t size, uint64_t sequence)
{
    static const ucp_request_param_t eager = {.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS,
                                              .flags = UCP_AM_SEND_FLAG_EAGER};
    bench_fill(outgoing, size, sequence);
    complete(ucp_am_send_nbx(endpoint, 0, NULL, 0, outgoing, size, &eager), "send");
}

BENCH_INLINE void receive_active(size_t size, uint64_t sequence)
{
    (void)size;
    while (received <= sequence)
        if (!ucp_worker_progress(worker))
            bench_relax();
}

BENCH_TRANSPORT(ucx, send_active, receive_active, .contender = "ucx", .description = "UCX active messages",
                .open = open_endpoint, .close = close_endpoint)
