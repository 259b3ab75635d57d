/* Sees the library's stores to shared memory. This program links a copy of the library that is compiled with
 * -fsanitize=thread, but no sanitizer's runtime: the calls that the compiler adds come to stores.c. */
#ifndef FAULTS_STORES_H
#define FAULTS_STORES_H

/* Unless NULL, these are called before each store to the area or a region, and before each sleep. The wait
 * for an answer from the supervisor is left out, because its course depends on timing. */
extern void (*before_store)(void);
extern void (*before_sleep)(void);

/* The same for loads. */
extern void (*before_load)(void);

#endif
