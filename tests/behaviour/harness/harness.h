/* Behaviour tests: written once, run on every target.
 *
 * A module is one source in tests/behaviour/, or in linux/ if all of it needs Linux. Adding the file is all
 * it takes. Its program runs on each core of a system of three (HOST, ONE, TWO), once in each configuration
 * of CMakeLists.txt. Regions and limits come from harness/memory.yaml, or from MODULE.yaml beside the source,
 * which must keep the region BOARD. A comment line that says only "API: NAME..." links those vendor
 * interfaces.
 *
 * A case is a function that all three cores run together, in the roles A, B and C. It runs three times, so
 * that each core plays each role, and must leave nothing behind.
 *
 *     static void a_message_arrives(void)
 *     {
 *         yoke_pool pool = shared_pool(A, 64, 4);
 *         yoke_queue queue = shared_queue(B);
 *         if (role == A)
 *             put_number(queue, pool, 7);
 *         if (role == B)
 *             CHECK_EQUAL(get_number(queue), 7);
 *     }
 *     CASES(CASE(a_message_arrives))
 *
 * The cores keep in step through plain words in BOARD, which needs only regions and sleeping to work.
 * The first failed check ends the run. To run one case, or one case with one core as A:
 *
 *     build/bin/yoke run -f build/tests/behaviour/queues-mixed.yaml -- CASE [CORE]
 */
#ifndef BEHAVIOUR_HARNESS_H
#define BEHAVIOUR_HARNESS_H

#include <yoke/yoke.h>

YOKE_BEGIN_DECLARATIONS

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#ifdef __SANITIZE_THREAD__
#define IS_CHECKED true /* built for `yoke run --check-caches` */
#else
#define IS_CHECKED false
#endif

/* Cases */

struct test_case {
    const char *name;
    void (*body)(void);
    bool needs_linux;
};
extern const struct test_case test_cases[];

/* A LINUX_CASE runs only with a Linux core as A; B and C may be firmware. Put A's part under #ifdef
 * __linux__, and call it inside ON_LINUX(). */
/* clang-format off */
#define CASE(body) {#body, body, false}
#define LINUX_CASE(body) {#body, body, true}
#define CASES(...) const struct test_case test_cases[] = {__VA_ARGS__, {NULL, NULL, false}};
/* clang-format on */
#ifdef __linux__
#define ON_LINUX(call) call
#else
#define ON_LINUX(call) CHECK(!"this runs on Linux")
#endif

/* Has the harness call `undo` on this core once all cores have finished the case; the last one added runs
 * first. */
void after_case(void (*undo)(yoke_handle), yoke_handle handle);

/* Checks. Any thread, callback or child may use them. */

__attribute__((noreturn)) void check_failed(const char *file, int line, const char *text, int64_t actual,
                                            const char *relation, int64_t expected);
void check_equal(const char *file, int line, const char *text, int64_t actual, int64_t expected);
int check_succeeds(const char *file, int line, const char *text, int result);

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition, 0, "", 1))
#define CHECK_EQUAL(actual, expected) \
    check_equal(__FILE__, __LINE__, #actual, (int64_t)(actual), (int64_t)(expected))
/* Gives the call's result, which must not be negative. */
#define CHECK_OK(call) check_succeeds(__FILE__, __LINE__, #call, call)
#define CHECK_FAILS(call, error) CHECK_EQUAL(call, YOKE_ERROR_##error)

/* Time */

yoke_time patiently(void); /* a deadline that only a hang reaches */
yoke_time briefly(void);   /* a deadline that is meant to pass */
void linger(void);         /* gives the others time to fall asleep; no check may rely on it */
bool keep_waiting(yoke_time deadline);

#define AWAIT(condition)                                   \
    for (yoke_time await_end = patiently(); !(condition);) \
    (keep_waiting(await_end) ? (void)0 : check_failed(__FILE__, __LINE__, #condition, 0, "", 1))

/* Roles, and keeping in step */

enum {
    A,
    B,
    C,
    ROLES
};
extern int role;
int core_of(int player);
int role_of(int core);
bool is_linux(int player);

/* All three cores call these two, from one thread. What was written before is visible afterwards. */
void meet(void);
uint32_t share(int from, uint32_t value); /* meets, and gives everybody the value of `from` */

/* A word for each role that it sets without waiting. It is 0 when a case begins. */
void announce(uint32_t value);
uint32_t announced(int player);

/* Detach and attach. Between them the checks work, but nothing that uses BOARD. */
void leave_system(void);
void join_system(void);

/* Uncached shared bytes for a case's own use, aligned to 4096. They start out with any content. */
#define SCRATCH_BYTES (60u * 1024)
void *scratch(void);

/* Fixtures. All three cores call the shared_ ones. When the case ends the queues are deleted, and each pool
 * must have all its blocks back. */

yoke_pool shared_pool(int creator, uint32_t size, uint32_t count);
yoke_pool shared_pool_with(int creator, const yoke_pool_config *config);
yoke_queue shared_queue(int reader);
uint32_t free_blocks(yoke_pool pool); /* of all sizes */

/* Messages that hold one number. These wait patiently, and get_number() frees the message. */
void *new_number(yoke_pool pool, uint32_t number);
uint32_t number_in(const void *message);
void put_number(yoke_queue queue, yoke_pool pool, uint32_t number);
void *get_message(yoke_queue queue);
uint32_t get_number(yoke_queue queue);

/* Allocates `count` blocks without waiting, checks that no two are the same and none is left, and frees them.
 */
void take_every_block(yoke_pool pool, uint32_t count);

void fill_pattern(void *bytes, size_t size, uint32_t seed);
bool has_pattern(const void *bytes, size_t size, uint32_t seed);
uint32_t random_below(uint32_t *state, uint32_t bound);

#ifdef __linux__
/* fork(), made safe under ASan. */
int fork_child(void);

/* Runs `body` in a forked process that has attached to this core, and ends it without detaching. The child
 * may use announce(), announced() and scratch(). Returns its process id. */
int start_member(void (*body)(uint32_t), uint32_t argument);

/* Waits for a child, which must end with status 0. */
void finish_child(int process);
#endif

YOKE_END_DECLARATIONS

#endif
