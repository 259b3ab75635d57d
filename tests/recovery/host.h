/* Each test starts attached to HOST, with a fresh boot of the subject on DSP. */
#ifndef RECOVERY_HOST_H
#define RECOVERY_HOST_H

/* clang-format off */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <cmocka.h>
/* clang-format on */

#include <yoke/yoke.h>

#include "orders.h"

#define OK(call) assert_int_equal(call, YOKE_OK)
#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)

enum {
    DSP = 1,
    BLOCKS = 4
};

extern yoke_pool pool;
extern yoke_queue subject; /* as of the last find_subject() */
extern yoke_queue replies; /* unnamed */

int begin(void **state);
int end(void **state);

yoke_time patiently(void);
void find_subject(void);
void send_order_to(yoke_queue server, enum order order, yoke_queue reply);
void send_order(enum order order, yoke_queue reply);
void have_done(enum order order, yoke_queue reply); /* one that ends with EVENT_DONE */
uint32_t ask(enum order order);                     /* one that is answered */
int get_and_free(yoke_queue queue, yoke_time deadline);
void crash_subject(void); /* returns once its replacement serves */

/* Waits until jq finds the filter true of `yoke status --json`. */
void await_status(const char *filter);

int test_peers(void);
int test_mishaps(void);

#endif
