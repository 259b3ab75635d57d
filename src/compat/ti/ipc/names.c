/* Per-processor name spaces in the native name table. A value is cut into pieces, each under the key
 * "SPACE:PROCESSOR:PIECE:NAME" and each starting with the whole value's size. */
#include <stdio.h>
#include <string.h>

#include "compat/ti/state.h"

#include <ti/ipc/MultiProc.h>

#define INSTANCE_NAME_MAX (YOKE_TI_BIOS ? 31 : 32)

struct piece {
    uint32_t total;
    char bytes[YOKE_VALUE_MAX - sizeof(uint32_t)];
};
#define PIECE_BYTES sizeof((struct piece *)0)->bytes

struct key {
    char text[YOKE_NAME_MAX + 1];
};

static bool make_key(struct key *key, const char *space, UInt16 processor, size_t offset, const char *name)
{
    int length = snprintf(key->text, sizeof key->text, "%s:%u:%u:%s", space, (unsigned)processor,
                          (unsigned)(offset / PIECE_BYTES), name);
    return length <= YOKE_NAME_MAX;
}

static size_t bytes_at(size_t offset, size_t total)
{
    return total - offset < PIECE_BYTES ? total - offset : PIECE_BYTES;
}

bool yoke_ti_name_fits(const char *name)
{
    return !name || strlen(name) <= INSTANCE_NAME_MAX;
}

/* Removes pieces from `offset` on, and tells how the first of them went. */
static int remove_pieces(const char *space, const char *name, size_t offset)
{
    struct key key;
    int first =
        make_key(&key, space, yoke_ti.self, offset, name) ? yoke_name_remove(key.text) : YOKE_ERROR_NOT_FOUND;
    for (int result = first;
         result == YOKE_OK && make_key(&key, space, yoke_ti.self, offset += PIECE_BYTES, name);)
        result = yoke_name_remove(key.text);
    return first;
}

Int yoke_ti_publish(const char *space, const char *name, const void *value, size_t size)
{
    if (!yoke_ti_ready())
        return TI_E_INVALIDSTATE;
    if (size > INT32_MAX)
        return TI_E_INVALIDARG;
    struct piece piece = {.total = (uint32_t)size};
    struct key key;
    size_t offset = 0;
    do {
        size_t bytes = bytes_at(offset, size);
        if (bytes)
            memcpy(piece.bytes, (const char *)value + offset, bytes);
        int result = make_key(&key, space, yoke_ti.self, offset, name)
                         ? yoke_name_add(key.text, &piece, sizeof piece.total + bytes)
                         : YOKE_ERROR_TOO_BIG;
        if (result < 0) {
            if (offset)
                remove_pieces(space, name, 0);
            return yoke_ti_status(result);
        }
    } while ((offset += PIECE_BYTES) < size);
    return TI_S_SUCCESS;
}

Int yoke_ti_withdraw(const char *space, const char *name)
{
    return yoke_ti_status(remove_pieces(space, name, 0));
}

Int yoke_ti_find_on(UInt16 processor, const char *space, const char *name, void *value, size_t capacity)
{
    if (!yoke_ti_ready())
        return TI_E_INVALIDSTATE;
    struct piece piece;
    struct key key;
    size_t offset = 0, total = 0;
    do {
        if (!make_key(&key, space, processor, offset, name))
            return TI_E_NOTFOUND;
        int result = yoke_name_find(key.text, &piece, sizeof piece, YOKE_NO_WAIT);
        if (result < 0)
            return yoke_ti_status(result);
        if (result < (int)sizeof piece.total || piece.total > INT32_MAX || (offset && piece.total != total))
            return TI_E_NOTFOUND; /* it is being replaced */
        total = piece.total;
        if (total > capacity || !total)
            break;
        memcpy((char *)value + offset, piece.bytes, bytes_at(offset, total));
    } while ((offset += PIECE_BYTES) < total);
    return (Int)total;
}

Int yoke_ti_find(const UInt16 *processors, const char *space, const char *name, void *value, size_t capacity)
{
    if (!yoke_ti_ready())
        return TI_E_INVALIDSTATE;
    Int status = TI_E_NOTFOUND;
    if (processors) {
        for (; status == TI_E_NOTFOUND && *processors != MultiProc_INVALIDID; processors++)
            status = *processors < yoke_ti.processors
                         ? yoke_ti_find_on(*processors, space, name, value, capacity)
                         : TI_E_INVALIDARG;
    } else {
        status = yoke_ti_find_on(yoke_ti.self, space, name, value, capacity);
        for (UInt16 id = 0; status == TI_E_NOTFOUND && id < yoke_ti.processors; id++) {
            if (id != yoke_ti.self)
                status = yoke_ti_find_on(id, space, name, value, capacity);
        }
    }
    if (status == TI_E_NOTFOUND)
        yoke_ti_rest();
    return status;
}

bool yoke_ti_address_name(const void *address, char name[YOKE_TI_ADDRESS_NAME])
{
    yoke_pointer pointer = yoke_pointer_from(address);
    snprintf(name, YOKE_TI_ADDRESS_NAME, "the object at shared address %08x", (unsigned)pointer);
    return pointer != YOKE_NULL_POINTER;
}
