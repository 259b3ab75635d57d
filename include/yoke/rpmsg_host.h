/* Talking to a plain RPMsg service from a Linux member: to firmware that need know nothing of Yoke.
 *
 * For a remoteproc core the kernel is the driver, and a service is a /dev/rpmsgN. For any other core this
 * library is the driver, with rings in the region whose `rpmsg` key names the core; then only one process at
 * a time can use the core's services, until it detaches.
 *
 * A service's handle belongs to this process. It is a source for yoke_wait_any() and yoke_descriptor_next(),
 * ready once a receive would not wait. Calls on it fail with YOKE_ERROR_BAD_HANDLE, with _CORRUPT once the
 * core has written an impossible value, and with _PEER_GONE once the core has stopped or (unless
 * the kernel is the driver) withdrawn the service. A new boot needs a new open. */
#ifndef YOKE_RPMSG_HOST_H
#define YOKE_RPMSG_HOST_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

#define YOKE_SERVICE_MESSAGE_MAX 496
#define YOKE_SERVICES_MAX 1024 /* open in one process */

/* Waits until the core runs and announces `name`, and makes an endpoint that talks to it. The service learns
 * the endpoint's address from the first message. Fails with YOKE_ERROR_NOT_FOUND at the deadline, _IMAGE (no
 * usable resource table), _EXISTS (another process is the driver), _UNSUPPORTED (no region), _NO_MEMORY,
 * _LIMIT, _SYSTEM or _ARGUMENT, with the cause in yoke_control_message(). Asks the supervisor. */
int yoke_service_open(int core, const char *name, yoke_time deadline, yoke_handle *service);

/* The same for the core's endpoint at `address`, announced or not. */
int yoke_service_open_at(int core, uint32_t address, yoke_time deadline, yoke_handle *service);

/* Copies one message to the service, waiting for a buffer until the deadline. Fails with YOKE_ERROR_TIMEOUT,
 * or _TOO_BIG past YOKE_SERVICE_MESSAGE_MAX. */
int yoke_service_send(yoke_handle service, const void *data, size_t size, yoke_time deadline);

/* Copies the next message and returns its size. Fails with YOKE_ERROR_TIMEOUT, or with _TOO_BIG if it exceeds
 * `capacity`, and then the message stays. */
int yoke_service_receive(yoke_handle service, void *buffer, size_t capacity, yoke_time deadline);

/* Ends the endpoint and drops what it has not received; its waiting threads get YOKE_ERROR_BAD_HANDLE.
 * Detaching does the same. Never waits. */
int yoke_service_close(yoke_handle service);

YOKE_END_DECLARATIONS

#endif
