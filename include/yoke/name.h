/* The name table: small values that any core can look up. These names, and those of each kind of object,
 * are separate name spaces. Every function here asks the supervisor. */
#ifndef YOKE_NAME_H
#define YOKE_NAME_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_VALUE_MAX 256

/* Publishes a copy of `size` bytes, until it is removed or this member leaves. Fails with YOKE_ERROR_EXISTS,
 * _TOO_BIG (name or value), _LIMIT or _ARGUMENT (an empty name). */
int yoke_name_add(const char *name, const void *value, size_t size);

/* Copies the value and returns its size, waiting until the deadline for the name to appear. Fails with
 * YOKE_ERROR_NOT_FOUND, or _TOO_BIG if the value exceeds `capacity`. */
int yoke_name_find(const char *name, void *value, size_t capacity, yoke_time deadline);

/* Removes a name that this member added. Fails with YOKE_ERROR_NOT_FOUND or _NOT_OWNER. */
int yoke_name_remove(const char *name);

YOKE_END_DECLARATIONS

#endif
