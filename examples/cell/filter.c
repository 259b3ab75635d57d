/* Shares an image's rows among SPEs, each with a thread that runs it. */
#include "filter.h"

#include <libspe2.h>
#include <pthread.h>

extern spe_program_handle_t median_program;

struct worker {
    struct band band;
    pthread_t thread;
    bool succeeded;
};

static void *work(void *argument)
{
    struct worker *worker = argument;
    unsigned int entry = SPE_DEFAULT_ENTRY;
    spe_context_ptr_t spe = spe_context_create(0, NULL);
    worker->succeeded = spe && spe_program_load(spe, &median_program) == 0 &&
                        spe_context_run(spe, &entry, 0, &worker->band, NULL, NULL) == 0;
    if (!worker->succeeded)
        perror("cannot run an SPE");
    spe_context_destroy(spe);
    return NULL;
}

bool filter_image(const unsigned char *source, unsigned char *result, unsigned height, unsigned spes)
{
    struct worker workers[MOST_SPES];
    unsigned started = 0;
    for (; started < spes; started++) {
        workers[started].band = (struct band){.source = (uintptr_t)source,
                                              .result = (uintptr_t)result,
                                              .height = height,
                                              .first = height * started / spes,
                                              .end = height * (started + 1) / spes};
        errno = pthread_create(&workers[started].thread, NULL, work, &workers[started]);
        if (errno) {
            perror("cannot start a thread");
            break;
        }
    }
    bool succeeded = started == spes;
    while (started--) {
        pthread_join(workers[started].thread, NULL);
        succeeded &= workers[started].succeeded;
    }
    return succeeded;
}
