/* The headers compile as C++, and each one's functions link from it. */
#include <atomic>

#include "harness/harness.h"

static void every_header_is_usable()
{
    yoke_pool_config config{};
    config.blocks[0] = {64, 2};
    yoke_pool pool = shared_pool_with(A, &config);
    yoke_queue queue = shared_queue(A);
    if (role != A)
        return;

    void *message = nullptr;
    CHECK_OK(yoke_pool_alloc(pool, 8, YOKE_NO_WAIT, &message));
    CHECK_EQUAL(yoke_region_of(message), 0);
    CHECK_OK(yoke_message_set_priority(message, YOKE_PRIORITY_HIGH));
    CHECK_OK(yoke_queue_put(queue, message));
    CHECK_EQUAL(yoke_wait_any(&queue, 1, yoke_after_ms(1)), 0);
    CHECK_FAILS(yoke_name_remove("absent"), NOT_FOUND);
    CHECK(yoke_error_text(YOKE_ERROR_NOT_FOUND) != nullptr);

    yoke_core_status status;
    CHECK_OK(yoke_core_describe(yoke_core_self(), &status));
    CHECK_EQUAL(status.state, YOKE_CORE_RUNNING);

    std::atomic<uint32_t> received{0};
    auto store = [](int, unsigned, uint32_t payload, void *context) {
        *static_cast<std::atomic<uint32_t> *>(context) = payload;
    };
    yoke_listener listener;
    CHECK_OK(yoke_event_listen(&listener, yoke_core_self(), 0, store, &received));
    CHECK_OK(yoke_event_post(yoke_core_self(), 0, 11));
    AWAIT(received == 11);
    CHECK_OK(yoke_event_unlisten(&listener));
}

CASES(CASE(every_header_is_usable))
