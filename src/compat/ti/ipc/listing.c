#include "compat/ti/listing.h"

#include <stdio.h>
#include <string.h>

static bool is_taken(const char *space, const char *key)
{
    return *key && yoke_ti_find_on(yoke_ti.self, space, key, NULL, 0) >= 0;
}

bool yoke_ti_listing_plan(struct yoke_ti_listing *listing, const char *space, const char *name, void *address)
{
    *listing = (struct yoke_ti_listing){.space = space};
    if (!yoke_ti_ready() || !yoke_ti_name_fits(name) ||
        (address && !yoke_ti_address_name(address, listing->address)))
        return false;
    if (name)
        memcpy(listing->name, name, strlen(name));
    /* Publishing would find a duplicate too, but only after its memory had been written to. */
    return !is_taken(space, listing->name) && !is_taken(space, listing->address);
}

static bool publish(const char *space, const char *key, const void *value, size_t size)
{
    return !*key || yoke_ti_publish(space, key, value, size) == TI_S_SUCCESS;
}

static void withdraw(const char *space, const char *key)
{
    if (*key)
        yoke_ti_withdraw(space, key);
}

/* The name comes last, so that whoever finds it can open by address too. */
bool yoke_ti_list(const struct yoke_ti_listing *listing, const void *value, size_t size)
{
    if (!publish(listing->space, listing->address, value, size))
        return false;
    if (publish(listing->space, listing->name, value, size))
        return true;
    withdraw(listing->space, listing->address);
    return false;
}

void yoke_ti_unlist(const struct yoke_ti_listing *listing)
{
    withdraw(listing->space, listing->address);
    withdraw(listing->space, listing->name);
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
    const char *key = *listing->name ? listing->name : listing->address;
    char name[YOKE_NAME_MAX + 1];
    snprintf(name, sizeof name, "%s:%u:%u:%s", listing->space, (unsigned)yoke_ti.self, part, key);
    int result = *key ? create(name, config, handle) : YOKE_ERROR_EXISTS;
    return result == YOKE_ERROR_EXISTS ? create(NULL, config, handle) : result;
}
