/* Usage: mistakes CASE right|wrong, as HOST; it also runs as DSP. Each case has one mistake, which `right`
 * leaves out. reports.sh expects the report to name the two lines that end in the case's name and "now" or
 * "earlier". */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <yoke/memory.h>
#include <yoke/yoke.h>

#include "engine.h"

#define MUST(call) ((call) < 0 ? (void)(puts("FAILED: " #call), exit(3)) : (void)0)

static bool is_host, right;
static volatile uint32_t *words; /* at the start of a cached region without a heap */
static volatile uint32_t seen;
static yoke_pool pool;
static yoke_queue own, other;

/* A cached memory of the core's own, and one that is not cached. */
static _Alignas(4096) volatile uint32_t far[1024];
static volatile uint32_t near[64];
const struct yoke_memory_table yoke_memory_table = {.memories =
                                                        &(const yoke_memory){.name = "FAR",
                                                                             .start = (char *)far,
                                                                             .end = (char *)far + sizeof far,
                                                                             .free_start = (char *)far,
                                                                             .line = 64,
                                                                             .cached = true,
                                                                             .holds_data = true},
                                                    .count = 1};

static void *new_message(void)
{
    void *message;
    MUST(yoke_pool_alloc(pool, 64, YOKE_FOREVER, &message));
    return message;
}

static void *receive(void)
{
    void *message;
    MUST(yoke_queue_get(own, YOKE_FOREVER, &message));
    return message;
}

static void meet(void)
{
    MUST(yoke_queue_put(other, new_message()));
    MUST(yoke_message_free(receive()));
}

static void write_back(void)
{
    MUST(yoke_cache_write_back((void *)words, 64));
}

static void invalidate(void)
{
    MUST(yoke_cache_invalidate((void *)words, 64));
}

static void stale(void)
{
    seen = words[0];
    meet();
    if (is_host) {
        words[0] = 7; /* stale earlier */
        write_back();
    }
    meet();
    if (right)
        invalidate();
    seen = words[0]; /* stale now */
}

/* Two instructions of one line make the mistake, as in an unrolled loop. */
static void twice(void)
{
    meet();
    if (is_host) {
        words[0] = 3, words[1] = 4; /* twice earlier */
        write_back();
    }
    meet();
    if (right)
        invalidate();
    seen = words[0] + words[1]; /* twice now */
}

static void copied(void)
{
    char text[8];
    seen = words[0];
    meet();
    if (is_host) {
        strcpy((char *)words, "\7"); /* copied earlier */
        write_back();
    }
    meet();
    if (right)
        invalidate();
    memcpy(text, (void *)words, sizeof text); /* copied now */
    seen = (unsigned char)text[0];
}

static void unwritten(void)
{
    if (is_host) {
        memset((void *)words, 7, 1); /* unwritten earlier */
        if (right)
            write_back();
    }
    meet();
    if (!is_host) {
        invalidate();
        seen = words[0]; /* unwritten now */
    }
}

static void shared(void)
{
    if (is_host)
        words[0] = 1; /* shared earlier */
    meet();
    if (!is_host)
        words[right ? 64 : 1] = 2; /* shared now */
    meet();
}

static void overwritten(void)
{
    seen = words[1];
    meet();
    if (is_host) {
        words[0] = 7; /* overwritten earlier */
        write_back();
    }
    meet();
    if (!is_host) {
        if (right)
            invalidate();
        words[1] = 2; /* overwritten now */
        write_back();
        invalidate();
        seen = words[0];
    }
}

static void dropped(void)
{
    if (is_host)
        return;
    words[0] = 7; /* dropped earlier */
    if (right)
        write_back();
    MUST(yoke_cache_invalidate((void *)&words[4], 4)); /* dropped now */
    seen = words[0];
}

static void sent(void)
{
    volatile uint32_t *message = new_message();
    *message = 7;
    MUST(yoke_queue_put(other, (void *)message)); /* sent earlier */
    volatile uint32_t *answer = receive();
    if (is_host && !right)
        seen = *message; /* sent now */
    meet();
    seen = *answer;
}

