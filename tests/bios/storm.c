/* However fast interrupts come, they take a bounded part of the stack of the task that they interrupt. */
#include <yoke/yoke.h>

#include "check.h"
#include "storm.h"

#define PAINTED 4096u /* what the port adds to every stack */
#define ALLOWED 1536u
#define PAINT 0xA5u

static Semaphore_Handle notified;
static volatile uint32_t last_post;

static void on_event(int sender, unsigned id, uint32_t payload, void *context)
{
    (void)sender, (void)id, (void)context;
    last_post = payload;
    Semaphore_post(notified);
}

static TASK(serve_events)
{
    for (;;)
        Semaphore_pend(notified, BIOS_WAIT_FOREVER);
}

/* Gives the lowest address, which is free stack again on return. */
__attribute__((noinline)) static uintptr_t paint_stack(void)
{
    volatile uint8_t bytes[PAINTED];
    for (size_t i = 0; i < PAINTED; i++)
        bytes[i] = PAINT;
    volatile uintptr_t lowest = (uintptr_t)bytes;
    return lowest; /* NOLINT(clang-analyzer-core.StackAddressEscape) */
}

static TASK(keep_busy)
{
    static yoke_listener listener;
    const volatile uint8_t *painted = (void *)paint_stack(); /* NOLINT(performance-no-int-to-ptr) */
    CHECK(yoke_event_listen(&listener, yoke_core_id("HOST"), STORM_EVENT, on_event, NULL) == YOKE_OK);
    while (last_post != STORM_POSTS)
        continue;
    UInt used = PAINTED;
    while (used && painted[PAINTED - used] == PAINT)
        used--;
    System_printf("interrupts took %u bytes\n", used);
    CHECK(used > 0 && used <= ALLOWED);
    BIOS_exit(0);
}

int main(void)
{
    CHECK(yoke_attach() == YOKE_OK);
    notified = Semaphore_create(0, NULL, NULL);
    spawn(keep_busy, 1, 0, 0);
    spawn(serve_events, 2, 0, 0);
    BIOS_start();
}
