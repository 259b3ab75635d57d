/* What remoteproc does before a message can pass: read the resource table, place the rings, fill it in. */
#include <stdlib.h>
#include <string.h>

#include <yoke/control.h>
#include <yoke/wait.h>

#include "port/linux/protocol.h"
#include "service/linux/rings.h"
#include "service/region.h"

#define FAIL(error, ...) (yoke_control_fail(error, __VA_ARGS__), error)

#define TABLE_BYTES_MAX 65536u
#define SETTLE_MILLISECONDS 20u /* for a core that was in the middle of a message to the last driver */

struct plan {
    int core;
    const char *name;
    uint64_t vdev_address;
    yoke_resource_vdev vdev;
    char *base;
    uint32_t size;
    uint32_t physical;
    uint32_t end; /* of what has been placed */
};

static int find_vdev(struct plan *plan, const char *table, uint32_t size)
{
    yoke_resource_header header;
    memcpy(&header, table, sizeof header);
    if (header.version != YOKE_RESOURCE_VERSION || header.entries > (size - sizeof header) / sizeof(uint32_t))
        return FAIL(YOKE_ERROR_IMAGE, "the resource table of %s has a bad header", plan->name);
    for (uint32_t entry = 0; entry < header.entries; entry++) {
        uint32_t offset = 0;
        memcpy(&offset, table + sizeof header + entry * sizeof offset, sizeof offset);
        if (offset > size || size - offset < sizeof plan->vdev)
            continue;
        memcpy(&plan->vdev, table + offset, sizeof plan->vdev);
        if (plan->vdev.type == YOKE_RESOURCE_VDEV && plan->vdev.device_id == YOKE_VDEV_RPMSG &&
            plan->vdev.ring_count == 2) {
            plan->vdev_address += offset;
            return YOKE_OK;
        }
    }
    return FAIL(YOKE_ERROR_IMAGE, "the resource table of %s has no RPMsg device with two rings", plan->name);
}

static int read_table(struct plan *plan)
{
    yoke_section_info section;
    int result = yoke_core_section(plan->core, ".resource_table", &section);
    if (result == YOKE_ERROR_NOT_FOUND)
        return FAIL(YOKE_ERROR_IMAGE, "the image of %s has no section .resource_table", plan->name);
    if (result != YOKE_OK)
        return result;
    if (section.size < sizeof(yoke_resource_header) || section.size > TABLE_BYTES_MAX)
        return FAIL(YOKE_ERROR_IMAGE, "the resource table of %s cannot have %llu bytes", plan->name,
                    (unsigned long long)section.size);
    char *table = malloc((size_t)section.size);
    if (!table)
        return FAIL(YOKE_ERROR_SYSTEM, "out of memory");
    plan->vdev_address = section.address;
    result = yoke_core_read(plan->core, section.address, table, (size_t)section.size);
    if (result == YOKE_OK)
        result = find_vdev(plan, table, (uint32_t)section.size);
    free(table);
    return result;
}

static int find_region(struct plan *plan)
{
    int id = yoke_service_region((uint32_t)plan->core);
    if (id < 0)
        return FAIL(YOKE_ERROR_UNSUPPORTED,
                    "no region holds the RPMsg rings of %s; add {size: 320K, rpmsg: %s} to the "
                    "system file's `regions`, seen by this core too",
                    plan->name, plan->name);
    plan->base = yoke_local.regions[id].base;
    plan->size = yoke_local.regions[id].size;
    plan->physical = SERVICE_PROCESS_PHYSICAL;
    if (!yoke_peek(&yoke_member((uint32_t)plan->core)->firmware))
        return YOKE_OK;
    yoke_memory_range ranges[YOKE_REGIONS_MAX];
    int count = yoke_core_memory(plan->core, ranges, YOKE_REGIONS_MAX);
    for (int i = 0; i < count && i < YOKE_REGIONS_MAX; i++) {
        if (ranges[i].region == id && !ranges[i].mappings)
            plan->physical = (uint32_t)ranges[i].address;
    }
    return count < 0 ? count : YOKE_OK;
}

static uint32_t ring_bytes(const yoke_resource_ring *record)
{
    return rpmsg_used_offset(record->address, record->slots, record->alignment) +
           rpmsg_used_size(record->slots);
}

static int place_ring(struct plan *plan, yoke_resource_ring *record)
{
    bool is_free = record->address == YOKE_RPMSG_ANY;
    if (!rpmsg_ring_is_sound(is_free ? 0 : record->address, record->slots, record->alignment))
        return FAIL(YOKE_ERROR_IMAGE,
                    "%s asks for a ring of %u slots aligned to %u; both must be powers of two", plan->name,
                    record->slots, record->alignment);
    uint32_t step = record->alignment > YOKE_WIRE_LINE ? record->alignment : YOKE_WIRE_LINE;
    if (is_free)
        record->address = (plan->physical + plan->end + step - 1) & ~(step - 1);
    uint64_t end = (uint64_t)(record->address - plan->physical) + ring_bytes(record);
    if (end > plan->size && !is_free)
        return FAIL(YOKE_ERROR_IMAGE,
                    "%s asks for a ring at 0x%08x, but its `rpmsg` region is 0x%08x to 0x%08x", plan->name,
                    record->address, plan->physical, plan->physical + plan->size - 1);
    if (end > plan->end)
        plan->end = end < UINT32_MAX / 2 ? (uint32_t)end : UINT32_MAX / 2;
    record->notify_id = yoke_local.member;
    return YOKE_OK;
}

