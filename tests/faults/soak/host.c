/* Kills and restarts workers at random, and checks that the rest carry on and that nothing leaks or grows.
 * The arguments are their target, the number of deaths, a seed and their program. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../audit.h"
#include "soak.h"

#define DEATHS_PER_CHECK 20 /* of progress */
#define GROWTH_KIB 256      /* the C library's heap settles slowly */

static struct soak *soak;
static const char *image;

static void keep(int result, const yoke_handle *handle)
{
    MUST(result);
    audit_closes(*handle);
}

static void build(void)
{
    yoke_frame_pool_config frames = {.count = 24, .planes = {{.size = sizeof(struct record)}}};
    yoke_stream_config ring = {.capacity = 1000, .foot = sizeof(struct record), .attribute_area = 256};
    keep(yoke_pool_create("small", sizeof(struct record), 16, &soak->pools[0]), &soak->pools[0]);
    keep(yoke_pool_create("large", sizeof(struct record), 600, &soak->pools[1]), &soak->pools[1]);
    keep(yoke_heap_create("heap", 32768, &soak->heap), &soak->heap);
    for (int gate = 0; gate < 2; gate++) {
        yoke_gate_config config = {.method = gate ? YOKE_GATE_SOFTWARE : YOKE_GATE_ATOMIC};
        keep(yoke_gate_create_with(NULL, &config, &soak->gates[gate]), &soak->gates[gate]);
    }
    keep(yoke_list_create("list", soak->gates[0], &soak->list), &soak->list);
    keep(yoke_frame_pool_create("frames", &frames, &soak->frames), &soak->frames);
    for (struct worker *worker = soak->workers; worker < soak->workers + WORKERS; worker++) {
        keep(yoke_stream_create(NULL, &ring, &worker->stream), &worker->stream);
        keep(yoke_frame_queue_create(NULL, &(yoke_frame_queue_config){.depth = 4}, &worker->frame_queue),
             &worker->frame_queue);
        worker->element = (yoke_list_element){YOKE_NULL_POINTER, YOKE_NULL_POINTER};
    }
}

static yoke_core_status status_of(int worker)
{
    yoke_core_status status;
    MUST(yoke_core_describe(worker + 1, &status));
    return status;
}

/* A worker ends by itself only when one of its checks has failed. */
static bool runs(int worker)
{
    bool it_has_not_failed = status_of(worker).state == YOKE_CORE_RUNNING;
    REQUIRE(it_has_not_failed);
    return true;
}

static bool all_run(void)
{
    for (int worker = 0; worker < WORKERS; worker++)
        runs(worker);
    return true;
}

static void start(int worker)
{
    soak->workers[worker].process = 0;
    MUST(yoke_core_load(worker + 1, image, NULL));
    MUST(yoke_core_start(worker + 1));
}

/* Stopping firmware kills its emulator, and leaves the shared memory as it is. */
static void stop(int worker)
{
    runs(worker);
    MUST(yoke_core_stop(worker + 1));
}

static void send_sigkill(int worker)
{
    runs(worker);
    EVENTUALLY(soak->workers[worker].process || !runs(worker));
    MUST(kill(soak->workers[worker].process, SIGKILL));
    EVENTUALLY(status_of(worker).state == YOKE_CORE_FAILED);
    REQUIRE(status_of(worker).exit_status == 128 + SIGKILL);
}

static void await_progress(void)
{
    for (int worker = 0; worker < WORKERS; worker++) {
        for (int way = 0; way < WAYS; way++) {
            const struct flow *flow = &soak->workers[worker].flows[way];
            uint32_t offered = flow->offered;
            EVENTUALLY(flow->seen > offered || !all_run());
        }
    }
}

