/* Contexts, gangs, images, and what the machine is. */
#include <unistd.h>

#include "compat/spe/spe.h"

enum {
    MOST_CONTEXTS = 1024,
    SPES = 8,
    ISOLATION_FLAGS = SPE_ISOLATE | SPE_ISOLATE_EMULATE,
    KNOWN_FLAGS = SPE_CFG_SIGNOTIFY1_OR | SPE_CFG_SIGNOTIFY2_OR | SPE_MAP_PS | ISOLATION_FLAGS |
                  SPE_EVENTS_ENABLE | SPE_AFFINITY_MEMORY | SPE_NOSCHED,
};

_Static_assert(sizeof(spe_program_handle_t) == sizeof(yoke_program), "`yoke embed` defines either");

/* A table, so that any pointer can be checked without a lock. Places are used in turn, so that a stale
 * pointer stays invalid for long. */
static struct spe_context contexts[MOST_CONTEXTS];
static atomic_uint next_place;

yoke_context *yoke_spe_native(spe_context_ptr_t spe)
{
    uintptr_t offset = (uintptr_t)spe - (uintptr_t)contexts;
    yoke_context *native = offset < sizeof contexts && offset % sizeof *spe == 0 ? spe->native : NULL;
    return native ? native : spe_fail_null(ESRCH);
}

int yoke_spe_result(int result)
{
    switch (result) {
    case YOKE_ERROR_SYSTEM:
        return -1;
    case YOKE_ERROR_BAD_HANDLE:
        return spe_fail(ESRCH);
    case YOKE_ERROR_NO_MEMORY:
    case YOKE_ERROR_LIMIT:
        return spe_fail(ENOMEM);
    case YOKE_ERROR_FOREIGN:
        return spe_fail(EFAULT);
    case YOKE_ERROR_PEER_GONE:
    case YOKE_ERROR_CORRUPT:
        return spe_fail(EIO);
    case YOKE_ERROR_IMAGE:
    case YOKE_ERROR_VERSION:
        /* EINVAL alone would not tell anybody to compile the program again. */
        fprintf(stderr, "libspe2: %s\n", yoke_offload_problem());
        return spe_fail(EINVAL);
    default:
        return result < 0 ? spe_fail(EINVAL) : result;
    }
}

static struct spe_context *claim_place(void)
{
    for (int tried = 0; tried < MOST_CONTEXTS; tried++) {
        struct spe_context *spe = &contexts[next_place++ % MOST_CONTEXTS];
        if (atomic_compare_exchange_strong(&spe->users, &(unsigned){0}, 1))
            return spe;
    }
    return spe_fail_null(ENOMEM);
}

spe_context_ptr_t spe_context_create(unsigned int flags, spe_gang_context_ptr_t gang)
{
    if (flags & ~(unsigned)KNOWN_FLAGS)
        return spe_fail_null(EINVAL);
    if (flags & ISOLATION_FLAGS)
        return spe_fail_null(ENODEV);
    if (flags & SPE_AFFINITY_MEMORY)
        return spe_fail_null(ENOTSUP);
    struct spe_context *spe = claim_place();
    if (!spe)
        return NULL;
    unsigned native_flags = YOKE_CONTEXT_FILES | YOKE_CONTEXT_KEEP_VARIABLES |
                            (flags & SPE_CFG_SIGNOTIFY1_OR ? YOKE_CONTEXT_OR_SIGNAL_0 : 0) |
                            (flags & SPE_CFG_SIGNOTIFY2_OR ? YOKE_CONTEXT_OR_SIGNAL_1 : 0);
    yoke_context *native;
    if (yoke_spe_result(yoke_context_create(native_flags, (yoke_gang *)gang, &native)) < 0) {
        spe->users--;
        return NULL;
    }
    spe->flags = flags;
    spe->finished_tags = 0;
    spe->loaded = spe->crashed = false;
    spe->resume_entry = SPE_DEFAULT_ENTRY;
    spe->native = native;
    return spe;
}

spe_context_ptr_t spe_context_create_affinity(unsigned int flags, spe_context_ptr_t neighbor,
                                              spe_gang_context_ptr_t gang)
{
    (void)flags;
    return spe_fail_null(!gang || (neighbor && !yoke_spe_native(neighbor)) ? ESRCH : ENOTSUP);
}

int spe_context_destroy(spe_context_ptr_t spe)
{
    yoke_context *native = yoke_spe_native(spe);
    if (!native || !atomic_compare_exchange_strong(&spe->native, &native, NULL))
        return spe_fail(ESRCH);
    yoke_spe_forget(spe);
    yoke_spe_dismiss_waiters(spe, native);
    int result = yoke_context_destroy(native);
    spe->users--;
    return yoke_spe_result(result);
}

spe_gang_context_ptr_t spe_gang_context_create(unsigned int flags)
{
    yoke_gang *gang;
    if (flags)
        return spe_fail_null(EINVAL);
    return yoke_spe_result(yoke_gang_create(&gang)) < 0 ? NULL : (spe_gang_context_ptr_t)gang;
}

int spe_gang_context_destroy(spe_gang_context_ptr_t gang)
{
    return gang ? yoke_spe_result(yoke_gang_destroy((yoke_gang *)gang)) : spe_fail(ESRCH);
}

spe_program_handle_t *spe_image_open(const char *path)
{
    yoke_program *program;
    if (!path)
        return spe_fail_null(EFAULT);
    if (access(path, X_OK) != 0 || yoke_spe_result(yoke_program_open(path, &program)) < 0)
        return NULL;
    return (spe_program_handle_t *)program;
}

int spe_image_close(spe_program_handle_t *program)
{
    return program && yoke_program_close((yoke_program *)program) == 0 ? 0 : spe_fail(EINVAL);
}

int spe_program_load(spe_context_ptr_t spe, spe_program_handle_t *program)
{
    yoke_context *native = yoke_spe_native(spe);
    if (!native)
        return -1;
    if (!program)
        return spe_fail(EINVAL);
    if (yoke_spe_result(yoke_context_load(native, (yoke_program *)program)) < 0)
        return -1;
    spe->resume_entry = SPE_DEFAULT_ENTRY;
    spe->loaded = true;
    spe->crashed = false;
    return 0;
}

int spe_cpu_info_get(int what, int node)
{
    if (node != -1 && (node != 0 || what == SPE_COUNT_PHYSICAL_CPU_NODES))
        return spe_fail(EINVAL);
    switch (what) {
    case SPE_COUNT_PHYSICAL_CPU_NODES:
        return 1;
    case SPE_COUNT_PHYSICAL_SPES:
    case SPE_COUNT_USABLE_SPES:
        return SPES;
    case SPE_CPU_TYPE:
        return SPE_CPU_IS_CELLBE;
    default:
        return spe_fail(EINVAL);
    }
}
