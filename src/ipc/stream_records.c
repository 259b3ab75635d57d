/* A stream's attribute area: a ring of records that only the writer changes. */
#include "ipc/stream_end.h"

static uint32_t step(const struct yoke_end *end, uint32_t index, uint32_t size)
{
    uint32_t period = 2 * end->shape.attribute_area;
    return index + size < period ? index + size : index + size - period;
}

uint32_t yoke_records_between(const struct yoke_end *end, uint32_t from, uint32_t to)
{
    uint32_t period = 2 * end->shape.attribute_area;
    if (from >= period || to >= period)
        return from | to ? UINT32_MAX : 0;
    return to >= from ? to - from : to + period - from;
}

uint32_t yoke_record_next(const struct yoke_end *end, uint32_t index,
                          const struct yoke_wire_stream_record *record)
{
    return step(end, index, YOKE_STREAM_ATTRIBUTE_BYTES + record->attribute.size);
}

/* Copies out of the area if `to` is given, and otherwise into it. */
static void transfer(const struct yoke_end *end, uint32_t index, uint8_t *to, const uint8_t *from,
                     uint32_t size)
{
    uint32_t area = end->shape.attribute_area;
    uint32_t offset = index < area ? index : index - area;
    for (uint32_t done = 0, piece; done < size; done += piece, offset = 0) {
        uint8_t *shared = end->attributes + offset;
        piece = yoke_least(size - done, area - offset);
        if (to) {
            yoke_region_refresh(end->shape.attributes, shared, piece);
            yoke_copy(to + done, shared, piece);
        } else {
            yoke_copy(shared, from + done, piece);
            yoke_region_write_back(end->shape.attributes, shared, piece);
        }
    }
}

int yoke_record_fetch(const struct yoke_end *end, uint32_t index, uint32_t limit,
                      struct yoke_wire_stream_record *record)
{
    uint32_t size = yoke_records_between(end, index, limit);
    if (size < sizeof *record || size > end->shape.attribute_area)
        return YOKE_ERROR_CORRUPT;
    transfer(end, index, (uint8_t *)record, NULL, sizeof *record);
    return record->attribute.size <= size - sizeof *record ? YOKE_OK : YOKE_ERROR_CORRUPT;
}

void yoke_record_fetch_payload(const struct yoke_end *end, uint32_t index, void *payload, uint32_t size)
{
    transfer(end, step(end, index, YOKE_STREAM_ATTRIBUTE_BYTES), payload, NULL, size);
}

void yoke_record_store(const struct yoke_end *end, uint32_t index,
                       const struct yoke_wire_stream_record *record, const void *payload)
{
    transfer(end, index, NULL, (const uint8_t *)record, sizeof *record);
    transfer(end, step(end, index, sizeof *record), NULL, payload, record->attribute.size);
}
