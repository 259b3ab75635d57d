/* A Linux member's life: mapping the system's memory, the library's two threads, and fork. */
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <yoke/error.h>

#include "port/linux/memories.h"
#include "port/linux/threads.h"

#define PULSES_PER_WATCHDOG 8u

int yoke_port_failed;
void (*yoke_port_nudge_handler)(void);

static struct member_process {
    struct yoke_link link;
    bool adopted;
    struct yoke_wire_member *self;
    struct {
        void *address;
        size_t size;
    } mappings[1 + YOKE_REGIONS_MAX];
    size_t mapping_count;
    char *device;
    size_t device_size;
    uintptr_t low_used; /* bytes below YOKE_LOW_TOP that regions took or had to skip */
    int stop_watching;  /* an eventfd, if `watching` */
    int descriptors;    /* an epoll set, likewise */
    bool watching;
    pthread_t watcher;
    void (*handler)(yoke_time);
    pthread_t server;
} process;

static pthread_mutex_t setup_mutex = PTHREAD_MUTEX_INITIALIZER;
static void (*forget_in_child)(void);
static _Thread_local bool on_handler_thread;

__attribute__((constructor)) static void begin_program(void)
{
    yoke_port_catch_crashes();
}

void yoke_port_begin_setup(void)
{
    yoke_port_mutexes++;
    pthread_mutex_lock(&setup_mutex);
}

void yoke_port_end_setup(void)
{
    pthread_mutex_unlock(&setup_mutex);
    yoke_port_mutexes--;
}

void yoke_link_adopt(const struct yoke_link *link)
{
    process.link = *link;
    process.adopted = true;
}

int yoke_port_refused(const char *what)
{
    fprintf(stderr, "yoke: cannot %s: %s\n", what, strerror(errno));
    return YOKE_ERROR_SYSTEM;
}

static void *map(int file, uintptr_t address, uint32_t offset, size_t size, int placing)
{
    int flags = MAP_SHARED | placing;
    void *mapped = mmap((void *)address, size, PROT_READ | PROT_WRITE, flags, file, offset);
    if (mapped == MAP_FAILED)
        return NULL;
    process.mappings[process.mapping_count].address = mapped;
    process.mappings[process.mapping_count++].size = size;
    YOKE_CHECK(yoke_check_map(mapped, size, file, offset, process.link.member));
    return mapped;
}

static void *map_low(int file, uint32_t offset, uint32_t size)
{
    uintptr_t span = yoke_low_span(size);
    for (; process.low_used + span <= YOKE_LOW_TOP - YOKE_LOW_BOTTOM; process.low_used += YOKE_LOW_STEP) {
        void *mapped = map(file, YOKE_LOW_TOP - process.low_used - span, offset, size, MAP_FIXED_NOREPLACE);
        if (mapped) {
            process.low_used += span + YOKE_LOW_STEP;
            return mapped;
        }
        if (errno != EEXIST)
            break;
    }
    yoke_port_refused("map a region below 2 GiB");
    return NULL;
}

void *yoke_port_map(uint32_t offset, uint32_t size)
{
    if (process.device)
        return (uint64_t)offset + size <= process.device_size ? process.device + offset : NULL;
    uintptr_t reserved = yoke_port_reserved_address(process.link.memory, offset, size);
    if (!reserved)
        return map_low(process.link.memory, offset, size);
    void *mapped = map(process.link.memory, reserved, offset, size, MAP_FIXED);
    if (!mapped)
        yoke_port_refused("map a region into its memory");
    return mapped;
}

char *yoke_port_device(void)
{
    return process.device;
}

bool yoke_port_is_in_device(const void *address)
{
    return process.device && (uintptr_t)address - (uintptr_t)process.device < process.device_size;
}

/* Device memory may refuse an atomic access. A count that two threads raise at once then comes out low. */
void yoke_port_count(volatile uint32_t *word)
{
    if (process.device)
        *word += 1;
    else
        __atomic_fetch_add(word, 1, __ATOMIC_RELAXED);
}

