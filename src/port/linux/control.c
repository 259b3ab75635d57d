/* yoke/control.h. Each call has a connection of its own, so threads never wait for each other. */
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <yoke/error.h>

#include "port/linux/protocol.h"

/* A key, because a shared object that links this library has little room for thread-local variables. */
static pthread_key_t message_key;
static bool have_key;
static pthread_once_t message_once = PTHREAD_ONCE_INIT;

static void make_key(void)
{
    have_key = pthread_key_create(&message_key, free) == 0;
}

static char *own_message(void)
{
    pthread_once(&message_once, make_key);
    return have_key ? pthread_getspecific(message_key) : NULL;
}

const char *yoke_control_message(void)
{
    const char *message = own_message();
    return message ? message : "";
}

static int fail(int error, const char *cause)
{
    free(own_message());
    if (have_key)
        pthread_setspecific(message_key, strdup(cause));
    return error;
}

int yoke_control_fail(int error, const char *format, ...)
{
    struct yoke_cause cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);
    return fail(error, cause.text);
}

static int ask(int core, struct yoke_packet *request, struct yoke_packet *reply)
{
    struct yoke_cause cause;
    int socket = yoke_link_connect(&cause);
    if (socket < 0)
        return fail(socket, cause.text);
    /* The protocol gives negative numbers meanings of their own. */
    request->header.core = core;
    int result = core < 0 ? yoke_protocol_fail(&cause, YOKE_ERROR_ARGUMENT, "there is no core %d", core)
                          : yoke_protocol_ask(socket, request, reply, -1, &cause);
    close(socket);
    if (result >= 0)
        return result;
    return fail(result == YOKE_ERROR_PEER_GONE ? YOKE_ERROR_SUPERVISOR : result, cause.text);
}

static int command(int core, enum yoke_request_kind kind)
{
    return ask(core, &(struct yoke_packet){.header.kind = kind}, &(struct yoke_packet){0});
}

static bool append(struct yoke_packet *request, const char *text, char end)
{
    size_t length = strlen(text);
    if (length >= YOKE_PROTOCOL_DATA_MAX - request->data_size)
        return false;
    *(char *)mempcpy((char *)request->data + request->data_size, text, length) = end;
    request->data_size += length + 1;
    return true;
}

static int pack_program(struct yoke_packet *request, const char *image, const char *const *arguments)
{
    bool fits = true;
    if (image && image[0] != '/') {
        char *folder = getcwd(NULL, 0);
        if (!folder)
            return fail(YOKE_ERROR_SYSTEM, strerror(errno));
        fits = append(request, folder, '/');
        free(folder);
    }
    fits = fits && append(request, image ? image : "", '\0');
    for (; fits && arguments && *arguments; arguments++)
        fits = append(request, *arguments, '\0');
    return fits ? 0 : fail(YOKE_ERROR_TOO_BIG, "the image's path and its arguments exceed 64 KiB");
}

static int load(int core, const char *image, const char *const *arguments, enum yoke_load_words words)
{
    struct yoke_packet request = {.header = {.kind = YOKE_REQUEST_LOAD, .value = words},
                                  .data = malloc(YOKE_PROTOCOL_DATA_MAX)};
    if (!request.data)
        return fail(YOKE_ERROR_SYSTEM, "out of memory");
    int result = pack_program(&request, image, arguments);
    if (result == 0)
        result = ask(core, &request, &(struct yoke_packet){0});
    free(request.data);
    return result;
}

int yoke_core_load(int core, const char *image, const char *const *arguments)
{
    return load(core, image, arguments, arguments ? YOKE_LOAD_ARGUMENTS : YOKE_LOAD_NO_WORDS);
}

int yoke_core_load_argv(int core, const char *image, const char *const *argv)
{
    return load(core, image, argv, argv && *argv ? YOKE_LOAD_ARGV : YOKE_LOAD_NO_WORDS);
}

static int command_with(int core, enum yoke_request_kind kind, uint64_t value, uint32_t size)
{
    return ask(core, &(struct yoke_packet){.header = {.kind = kind, .value = value, .size = size}},
               &(struct yoke_packet){0});
}

int yoke_core_claim(int core, yoke_boot_mode mode)
{
    return command_with(core, YOKE_REQUEST_CLAIM, mode, 0);
}

int yoke_core_release(int core)
{
    return command(core, YOKE_REQUEST_RELEASE);
}

