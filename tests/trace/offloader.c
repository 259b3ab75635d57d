/* offloader IMAGE: a host for `yoke top` to find. One context stays empty, one has crashed twice, and one
 * echoes words for ever. The image is offloaded.c. */
#include <pthread.h>

#include <yoke/offload.h>
#include <yoke/wait.h>

static void *run_echo(void *context)
{
    yoke_stop stop;
    yoke_context_run(context, NULL, &stop);
    return NULL;
}

int main(int argc, char **argv)
{
    yoke_program *program;
    yoke_context *empty, *crashed, *echoing;
    if (argc < 2 || yoke_program_open(argv[1], &program) < 0 || yoke_context_create(0, NULL, &empty) < 0 ||
        yoke_context_create(0, NULL, &crashed) < 0 || yoke_context_create(0, NULL, &echoing) < 0)
        return 1;
    for (int run = 0; run < 2; run++) {
        yoke_stop stop;
        if (yoke_context_load(crashed, program) < 0)
            return 1;
        yoke_context_run(crashed, (uint64_t[YOKE_CONTEXT_ARGUMENTS]){1}, &stop);
    }
    pthread_t runner;
    if (yoke_context_load(echoing, program) < 0 || pthread_create(&runner, NULL, run_echo, echoing) != 0)
        return 1;
    for (uint32_t word;; yoke_sleep_until(yoke_after_ms(2))) {
        /* Neither waits, since the run may not have begun. */
        yoke_context_send(echoing, 1, YOKE_NO_WAIT);
        yoke_context_receive(echoing, YOKE_MAILBOX_OUT, &word, YOKE_NO_WAIT);
    }
}
