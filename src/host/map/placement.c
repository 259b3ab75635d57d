#include "host/map/placement.h"

#include "port/m33/machine.h"
#include "port/rv32/machine.h"

#define LOWEST_ADDRESS 0x10000u /* that Linux lets a process map */
#define USUAL_PROGRAM_START 0x400000u
#define MIDDLE_PROGRAM_START 0x70000000u
#define PROGRAM_ROOM (128u << 20)
#define PROGRAM_ALIGNMENT 0x200000u
#define SMALL_ADDRESS_END 0x80000000u

static uint64_t round_up(uint64_t value, uint64_t unit)
{
    return (value + unit - 1) / unit * unit;
}

static uint64_t end_of(const struct system_memory *memory, int core)
{
    return (uint64_t)memory->addresses[core] + memory->size;
}

/* The lowest address from `start` on with `size` bytes that belong to no memory. */
static uint64_t find_gap(const struct memory_map *map, int core, uint64_t start, uint64_t size)
{
    for (int index = 0; index < map->count; index++) {
        const struct system_memory *memory = &map->memories[index];
        if (memory_is_seen(memory, core) && start < end_of(memory, core) &&
            memory->addresses[core] < start + size) {
            start = round_up(end_of(memory, core), PROGRAM_ALIGNMENT);
            index = -1;
        }
    }
    return start;
}

static void plan_native(const struct memory_map *map, int core, struct placement *placement)
{
    placement->program_start = find_gap(map, core, USUAL_PROGRAM_START, PROGRAM_ROOM);
    /* Code reaches 2 GiB in either direction, so high slices need a program in the middle. */
    uint64_t middle = find_gap(map, core, MIDDLE_PROGRAM_START, PROGRAM_ROOM);
    for (int index = 0; index < placement->count && middle + PROGRAM_ROOM <= SMALL_ADDRESS_END; index++) {
        if (placement->slices[index].start + placement->slices[index].size > SMALL_ADDRESS_END)
            placement->program_start = middle;
    }
    placement->program_limit = SMALL_ADDRESS_END;
    for (const struct system_memory *memory = map->memories; memory < map->memories + map->count; memory++) {
        uint64_t start = memory->addresses[core];
        if (!memory_is_seen(memory, core) || start < placement->program_start)
            continue;
        if (start < placement->program_limit)
            placement->program_limit = start;
        if ((start < SMALL_ADDRESS_END || memory_slice_of(memory, core)) &&
            end_of(memory, core) > placement->heap_floor)
            placement->heap_floor = end_of(memory, core);
    }
    for (struct placed_slice *placed = placement->slices; placed < placement->slices + placement->count;
         placed++) {
        if (placed->start >= LOWEST_ADDRESS)
            continue;
        uint64_t end = placed->start + placed->size;
        uint64_t moved = find_gap(map, core, placement->program_start + PROGRAM_ROOM, end);
        placed->start += moved;
        if (moved < placement->program_limit)
            placement->program_limit = moved;
        if (moved + end > placement->heap_floor)
            placement->heap_floor = moved + end;
    }
    placement->heap_floor = round_up(placement->heap_floor, PROGRAM_ALIGNMENT);
}

/* The part of a machine's private memory that slices may take, from the top down. */
struct pool {
    uint64_t bottom, top;
    int count;
    struct placed_slice *waiting[YOKE_MEMORIES_MAX];
};

/* Smallest first, so that only the largest are cut when the pool is too small. */
static void carve(struct pool *pool)
{
    pool->top -= pool->count ? pool->top % MEMORY_PAGE : 0;
    while (pool->count > 0) {
        int smallest = 0;
        for (int index = 1; index < pool->count; index++) {
            if (pool->waiting[index]->size < pool->waiting[smallest]->size)
                smallest = index;
        }
        struct placed_slice *placed = pool->waiting[smallest];
        uint64_t share = (pool->top - pool->bottom) / (uint64_t)pool->count / MEMORY_PAGE * MEMORY_PAGE;
        uint64_t phase =
            placed->start % MEMORY_PAGE; /* kept, so that alignment costs what it does on the chip */
        if (phase + placed->size > share)
            placed->size = share > phase ? (uint32_t)(share - phase) : 0;
        pool->top -= placed->size ? round_up(phase + placed->size, MEMORY_PAGE) : 0;
        placed->start = pool->top + phase;
        pool->waiting[smallest] = pool->waiting[--pool->count];
    }
}

static void plan_firmware(enum target target, struct placement *placement)
{
    bool is_m33 = target == TARGET_M33;
    struct pool code = {.bottom = is_m33 ? M33_CODE + M33_CODE_BYTES / 2 : RV32_CODE + RV32_CODE_BYTES / 2,
                        .top = is_m33 ? M33_CODE + M33_CODE_BYTES : RV32_CODE + RV32_CODE_BYTES};
    struct pool ram = {.bottom = is_m33 ? M33_RAM + (1u << 20) : RV32_RAM + (16u << 20),
                       .top = is_m33 ? M33_RAM + M33_RAM_BYTES : RV32_RAM + RV32_RAM_BYTES};
    const uint64_t code_end = code.top, ram_end = ram.top;
    for (struct placed_slice *placed = placement->slices; placed < placement->slices + placement->count;
         placed++) {
        bool is_constant = placed->holds == HOLDS_CODE;
        struct pool *pool = is_constant ? &code : &ram;
        if (placed->start >= pool->bottom &&
            placed->start + placed->size <= (is_constant ? code_end : ram_end)) {
            /* The machine has room at the board's own address. */
            if (placed->start < pool->top)
                pool->top = placed->start - placed->start % MEMORY_PAGE;
        } else {
            pool = is_m33 ? pool : &ram; /* rv32 has far more of it */
            pool->waiting[pool->count++] = placed;
        }
    }
    carve(&code);
    carve(&ram);
    placement->code_limit = code.top;
    placement->ram_limit = ram.top;
}

void placement_plan(const struct system *system, int core, struct placement *placement)
{
    const struct memory_map *map = system->map;
    *placement = (struct placement){0};
    for (const struct system_memory *memory = map->memories; memory < map->memories + map->count; memory++) {
        const struct memory_slice *slice = memory_slice_of(memory, core);
        if (slice)
            placement->slices[placement->count++] =
                (struct placed_slice){memory, slice, memory_slice_holds(memory, slice, map->cores[core].abi),
                                      (uint64_t)memory->addresses[core] + slice->offset, slice->usable};
    }
    if (system->cores[core].target == TARGET_NATIVE)
        plan_native(map, core, placement);
    else
        plan_firmware(system->cores[core].target, placement);
}

const struct placed_slice *placement_find(const struct placement *placement,
                                          const struct system_memory *memory)
{
    for (int index = 0; index < placement->count; index++) {
        if (placement->slices[index].memory == memory)
            return &placement->slices[index];
    }
    return NULL;
}

uint32_t placement_of_region(const struct system *system, int core, int region)
{
    const struct system_region *wanted = &system->regions[region];
    if (system->cores[core].target != TARGET_NATIVE || !wanted->memory || !(wanted->cores >> core & 1) ||
        !memory_is_seen(wanted->memory, core))
        return 0;
    uint32_t address = wanted->memory->addresses[core] + wanted->offset;
    return address >= LOWEST_ADDRESS && address % MEMORY_PAGE == 0 ? address : 0;
}
