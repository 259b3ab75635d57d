/* libspe2, with spu.c on each context. */
#include <libspe2.h>
#include <pthread.h>

#include "sweep.h"

extern spe_program_handle_t sweep_spu;

static char source[16384] __attribute__((aligned(128)));

static spe_context_ptr_t new_context(void)
{
    spe_context_ptr_t context = MUST_GET(spe_context_create(0, NULL));
    MUST(spe_program_load(context, &sweep_spu));
    return context;
}

static void *serve(void *context)
{
    MUST(spe_context_run(context, &(unsigned){SPE_DEFAULT_ENTRY}, 0, source, NULL, NULL));
    return NULL;
}

static void ask(spe_context_ptr_t context, unsigned size)
{
    MUST(spe_in_mbox_write(context, &size, 1, SPE_MBOX_ALL_BLOCKING));
    MUST(spe_out_intr_mbox_read(context, &size, 1, SPE_MBOX_ALL_BLOCKING));
}

/* Gives the last. */
static spe_context_ptr_t start_contexts(uint32_t count)
{
    spe_context_ptr_t context = NULL;
    for (pthread_t thread; count; count--) {
        context = new_context();
        MUST(-pthread_create(&thread, NULL, serve, context));
        ask(context, 16);
    }
    return context;
}

static void trip_by_bytes(uint32_t size)
{
    for (spe_context_ptr_t context = start_contexts(1); sweep_repeats(1);)
        ask(context, size);
}

static void trip_by_contexts(uint32_t count)
{
    for (spe_context_ptr_t context = start_contexts(count); sweep_repeats(1);)
        ask(context, 16);
}

static void context_lives(uint32_t count)
{
    start_contexts(count);
    while (sweep_repeats(1)) {
        spe_context_ptr_t context = new_context();
        MUST(spe_context_run(context, &(unsigned){SPE_DEFAULT_ENTRY}, 0, NULL, NULL, NULL));
        MUST(spe_context_destroy(context));
    }
}

const struct shape shapes[] = {
    {"round trip with a DMA, by bytes", trip_by_bytes, 16, sizeof source},
    {"round trip with a DMA, by contexts", trip_by_contexts, 1, 64},
    {"context's life, by contexts", context_lives, 1, 64},
    {0},
};

int main(int argc, char **argv)
{
    sweep_use_the_clock();
    return sweep_main(argc, argv);
}
