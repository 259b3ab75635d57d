/* One process that writes to its trace rings in awkward ways.
 *
 *   flood N    N numbered marks, as fast as it can
 *   threads N  N threads at once with a mark each
 *   relay N    N threads one after another
 *   names      the longest name, a longer one, and none */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/yoke.h>

enum {
    THREADS_MAX = 64
};

static pthread_barrier_t all_have_written;

static void *mark_and_stay(void *unused)
{
    yoke_trace_mark("here", 0);
    pthread_barrier_wait(&all_have_written);
    return unused;
}

static void run_threads(uint32_t count)
{
    pthread_t threads[THREADS_MAX];
    pthread_barrier_init(&all_have_written, NULL, count);
    for (uint32_t index = 0; index < count; index++)
        pthread_create(&threads[index], NULL, mark_and_stay, NULL);
    for (uint32_t index = 0; index < count; index++)
        pthread_join(threads[index], NULL);
    pthread_barrier_destroy(&all_have_written);
}

static void mark_names(void)
{
    char name[YOKE_TRACE_NAME_MAX + 2] = "";
    for (uint32_t length = 0; length < sizeof name; length++) {
        name[length] = '\0';
        yoke_trace_mark(name, length);
        name[length] = 'x';
    }
    yoke_trace_mark(NULL, 0);
    yoke_trace_begin("\xff\xfe");
    for (size_t kept = 1; kept <= 4; kept++) { /* the limit leaves this much of a character of four bytes */
        char cut[2 * YOKE_TRACE_NAME_MAX];
        snprintf(cut, sizeof cut, "é%*s😀", (int)(YOKE_TRACE_NAME_MAX - strlen("é") - kept), "");
        yoke_trace_begin(cut);
        yoke_trace_end();
    }
    yoke_trace_end();
    yoke_trace_end();
}

int main(int argc, char **argv)
{
    yoke_trace_mark("too early", 0);
    if (argc < 2 || yoke_trace_is_on() || yoke_attach() < 0 || !yoke_trace_is_on())
        return 3;
    uint32_t count = argc > 2 ? (uint32_t)strtoul(argv[2], NULL, 10) : 0;
    for (uint32_t number = 0; strcmp(argv[1], "flood") == 0 && number < count; number++)
        yoke_trace_mark(number % 2 ? "an odd one, with a long name" : "even", number);
    if (strcmp(argv[1], "threads") == 0 && count <= THREADS_MAX)
        run_threads(count);
    for (uint32_t number = 0; strcmp(argv[1], "relay") == 0 && number < count; number++) {
        run_threads(1);
        yoke_sleep_until(yoke_after_ms(10));
    }
    if (strcmp(argv[1], "names") == 0)
        mark_names();
    return 0;
}