static void nudge_handler(void)
{
    if (yoke_port_nudge_handler)
        yoke_port_nudge_handler();
}

static void fail_waits(int error)
{
    __atomic_store_n(&yoke_port_failed, error, __ATOMIC_SEQ_CST);
    yoke_port_ring(process.link.member, UINT32_MAX);
    nudge_handler();
}

static void *watch_supervisor(void *unused)
{
    struct pollfd ends[] = {{.fd = process.link.socket, .events = POLLRDHUP},
                            {.fd = process.stop_watching, .events = POLLIN},
                            {.fd = process.descriptors, .events = POLLIN}};
    int interval = (int)(process.self->watchdog / PULSES_PER_WATCHDOG);
    for (;;) {
        int ready = poll(ends, 3, interval ? interval : -1);
        if (ready < 0 ? errno != EINTR : ends[0].revents || ends[1].revents)
            break;
        struct epoll_event event;
        if (ready > 0 && epoll_wait(process.descriptors, &event, 1, 0) > 0)
            yoke_port_ring(process.link.member, UINT32_MAX);
        /* With tasks, callbacks run on the program's own thread. */
        bool has_callbacks = __atomic_load_n(&process.handler, __ATOMIC_RELAXED) && !yoke_port_nudge_handler;
        if (yoke_port_take_pulse(has_callbacks))
            process.self->alive = 1;
    }
    if (ends[0].revents)
        fail_waits(YOKE_ERROR_SUPERVISOR);
    return unused;
}

int yoke_port_ring_when(int descriptor, uint32_t events)
{
    struct epoll_event event = {.events = events | EPOLLONESHOT};
    return epoll_ctl(process.descriptors, EPOLL_CTL_MOD, descriptor, &event) == 0
               ? 0
               : epoll_ctl(process.descriptors, EPOLL_CTL_ADD, descriptor, &event);
}

static void close_watched(void)
{
    close(process.stop_watching);
    close(process.descriptors);
}

static int start_watching(void)
{
    process.stop_watching = eventfd(0, EFD_CLOEXEC);
    if (process.stop_watching < 0)
        return yoke_port_refused("make an eventfd");
    process.descriptors = epoll_create1(EPOLL_CLOEXEC);
    int result = process.descriptors < 0
                     ? yoke_port_refused("make an epoll set")
                     : yoke_port_start_thread(&process.watcher, "yoke-watch", watch_supervisor);
    process.watching = result == 0;
    if (!process.watching)
        close_watched();
    return result;
}

static int map_area(struct yoke_port_boot *boot)
{
    struct yoke_wire_layout layout;
    if (pread(process.link.memory, &layout, sizeof layout, 0) != (ssize_t)sizeof layout)
        return yoke_port_refused("read the system's memory");
    /* The doorbells are in use before the layout is checked against its checksum. */
    struct stat file;
    if (fstat(process.link.memory, &file) != 0 || layout.size > file.st_size ||
        layout.member_table % YOKE_WIRE_LINE ||
        layout.member_table + (uint64_t)process.link.members * sizeof(struct yoke_wire_member) > layout.size)
        return YOKE_ERROR_CORRUPT;
    char *area = map(process.link.memory, 0, 0, layout.size, 0);
    if (!area)
        return yoke_port_refused("map the system's memory");
    struct yoke_wire_member *bells = (struct yoke_wire_member *)YOKE_UNCACHED(area + layout.member_table);
    struct yoke_wire_member *members = bells;
    if (process.link.has_device) {
        /* UIO maps only from its start, so the regions come with the area. */
        process.device_size = (size_t)file.st_size;
        area = process.device = map_low(process.link.device, 0, (uint32_t)file.st_size);
        if (!area)
            return YOKE_ERROR_SYSTEM;
        members = (struct yoke_wire_member *)(area + layout.member_table);
    }
    process.self = &members[process.link.member];
    yoke_port_set_doorbells(&process.link, members, bells);
    *boot = (struct yoke_port_boot){.area = area, .member = process.link.member};
    return 0;
}

