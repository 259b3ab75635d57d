/* A context's memory file, and copies to and from it. Those go through the file, so that Linux checks the
 * host's address and a bad one is an error instead of a crash. */
#include <errno.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "host/driver_qemu_machine.h"
#include "offload/host/internal.h"

/* Above the heap of a program that is not position-independent, and below what AddressSanitizer owns. */
#define STORES_START 0x50000000u
#define STORES_END 0x7FF00000u
#define STORE_SPAN ((size_t)2 * YOKE_STORE_BYTES)

static char *reserve_low_addresses(void)
{
    static unsigned turn;
    const unsigned places = (STORES_END - STORES_START) / STORE_SPAN;
    for (unsigned tries = 0; tries < places; tries++) {
        uintptr_t address =
            STORES_START + __atomic_fetch_add(&turn, 1, __ATOMIC_RELAXED) % places * STORE_SPAN;
        void *found = mmap((void *)address, STORE_SPAN, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
        if (found != MAP_FAILED)
            return found;
    }
    return NULL;
}

static char *map(const yoke_context *context, void *address, size_t size, off_t offset)
{
    void *memory = mmap(address, size, PROT_READ | PROT_WRITE, MAP_SHARED | (address ? MAP_FIXED : 0),
                        context->memory, offset);
    return memory == MAP_FAILED ? NULL : memory;
}

int yoke_memory_open(yoke_context *context)
{
    context->memory = yoke_offload_own_descriptor(memfd_create(OFFLOAD_MEMORY_NAME, MFD_CLOEXEC));
    context->descriptor = yoke_offload_own_descriptor(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    if (context->memory < 0 || context->descriptor < 0 || !yoke_offload_region() ||
        ftruncate(context->memory, OFFLOAD_MEMORY_BYTES) != 0)
        return yoke_offload_cannot("make a context's memory");
    context->shared = map(context, NULL, OFFLOAD_WIRE_END, 0);
    context->store = reserve_low_addresses();
    if (!context->shared || !context->store ||
        !map(context, context->store, YOKE_STORE_BYTES, OFFLOAD_STORE_OFFSET) ||
        !map(context, context->store + YOKE_STORE_BYTES, YOKE_STORE_BYTES, OFFLOAD_STORE_OFFSET))
        return problem_set(&yoke_offload_last_problem, YOKE_ERROR_NO_MEMORY,
                           "there is no room for a local store below 4 GiB");
    context->wire = (struct offload_wire *)(context->shared + OFFLOAD_WIRE_OFFSET);
    *offload_card_in(context->shared) = (struct offload_card){.version = OFFLOAD_VERSION, .host = getpid()};
    return 0;
}

/* Hosts add a core's addresses to the store's, so the store is mapped there too. Only AddressSanitizer has
 * taken those places, and it reports an access to them. */
void yoke_memory_follow_target(yoke_context *context)
{
    enum target target = context->program.target;
    uint32_t address = target == TARGET_NATIVE ? YOKE_STORE_ADDRESS
                                               : machine_for(target)->window.start + OFFLOAD_STORE_OFFSET;
    offload_publish(&context->store_address, address);
    if (target == TARGET_NATIVE || context->firmware_views[target])
        return;
    void *view = mmap(context->store + address, YOKE_STORE_BYTES, PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_FIXED_NOREPLACE, context->memory, OFFLOAD_STORE_OFFSET);
    context->firmware_views[target] = view == MAP_FAILED ? NULL : view;
}

void yoke_memory_close(yoke_context *context)
{
    int error = errno;
    if (context->store)
        munmap(context->store, STORE_SPAN);
    for (size_t target = 0; target < TARGETS; target++)
        if (context->firmware_views[target])
            munmap(context->firmware_views[target], YOKE_STORE_BYTES);
    if (context->shared)
        munmap(context->shared, OFFLOAD_WIRE_END);
    if (context->memory >= 0)
        close(context->memory);
    if (context->descriptor >= 0)
        close(context->descriptor);
    errno = error;
}

int yoke_memory_copy(const yoke_context *context, size_t offset, void *host, size_t size, bool to_host)
{
    ssize_t done = to_host ? pread(context->memory, host, size, (off_t)offset)
                           : pwrite(context->memory, host, size, (off_t)offset);
    return done == (ssize_t)size ? 0 : YOKE_ERROR_FOREIGN;
}

int yoke_memory_copy_buffer(yoke_context *context, uint64_t address, size_t size, bool to_host)
{
    return yoke_memory_copy(context, OFFLOAD_WIRE_OFFSET + offsetof(struct offload_wire, buffer),
                            (void *)(uintptr_t)address, size, to_host);
}

void *yoke_context_store(yoke_context *context)
{
    return yoke_context_is_live(context) ? context->store : NULL;
}

static int copy_store(yoke_context *context, uint32_t local, void *host, size_t size, bool to_host)
{
    if (!yoke_context_is_live(context))
        return YOKE_ERROR_BAD_HANDLE;
    uint32_t offset = local % YOKE_STORE_BYTES, start = local - offset;
    if ((start && start != offload_load(&context->store_address)) || size > YOKE_STORE_BYTES - offset)
        return YOKE_ERROR_FOREIGN;
    return yoke_memory_copy(context, OFFLOAD_STORE_OFFSET + offset, host, size, to_host);
}

int yoke_context_get(yoke_context *context, uint32_t local, const void *from, size_t size)
{
    return copy_store(context, local, (void *)from, size, false);
}

int yoke_context_put(yoke_context *context, uint32_t local, void *to, size_t size)
{
    return copy_store(context, local, to, size, true);
}
