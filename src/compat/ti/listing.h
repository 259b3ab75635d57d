/* How an object is found: its creator publishes a value under its name, and under its shared address if it
 * has one. */
#ifndef YOKE_COMPAT_TI_LISTING_H
#define YOKE_COMPAT_TI_LISTING_H

#include "compat/ti/state.h"

struct yoke_ti_listing {
    const char *space;
    char name[YOKE_TI_NAME_BYTES];      /* or empty */
    char address[YOKE_TI_ADDRESS_NAME]; /* or empty */
};

/* Fills a listing in. False if the name or the address is not valid, or is taken on this processor. */
bool yoke_ti_listing_plan(struct yoke_ti_listing *listing, const char *space, const char *name,
                          void *address);

bool yoke_ti_list(const struct yoke_ti_listing *listing, const void *value, size_t size);
void yoke_ti_unlist(const struct yoke_ti_listing *listing);

/* Finds a value of exactly `size` bytes by name, or if there is none by address. Gives a common status. */
Int yoke_ti_look_up(const char *space, const UInt16 *processors, const char *name, void *address, void *value,
                    size_t size);

/* Creates one of the listed object's native objects. Its native name lets the creator's next boot adopt it
 * while others have it open. Gives a native result. */
typedef int yoke_ti_native_create(const char *name, const void *config, yoke_handle *handle);
int yoke_ti_create_part(const struct yoke_ti_listing *listing, unsigned part, yoke_ti_native_create *create,
                        const void *config, yoke_handle *handle);

#endif