int yoke_port_attach(struct yoke_port_boot *boot)
{
    if (!yoke_port_register_fences())
        return yoke_port_refused(
            "use membarrier(2), which needs Linux 4.16 and a seccomp filter that allows it");
    int result = process.adopted ? 0 : yoke_link_open(&process.link);
    if (result < 0)
        return result;
    result = map_area(boot);
    if (result == 0 && !process.adopted)
        result = start_watching();
    if (result < 0)
        yoke_port_detach();
    return result;
}

static void let_go(bool leave)
{
    yoke_port_set_doorbells(NULL, NULL, NULL);
    if (process.watching)
        close_watched();
    YOKE_CHECK(yoke_check_unmap_all());
    for (size_t i = 0; i < process.mapping_count; i++)
        yoke_port_unmap(process.mappings[i].address, process.mappings[i].size);
    if (!process.adopted)
        yoke_link_close(&process.link, leave);
    process = (struct member_process){0};
    yoke_port_failed = 0;
}

void yoke_port_detach(void)
{
    if (process.watching) {
        eventfd_write(process.stop_watching, 1);
        pthread_join(process.watcher, NULL);
    }
    if (process.handler) {
        fail_waits(YOKE_ERROR_NOT_ATTACHED);
        pthread_join(process.server, NULL);
    }
    let_go(true);
}

static void *serve(void *unused)
{
    on_handler_thread = true;
    process.handler(YOKE_FOREVER);
    return unused;
}

int yoke_port_serve(void (*handler)(yoke_time deadline))
{
    nudge_handler();
    if (process.handler)
        return 0;
    process.handler = handler;
    int result = yoke_port_start_thread(&process.server, "yoke-events", serve);
    if (result < 0)
        process.handler = NULL;
    return result;
}

bool yoke_port_on_handler_thread(void)
{
    return on_handler_thread;
}

static void become_child(void)
{
    setup_mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    on_handler_thread = false;
    yoke_port_forget_sleepers();
    if (process.mapping_count) {
        forget_in_child();
        let_go(false);
    }
}

uint32_t yoke_port_thread_number(void)
{
    return (uint32_t)gettid();
}

static pthread_key_t thread_end_key;
static void (*at_thread_end[2])(void);

static void end_thread(void *unused)
{
    (void)unused;
    for (size_t index = 0; index < sizeof at_thread_end / sizeof *at_thread_end; index++) {
        void (*routine)(void) = __atomic_load_n(&at_thread_end[index], __ATOMIC_RELAXED);
        if (routine)
            routine();
    }
}

static void make_thread_end_key(void)
{
    pthread_key_create(&thread_end_key, end_thread);
}

void yoke_port_at_thread_end(void (*routine)(void))
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_thread_end_key);
    void (*first)(void) = __sync_val_compare_and_swap(&at_thread_end[0], NULL, routine);
    if (first && first != routine)
        __atomic_store_n(&at_thread_end[1], routine, __ATOMIC_RELAXED);
    pthread_setspecific(thread_end_key, &thread_end_key); /* any value but NULL */
}

void yoke_port_after_fork(void (*forget)(void))
{
    if (!forget_in_child)
        pthread_atfork(NULL, NULL, become_child);
    forget_in_child = forget;
}

void yoke_port_forget(void *table, size_t size)
{
    size_t page = (size_t)getpagesize();
    size_t head = -(uintptr_t)table % page;
    size_t whole = size > head ? (size - head) / page * page : 0;
    /* madvise() refuses pages that the program has locked into memory. */
    if (!whole || madvise((char *)table + head, whole, MADV_DONTNEED) != 0) {
        memset(table, 0, size);
        return;
    }
    memset(table, 0, head);
    memset((char *)table + head + whole, 0, size - head - whole);
}
