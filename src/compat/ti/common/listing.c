#include "compat/ti/listing.h"

#include <stdio.h>
#include <string.h>

#define KEYS 2

bool yoke_ti_listing_plan(struct yoke_ti_listing *listing, const char *space, const char *name, void *address)
{
    *listing = (struct yoke_ti_listing){.space = space};
    if (!yoke_ti_ready() || !yoke_ti_name_fits(name) ||
        (address && !yoke_ti_address_name(address, listing->keys[1])))
        return false;
    if (name)
        memcpy(listing->keys[0], name, strlen(name));
    for (unsigned key = 0; key < KEYS; key++) {
        if (*listing->keys[key] && yoke_ti_find_on(yoke_ti.self, space, listing->keys[key], NULL, 0) >= 0)
            return false;
    }
    return true;
}

static void withdraw_first(const struct yoke_ti_listing *listing, unsigned keys)
{
    while (keys--) {
        if (*listing->keys[keys])
            yoke_ti_withdraw(listing->space, listing->keys[keys]);
    }
}

bool yoke_ti_list(const struct yoke_ti_listing *listing, const void *value, size_t size)
{
    for (unsigned key = 0; key < KEYS; key++) {
        if (*listing->keys[key] && yoke_ti_publish(listing->space, listing->keys[key], value, size) < 0) {
            withdraw_first(listing, key);
            return false;
        }
    }
    return true;
}

void yoke_ti_unlist(const struct yoke_ti_listing *listing)
{
    withdraw_first(listing, KEYS);
}

Int yoke_ti_look_up(const char *space, const UInt16 *processors, const char *name, void *address, void *value,
                    size_t size)
{
    char key[YOKE_TI_ADDRESS_NAME];
    if (!yoke_ti_ready())
        return TI_E_INVALIDSTATE;
    if (!name && !yoke_ti_address_name(address, key))
        return TI_E_INVALIDARG;
    Int found = yoke_ti_find(processors, space, name ? name : key, value, size);
    return found < 0 ? found : (size_t)found == size ? TI_S_SUCCESS : TI_E_FAIL;
}

int yoke_ti_create_part(const struct yoke_ti_listing *listing, unsigned part, yoke_ti_native_create *create,
                        const void *config, yoke_handle *handle)
{
    const char *key = listing->keys[!*listing->keys[0]];
    char name[YOKE_NAME_MAX + 1];
    snprintf(name, sizeof name, "%s:%u:%u:%s", listing->space, (unsigned)yoke_ti.self, part, key);
    int result = *key ? create(name, config, handle) : YOKE_ERROR_EXISTS;
    return result == YOKE_ERROR_EXISTS ? create(NULL, config, handle) : result;
}

UInt32 yoke_ti_whole_lines(UInt32 region, void *address, UInt32 bytes)
{
    uint32_t line = region <= UINT16_MAX ? yoke_ti_line((UInt16)region, address) : 0;
    return line ? (bytes + line - 1) / line * line : 0;
}
