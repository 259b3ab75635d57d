/* How HOST finds out that nothing was lost or left behind. */
#ifndef FAULTS_AUDIT_H
#define FAULTS_AUDIT_H

#include <jansson.h>

#include "check.h"

/* A number from the top level of the supervisor's status. */
json_int_t status_number(const char *key);

/* Notes how many members, queues, objects and names there are, and how much of each region is in use. */
void audit_begin(void);

/* Has audit_end() close or delete something that this member has made. */
void audit_closes(yoke_handle handle);

/* Waits until all figures are again what audit_begin() noted. */
void audit_end(void);

/* Closes or deletes anything that has a handle. */
int close_any(yoke_handle handle);

/* These wait until all is free, and then allocate the whole capacity at once. The pool has one size. */
void audit_pool(yoke_pool pool);
void audit_frame_pool(yoke_frame_pool pool);
void audit_heap(yoke_heap heap);

#endif