static int place_all(struct plan *plan, struct rings *rings)
{
    yoke_resource_ring *records = plan->vdev.rings;
    /* A fixed ring goes first, so that a free one comes after it. */
    unsigned first = records[0].address == YOKE_RPMSG_ANY && records[1].address != YOKE_RPMSG_ANY;
    int result = place_ring(plan, &records[first]);
    if (result == YOKE_OK)
        result = place_ring(plan, &records[!first]);
    if (result != YOKE_OK)
        return result;
    if (records[0].address - records[1].address < ring_bytes(&records[1]) ||
        records[1].address - records[0].address < ring_bytes(&records[0]))
        return FAIL(YOKE_ERROR_IMAGE, "the two rings that %s asks for overlap", plan->name);

    uint32_t slots = records[0].slots < records[1].slots ? records[0].slots : records[1].slots;
    rings->buffers = rings->unused = slots < RINGS_BUFFERS_MAX ? slots : RINGS_BUFFERS_MAX;
    plan->end = (plan->end + RPMSG_LINUX_BUFFER - 1) / RPMSG_LINUX_BUFFER * RPMSG_LINUX_BUFFER;
    uint32_t needed = plan->end + 2 * rings->buffers * RPMSG_LINUX_BUFFER;
    if (needed > plan->size)
        return FAIL(YOKE_ERROR_NO_MEMORY,
                    "the rings and buffers of %s take %u bytes, but its `rpmsg` region has %u", plan->name,
                    needed, plan->size);
    return YOKE_OK;
}

static void lay_out(const struct plan *plan, struct rings *rings, unsigned direction)
{
    const yoke_resource_ring *record = &plan->vdev.rings[direction];
    char *start = plan->base + (record->address - plan->physical);
    uint32_t buffers = plan->end + direction * rings->buffers * RPMSG_LINUX_BUFFER;
    memset(start, 0, ring_bytes(record));
    struct driver_ring *ring = &rings->ends[direction];
    *ring = (struct driver_ring){
        .descriptors = (void *)start,
        .available = (void *)(start + rpmsg_available_offset(record->slots)),
        .used = (void *)(start + rpmsg_used_offset(record->address, record->slots, record->alignment)),
        .buffers = plan->base + buffers,
        .slots = record->slots,
    };
    ring->available->flags = RPMSG_NO_KICKS;
    for (uint32_t i = 0; i < rings->buffers; i++) {
        ring->descriptors[i] = (struct rpmsg_descriptor){
            .address_low = plan->physical + buffers + i * RPMSG_LINUX_BUFFER,
            .length = RPMSG_LINUX_BUFFER,
            .flags = (uint16_t)(direction == RPMSG_TO_HOST ? RPMSG_DESCRIPTOR_WRITABLE : 0),
        };
    }
}

static int set_status(const struct plan *plan, uint8_t status)
{
    int result =
        yoke_core_write(plan->core, plan->vdev_address + offsetof(yoke_resource_vdev, status), &status, 1);
    yoke_port_ring((uint32_t)plan->core, UINT32_MAX);
    return result;
}

int yoke_rings_set_up(struct rings *rings, uint32_t core, uint32_t boot)
{
    struct plan plan = {.core = (int)core, .name = yoke_core_name((int)core)};
    *rings = (struct rings){.core = core, .boot = boot};
    int result = read_table(&plan);
    if (result == YOKE_OK)
        result = find_region(&plan);
    if (result == YOKE_OK)
        result = place_all(&plan, rings);
    if (result == YOKE_OK && plan.vdev.status) {
        result = set_status(&plan, 0);
        yoke_sleep_until(yoke_after_ms(SETTLE_MILLISECONDS));
    }
    if (result != YOKE_OK)
        return result;
    lay_out(&plan, rings, RPMSG_TO_HOST);
    lay_out(&plan, rings, RPMSG_FROM_HOST);
    yoke_rings_fill(rings);
    plan.vdev.status = 0;
    plan.vdev.accepted_features = plan.vdev.offered_features & YOKE_VDEV_NAME_SERVICE;
    result = yoke_core_write(plan.core, plan.vdev_address, &plan.vdev, sizeof plan.vdev);
    return result < 0 ? result : set_status(&plan, YOKE_VDEV_DRIVER_OK);
}
