/* Writes to our standard output and error, in order, without ever blocking the caller.
 *
 * It does so on a thread: the streams are shared with HOST and the shell, so they must stay blocking. */
#ifndef YOKE_HOST_SUPERVISOR_PRINTER_H
#define YOKE_HOST_SUPERVISOR_PRINTER_H

#include <stdbool.h>
#include <stddef.h>

/* NULL on failure. */
struct printer *printer_open(void);

/* Queues the two parts to be written in one go. It always accepts them; the caller bounds the queue by
 * producing no more while there is no room. */
void printer_add(struct printer *printer, int stream, const char *prefix, const char *text, size_t size);
bool printer_has_room(struct printer *printer);

/* Readable when there is room again or standard output has failed, until printer_acknowledge(). That returns
 * the errno value of the failure, or 0. */
int printer_descriptor(const struct printer *printer);
int printer_acknowledge(struct printer *printer);

/* Waits until all is written, for ever if `seconds` is negative. Returns as the above. Accepts NULL. */
int printer_close(struct printer *printer, int seconds);

#endif