static void streamed(void)
{
    yoke_stream stream;
    yoke_stream_end end;
    yoke_stream_span span;
    if (is_host)
        return;
    MUST(yoke_stream_create(NULL, &(yoke_stream_config){.capacity = 256}, &stream));
    MUST(yoke_stream_open_handle(stream, YOKE_STREAM_WRITER, &end));
    MUST(yoke_stream_acquire(end, 8, 8, YOKE_NO_WAIT, &span));
    MUST(yoke_stream_release(end, 4));                      /* streamed earlier */
    seen = ((volatile uint8_t *)span.bytes)[right ? 4 : 3]; /* streamed now */
}

/* Looking while the other core writes is no mistake; never invalidating is. */
static void polled(void)
{
    enum {
        TURNS = 2000
    };
    volatile uint32_t *mine = &words[is_host ? 0 : 64], *theirs = &words[is_host ? 64 : 0];
    for (uint32_t turn = 1; turn <= (right ? TURNS : 1); turn++) {
        if (!right)
            meet();
        *mine = turn; /* polled earlier */
        MUST(yoke_cache_write_back((void *)mine, 4));
        if (!right)
            meet();
        for (int looks = 0; right || looks < 1; looks++) {
            if (right || is_host)
                MUST(yoke_cache_invalidate((void *)theirs, 4));
            if (*theirs >= turn) /* polled now */
                break;
            yoke_sleep_until(yoke_after_us(1));
        }
    }
}

static void early(void)
{
    if (is_host)
        return;
    engine_start(near, far, 8, 2, 16); /* early earlier */
    seen = far[0] + near[2] + near[6]; /* a source may be read, and so may what lies between rows */
    if (right)
        engine_wait();
    seen = near[5]; /* early now */
}

static void fed(void)
{
    if (is_host)
        return;
    far[0] = 7; /* fed earlier */
    if (right)
        MUST(yoke_cache_write_back((void *)far, 4));
    engine_start(near, far, 4, 1, 0); /* fed now */
    engine_wait();
    seen = near[0];
}

static void filled(void)
{
    if (is_host)
        return;
    seen = far[0];
    near[0] = 7;
    engine_start(far, near, 4, 1, 0); /* filled earlier */
    engine_wait();
    if (right)
        MUST(yoke_cache_invalidate((void *)far, 4));
    seen = far[0]; /* filled now */
}

static const struct {
    const char *name;
    void (*body)(void);
} cases[] = {{"stale", stale},         {"twice", twice},   {"copied", copied},
             {"unwritten", unwritten}, {"shared", shared}, {"overwritten", overwritten},
             {"dropped", dropped},     {"sent", sent},     {"streamed", streamed},
             {"polled", polled},       {"early", early},   {"fed", fed},
             {"filled", filled}};

int main(int argc, char **argv)
{
    yoke_region_info region;
    if (argc != 3)
        return 2;
    right = strcmp(argv[2], "right") == 0;
    MUST(yoke_attach());
    is_host = yoke_core_self() == 0;
    MUST(yoke_region_describe(1, &region));
    words = region.base;
    if (is_host)
        MUST(yoke_pool_create_with("pool", &(yoke_pool_config){.blocks = {{64, 16}}}, &pool));
    else
        MUST(yoke_pool_open("pool", YOKE_FOREVER, &pool));
    MUST(yoke_queue_create(is_host ? "host" : "dsp", &own));
    MUST(yoke_queue_open(is_host ? "dsp" : "host", YOKE_FOREVER, &other));
    for (size_t index = 0; index < sizeof cases / sizeof *cases; index++) {
        if (strcmp(cases[index].name, argv[1]) == 0)
            cases[index].body();
    }
    if (!is_host)
        printf("seen %u\n", seen);
    fflush(stdout);
    meet();
    /* The other core's last put needs this one's queue. */
    if (!is_host)
        yoke_sleep_until(YOKE_FOREVER);
    return 0;
}