static void run(uint32_t deaths, uint32_t *seed, void (*end)(int worker))
{
    for (int worker = 0; worker < WORKERS; worker++)
        start(worker);
    for (uint32_t death = 0; death < deaths; death++) {
        if (death % DEATHS_PER_CHECK == 0)
            await_progress();
        int worker = (int)draw(seed, WORKERS);
        /* Most die at work, and the rest wherever their boot has got to. */
        uint32_t rounds = soak->workers[worker].rounds;
        if (draw(seed, 4))
            EVENTUALLY(soak->workers[worker].rounds != rounds || !runs(worker));
        yoke_sleep_until(yoke_after_us(draw(seed, 1000)));
        end(worker);
        start(worker);
    }
    await_progress();
    for (int worker = 0; worker < WORKERS; worker++)
        stop(worker);
}

static void check_capacity(void)
{
    for (struct worker *worker = soak->workers; worker < soak->workers + WORKERS; worker++) {
        yoke_frame_end reader; /* its closing frees the frames that waited for a reader */
        MUST(yoke_frame_open_reader(worker->frame_queue, &reader));
        MUST(yoke_frame_close_end(reader));
    }
    audit_pool(soak->pools[0]);
    audit_pool(soak->pools[1]);
    audit_heap(soak->heap);
    audit_heap(yoke_heap_of_region(MESSAGE_HEAP_REGION));
    audit_frame_pool(soak->frames);
    MUST(yoke_list_check(soak->list));
    for (int gate = 0; gate < 2; gate++) {
        MUST(yoke_gate_enter(soak->gates[gate], PATIENTLY));
        soak->inside[gate] = 0;
        MUST(yoke_gate_leave(soak->gates[gate]));
    }
}

struct footprint {
    long kibibytes;
    size_t descriptors;
};

static size_t count_descriptors(long process)
{
    char pattern[64];
    glob_t files;
    snprintf(pattern, sizeof pattern, "/proc/%ld/fd/*", process);
    REQUIRE(glob(pattern, 0, NULL, &files) == 0);
    size_t count = files.gl_pathc;
    globfree(&files);
    return count;
}

static struct footprint measure(long process)
{
    char text[256];
    struct footprint footprint = {.descriptors = count_descriptors(process)};
    snprintf(text, sizeof text, "/proc/%ld/status", process);
    FILE *file = fopen(text, "r");
    REQUIRE(file);
    while (fgets(text, sizeof text, file)) {
        if (strncmp(text, "RssAnon:", 8) == 0)
            footprint.kibibytes = strtol(text + 8, NULL, 10);
    }
    fclose(file);
    REQUIRE(footprint.kibibytes > 0);
    return footprint;
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 5);
    image = argv[4];
    void (*end)(int) = strcmp(argv[1], "native") == 0 ? send_sigkill : stop;
    uint32_t deaths = (uint32_t)strtoul(argv[2], NULL, 0);
    uint32_t seed = (uint32_t)strtoul(argv[3], NULL, 0);
    snprintf(situation, sizeof situation, "seed %u", seed);
    MUST(yoke_attach());
    long supervisor = (long)status_number("supervisor");
    soak = memset(board(), 0, sizeof *soak);
    audit_begin();
    build();

    run(deaths / 5, &seed, end);
    check_capacity();
    struct footprint before = measure(supervisor);
    run(deaths - deaths / 5, &seed, end);
    check_capacity();
    EVENTUALLY(count_descriptors(supervisor) <= before.descriptors);
    struct footprint after = measure(supervisor);
    audit_end();

    uint64_t records = 0;
    for (int flow = 0; flow < WORKERS * WAYS; flow++)
        records += soak->workers[flow / WAYS].flows[flow % WAYS].offered;
    printf("soak: %u deaths on %s, %llu records offered; the supervisor went from %ld to %ld KiB, and from "
           "%zu to "
           "%zu descriptors\n",
           deaths, argv[1], (unsigned long long)records, before.kibibytes, after.kibibytes,
           before.descriptors, after.descriptors);
    REQUIRE(after.kibibytes <= before.kibibytes + GROWTH_KIB);
    return 0;
}
