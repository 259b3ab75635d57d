/* The memory that cores share: the variables of shared sections, and the chip's own memories at their
 * addresses. */
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compat/keystone/chip.h"
#include "port/check.h"
#include "port/linux/protocol.h"

#define MEGABYTE (UINT64_C(1) << 20)
#define L2_SIZE (MEGABYTE / 2)
#define MSMC_SIZE (4 * MEGABYTE)
#define DDR_SIZE (512 * MEGABYTE)
#define VARIABLES_MAX (1024 * MEGABYTE) /* up to the end of what a 32-bit displacement reaches */

/* Places in the file, behind struct chip. Only pages that are touched take memory. */
#define L2_OFFSET MEGABYTE
#define MSMC_OFFSET (L2_OFFSET + CORES * L2_SIZE)
#define DDR_OFFSET (MSMC_OFFSET + MSMC_SIZE)
#define VARIABLES_OFFSET (DDR_OFFSET + DDR_SIZE)
#define TABLES_OFFSET (VARIABLES_OFFSET + VARIABLES_MAX)

_Static_assert(sizeof(struct chip) <= L2_OFFSET, "the registers come first");

/* From keystone.ld. */
extern char yoke_keystone_shared[], yoke_keystone_shared_zeros[], yoke_keystone_shared_end[];
extern const struct yoke_keystone_variable yoke_keystone_variables[], yoke_keystone_variables_end[];

static const struct bank {
    const char *name;
    uintptr_t address;
    size_t size;
    uint64_t offset;
    uint32_t line;
} banks[] = {
    {"MSMCSRAM", 0x0C000000, MSMC_SIZE, MSMC_OFFSET, 64},
    {"DDR3", 0x80000000, DDR_SIZE, DDR_OFFSET, 128},
};

#define BANKS (sizeof banks / sizeof *banks)
#define L2_LOCAL 0x00800000U
#define L2_GLOBAL(core) (0x10800000U + 0x01000000U * (core))

static bool bank_is_ours[BANKS], l2_is_ours[CORES], local_l2_is_ours;

/* Addresses that `yoke cc --core` has given to a slice or a region stay theirs. */
static bool reserve(uintptr_t address, size_t size)
{
    return mmap((void *)address, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0) !=
           MAP_FAILED;
}

static bool is_checked(void)
{
    bool checked = false;
    YOKE_CHECK(checked = yoke_check_is_on());
    return checked;
}

int yoke_keystone_open_file(void)
{
    int file = -1;
    struct yoke_packet request = {.header = {.kind = YOKE_REQUEST_DEVICES, .value = TABLES_OFFSET}};
    if (is_checked())
        request.header.value += TABLES_OFFSET * YOKE_CHECK_TABLES_SCALE;
    struct yoke_packet reply = {.descriptors = &file, .descriptor_count = 1};
    struct yoke_cause cause;
    int socket = yoke_link_connect(&cause);
    if (socket < 0 || yoke_protocol_ask(socket, &request, &reply, -1, &cause) < 0)
        yoke_keystone_give_up("get the chip's state", cause.text);
    close(socket);
    return file;
}

/* A `line` of 0 is for memory that the checker does not see. */
static void map_bank(int file, struct bank bank)
{
    if (mmap((void *)bank.address, bank.size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
             (off_t)bank.offset) == MAP_FAILED)
        yoke_keystone_give_up("map the chip's memory", strerror(errno));
    if (bank.line && is_checked()) {
        YOKE_CHECK(yoke_check_map_device(bank.name, (void *)bank.address, bank.size, bank.line, file,
                                         bank.offset, TABLES_OFFSET + bank.offset * YOKE_CHECK_TABLES_SCALE));
    }
}

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

/* A sum, because the order of the records is the order of the link. */
static uint64_t fingerprint_variables(size_t size)
{
    uint64_t sum = size;
    for (const struct yoke_keystone_variable *variable = yoke_keystone_variables;
         variable < yoke_keystone_variables_end; variable++) {
        uint64_t hash = mix(mix(0, (uintptr_t)variable->address), variable->size);
        for (const char *letter = variable->name; *letter; letter++)
            hash = mix(hash, (unsigned char)*letter);
        sum += hash;
    }
    return sum | 1;
}

static void initialize_variables(int file)
{
    for (uint32_t core = 0; core < MASTERS; core++) {
        if (yoke_keystone_is_alive((struct holder){yoke_keystone.chip->cores[core].sharing_boot, core}))
            yoke_keystone_give_up(
                "share variables with the other cores",
                "their image has other shared variables; define the same ones in each, in the same sections");
    }
    yoke_keystone.chip->variables_fingerprint = 0;
    ssize_t size = yoke_keystone_shared_zeros - yoke_keystone_shared;
    if (fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, VARIABLES_OFFSET, VARIABLES_MAX) != 0 ||
        pwrite(file, yoke_keystone_shared, (size_t)size, VARIABLES_OFFSET) != size)
        yoke_keystone_give_up("initialize the shared variables", strerror(errno));
}

/* The first core gives them their initial values. One that starts later, or again, finds them as they are. */
static void map_variables(int file)
{
    size_t size = (size_t)(yoke_keystone_shared_end - yoke_keystone_shared);
    if (size == 0)
        return;
    struct chip *chip = yoke_keystone.chip;
    uint64_t fingerprint = fingerprint_variables(size);
    if (chip->variables_fingerprint != fingerprint)
        initialize_variables(file);
    chip->variables_fingerprint = fingerprint;
    chip->cores[yoke_keystone.number].sharing_boot = yoke_keystone.boot;
    map_bank(file,
             (struct bank){"shared sections", (uintptr_t)yoke_keystone_shared, size, VARIABLES_OFFSET, 64});
}

/* Before any constructor, because the heap or a region could take these addresses. */
static void reserve_memories(void)
{
    for (size_t index = 0; index < BANKS; index++)
        bank_is_ours[index] = reserve(banks[index].address, banks[index].size);
    for (uint32_t core = 0; core < CORES; core++)
        l2_is_ours[core] = reserve(L2_GLOBAL(core), L2_SIZE);
    local_l2_is_ours = reserve(L2_LOCAL, L2_SIZE);
}

__attribute__((used, section(".preinit_array"))) static void (*first_of_all)(void) = reserve_memories;

static void map_l2(int file, uintptr_t address, uint32_t core)
{
    map_bank(file, (struct bank){"L2SRAM", address, L2_SIZE, L2_OFFSET + core * L2_SIZE, 0});
}

void yoke_keystone_map_memories(int file)
{
    map_variables(file);
    for (size_t index = 0; index < BANKS; index++) {
        if (bank_is_ours[index])
            map_bank(file, banks[index]);
    }
    for (uint32_t core = 0; core < CORES; core++) {
        if (l2_is_ours[core])
            map_l2(file, L2_GLOBAL(core), core);
    }
    if (local_l2_is_ours && yoke_keystone.number != HOST)
        map_l2(file, L2_LOCAL, yoke_keystone.number);
}

bool yoke_keystone_has_entry_address(uint32_t core)
{
    return core != HOST && l2_is_ours[core] && ((const volatile uint32_t *)(L2_GLOBAL(core) + L2_SIZE))[-1];
}