int yoke_core_map(int core, uint64_t address, uint32_t size)
{
    return command_with(core, YOKE_REQUEST_MAP, address, size);
}

int yoke_core_unmap(int core, uint64_t address, uint32_t size)
{
    return command_with(core, YOKE_REQUEST_UNMAP, address, size);
}

int yoke_core_halt(int core)
{
    return command(core, YOKE_REQUEST_HALT);
}

int yoke_core_start(int core)
{
    return command(core, YOKE_REQUEST_START);
}

int yoke_core_stop(int core)
{
    return command(core, YOKE_REQUEST_STOP);
}

static int query(int core, enum yoke_request_kind kind, const char *name, void *answer, size_t size)
{
    if (!name || (!answer && size) || strlen(name) > YOKE_PROTOCOL_DATA_MAX)
        return fail(YOKE_ERROR_ARGUMENT, "an argument is NULL, or a name exceeds 64 KiB");
    struct yoke_packet request = {.header.kind = kind, .data = (char *)name, .data_size = strlen(name)};
    return ask(core, &request, &(struct yoke_packet){.data = answer, .data_size = size});
}

int yoke_core_describe(int core, yoke_core_status *status)
{
    return query(core, YOKE_REQUEST_DESCRIBE, "", status, sizeof *status);
}

int yoke_core_image(int core, yoke_image_info *info)
{
    return query(core, YOKE_REQUEST_IMAGE, "", info, sizeof *info);
}

int yoke_core_device_folder(int core, char folder[YOKE_FOLDER_BYTES])
{
    return query(core, YOKE_REQUEST_DEVICE_FOLDER, "", folder, YOKE_FOLDER_BYTES);
}

int yoke_core_section(int core, const char *name, yoke_section_info *info)
{
    return query(core, YOKE_REQUEST_SECTION, name, info, sizeof *info);
}

int yoke_core_symbol(int core, const char *name, uint64_t *address)
{
    return query(core, YOKE_REQUEST_SYMBOL, name, address, sizeof *address);
}

int yoke_core_memory(int core, yoke_memory_range *ranges, size_t capacity)
{
    if (!ranges && capacity)
        return fail(YOKE_ERROR_ARGUMENT, "the ranges are NULL");
    yoke_memory_range *all = calloc(YOKE_MEMORY_RANGES_MAX, sizeof *all);
    if (!all)
        return fail(YOKE_ERROR_SYSTEM, "out of memory");
    int count = query(core, YOKE_REQUEST_MEMORY, "", all, YOKE_MEMORY_RANGES_MAX * sizeof *all);
    for (int index = 0; index < count && (size_t)index < capacity; index++)
        ranges[index] = all[index];
    free(all);
    return count;
}

/* Repeats a request for as many parts as the bytes need, advancing its value. */
static int transfer(int core, struct yoke_packet request, char *buffer, size_t size)
{
    if (!buffer && size)
        return fail(YOKE_ERROR_ARGUMENT, "the buffer is NULL");
    for (;;) {
        uint32_t part = size < YOKE_PROTOCOL_DATA_MAX ? (uint32_t)size : YOKE_PROTOCOL_DATA_MAX;
        struct yoke_packet reply = {0};
        struct yoke_packet *carrier = request.header.kind == YOKE_REQUEST_WRITE ? &request : &reply;
        request.header.size = part;
        carrier->data = buffer;
        carrier->data_size = part;
        int result = ask(core, &request, &reply);
        if (result < 0 || part == size)
            return result;
        request.header.value += part;
        buffer += part;
        size -= part;
    }
}

int yoke_core_read(int core, uint64_t address, void *buffer, size_t size)
{
    struct yoke_packet request = {.header = {.kind = YOKE_REQUEST_READ, .value = address}};
    return transfer(core, request, buffer, size);
}

int yoke_core_write(int core, uint64_t address, const void *buffer, size_t size)
{
    struct yoke_packet request = {.header = {.kind = YOKE_REQUEST_WRITE, .value = address}};
    return transfer(core, request, (char *)buffer, size);
}

int yoke_core_section_read(int core, uint32_t number, void *buffer, size_t size)
{
    struct yoke_packet request = {
        .header.kind = YOKE_REQUEST_SECTION_READ, .data = &number, .data_size = sizeof number};
    return transfer(core, request, buffer, size);
}
