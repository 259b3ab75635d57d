/* What `yoke layout` writes for a system on a board. */
#ifndef YOKE_HOST_REMOTEPROC_FILES_H
#define YOKE_HOST_REMOTEPROC_FILES_H

#include <stdio.h>

#include "host/system.h"

void remoteproc_write_listing(FILE *out, const struct system *system);
void remoteproc_write_device_tree(FILE *out, const struct system *system);

/* For one core: its addresses, and the source of its resource table, which includes the former. */
#define REMOTEPROC_HEADER_ENDING "_remoteproc.h"
void remoteproc_write_header(FILE *out, const struct system *system, int core);
void remoteproc_write_table(FILE *out, const struct system *system, int core);

#endif
