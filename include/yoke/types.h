/* Types that every module uses. */
#ifndef YOKE_TYPES_H
#define YOKE_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define YOKE_BEGIN_DECLARATIONS extern "C" {
#define YOKE_END_DECLARATIONS }
#else
#define YOKE_BEGIN_DECLARATIONS
#define YOKE_END_DECLARATIONS
#endif
/* clang-format on */

/* Names a queue, a pool or another object, and means the same on every core. It holds the object's kind and
 * a generation number, so a handle of the wrong kind, or of an object that is gone, fails cleanly. A handle
 * comes round again after some 4,000 objects for each place that the system's `limits` leave unused. */
typedef uint32_t yoke_handle;
#define YOKE_NO_HANDLE 0u

/* Nanoseconds on this core's monotonic clock. A deadline is such a point in time, not a duration: make one
 * with yoke_after_ms() or yoke_after_us(), or use a constant below. */
typedef uint64_t yoke_time;
#define YOKE_NO_WAIT UINT64_C(0)
#define YOKE_FOREVER UINT64_MAX

/* The longest name of an object or a value, in bytes, without its terminator. */
#define YOKE_NAME_MAX 127

#endif
