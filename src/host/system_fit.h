/* Whether a system's memory suits its targets. */
#ifndef YOKE_HOST_SYSTEM_FIT_H
#define YOKE_HOST_SYSTEM_FIT_H

#include "host/system.h"
#include "host/system_document.h"

/* Regions are mapped below 0x7FFF0000, so that their addresses fit 32 bits. */
#define SYSTEM_REGION_BYTES_MAX (1792u << 20)

bool system_check_fit(const struct system *system, struct document *document);

#endif
