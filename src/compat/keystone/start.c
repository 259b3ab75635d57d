/* Makes this process one of the chip's cores, before main() and the program's constructors. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <yoke/error.h>
#include <yoke/recovery.h>
#include <yoke/wait.h>

#include "compat/keystone/controller.h"
#include "port/check.h"

#define VERSION (1U << 24 | (uint32_t)sizeof(struct chip))

struct this_core yoke_keystone;
volatile unsigned int yoke_keystone_dnum;

static int ids[MASTERS]; /* in the system; negative or too large if it lacks the core */

static yoke_life life_of(uint32_t core)
{
    yoke_life life = {0};
    (void)yoke_core_life(ids[core], &life); /* a core that the system lacks is never up */
    return life;
}

uint32_t yoke_keystone_boot_of(uint32_t core)
{
    uint32_t boot = life_of(core).boot;
    return boot ? boot : 1;
}

bool yoke_keystone_is_alive(struct holder holder)
{
    yoke_life life = life_of(holder.core % MASTERS);
    return life.up && life.boot == holder.boot;
}

void yoke_keystone_pulse(uint32_t core, uint32_t pulses)
{
    YOKE_CHECK(yoke_check_hands_over());
    yoke_line_raise(&yoke_keystone.chip->cores[core].line, yoke_keystone_boot_of(core), pulses);
}

void yoke_keystone_announce_ready(void)
{
    yoke_keystone.chip->cores[yoke_keystone.number].was_ready = true;
}

bool yoke_keystone_is_starting(uint32_t core)
{
    yoke_life life;
    if (core == yoke_keystone.number || yoke_keystone.chip->cores[core].was_ready ||
        yoke_core_life(ids[core], &life) < 0)
        return false;
    return (life.up || !life.boot) && yoke_now() - yoke_keystone.started < PATIENCE_NANOSECONDS;
}

bool yoke_keystone_linger(yoke_time start)
{
    if (yoke_now() - start >= PATIENCE_NANOSECONDS)
        return false;
    int saved_errno = errno;
    nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    errno = saved_errno;
    return true;
}

static uint32_t find_number(void)
{
    int first = yoke_core_id("CORE0") < 0 ? 0 : yoke_core_id("CORE0"), host = yoke_core_id("HOST");
    for (int core = 0; core < CORES; core++)
        ids[core] = first + core;
    ids[HOST] = host >= first && host < first + CORES ? -1 : host;
    for (uint32_t core = 0; core < MASTERS; core++) {
        if (ids[core] == yoke_core_self())
            return core;
    }
    yoke_keystone_give_up("be a core of the C6678",
                          "those are HOST, and the eight from CORE0 on or else the system's first eight");
}

/* Closing the file, or dying, gives the lock up. */
static void lock_file(int file)
{
    while (fcntl(file, F_SETLKW, &(struct flock){.l_type = F_WRLCK}) != 0) {
        if (errno != EINTR)
            yoke_keystone_give_up("lock the chip's state", strerror(errno));
    }
}

static void map_chip(int file)
{
    struct chip *chip = mmap(NULL, sizeof *chip, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (chip == MAP_FAILED)
        yoke_keystone_give_up("map the chip's state", strerror(errno));
    yoke_keystone.chip = chip;
    if (!chip->version) {
        yoke_keystone_create_semaphores();
        chip->version = VERSION;
    }
    if (chip->version != VERSION)
        yoke_keystone_give_up("join the other cores", "they were built with another release of Yoke");
}

/* The windows open at 101, and the cache checker starts at 102. */
__attribute__((constructor(103))) void yoke_keystone_start(void);

void yoke_keystone_start(void)
{
    /* These programs end in an idle loop, so a full buffer would never come out. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (yoke_attach() != YOKE_OK)
        yoke_keystone_give_up("start a KeyStone program", "it needs a system; use `yoke run` or `yoke exec`");
    yoke_keystone_dnum = yoke_keystone.number = find_number();
    yoke_keystone.boot = yoke_keystone_boot_of(yoke_keystone.number);

    int file = yoke_keystone_open_file();
    lock_file(file);
    map_chip(file);
    yoke_keystone_map_memories(file);
    close(file);

    yoke_keystone.started = yoke_now();
    yoke_keystone_start_semaphores();
    yoke_keystone_start_controller();
}
