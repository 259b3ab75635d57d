/* collide [MODE]: three arrays that fight for a two-way cache, though all three would fit in it. */
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define WORDS 1024

_Alignas(4096) int32_t left[WORDS], right[WORDS];
char text[8192];

__attribute__((noipa)) void mix(int32_t *sum)
{
    for (int at = 0; at < WORDS; at++)
        sum[at] = left[at] + right[at]; /* mixes */
}

__attribute__((noipa)) void clear(size_t size)
{
    memset(text, 1, size);
}

#ifdef __linux__
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static void *mix_in_thread(void *sum)
{
    mix(sum);
    return NULL;
}

static void act(const char *mode, int32_t *sum)
{
    pthread_t thread;
    if (strcmp(mode, "die") == 0)
        raise(SIGKILL);
    if (strcmp(mode, "interrupt") == 0 && kill(getppid(), SIGINT) == 0)
        pause();
    if (strcmp(mode, "spread") == 0) {
        pid_t child = fork();
        pthread_create(&thread, NULL, mix_in_thread, sum + WORDS);
        mix(sum);
        pthread_join(thread, NULL);
        waitpid(child, NULL, 0);
    }
}
#else
#define act(mode, sum) (void)(mode)
#endif

int main(int argc, char **argv)
{
    int32_t *sum = aligned_alloc(4096, 2 * sizeof left);
    mix(sum);
    clear(sizeof text);
    act(argc > 1 ? argv[1] : "", sum);
    free(sum);
    return 0;
}
