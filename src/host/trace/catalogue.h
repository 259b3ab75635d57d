/* The supervisor appends one of these to a file for each object that exists during a trace. */
#ifndef YOKE_HOST_TRACE_CATALOGUE_H
#define YOKE_HOST_TRACE_CATALOGUE_H

#include <yoke/name.h>

struct catalogue_entry {
    yoke_handle handle;
    yoke_handle whole; /* for a frame queue's end, that queue; else the same */
    char name[YOKE_NAME_MAX + 1];
};

#endif
