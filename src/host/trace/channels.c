#include "host/trace/channels.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "host/allocated.h"
#include "host/json_text.h"
#include "host/trace/catalogue.h"

/* Both trees hold things that begin with their handle. */
struct channels {
    const struct recording *recording;
    void *entries;
    void *tree;
    struct channel *first, **end;
};

static int compare(const void *one, const void *other)
{
    yoke_handle left = *(const yoke_handle *)one, right = *(const yoke_handle *)other;
    return (left > right) - (left < right);
}

static void *find(void *const *tree, yoke_handle handle)
{
    void **found = tfind(&handle, tree, compare);
    return found ? *found : NULL;
}

char *trace_quote(const char *text)
{
    json_t *string = allocated(json_text(text));
    char *quoted = allocated(json_dumps(string, JSON_ENCODE_ANY | JSON_ENSURE_ASCII));
    json_decref(string);
    return quoted;
}

struct channels *channels_open(const struct recording *recording)
{
    struct channels *channels = allocated(calloc(1, sizeof *channels));
    channels->recording = recording;
    channels->end = &channels->first;
    struct catalogue_entry entry;
    for (off_t at = 0; pread(recording->catalogue, &entry, sizeof entry, at) == sizeof entry;
         at += (off_t)sizeof entry) {
        struct catalogue_entry *kept = find(&channels->entries, entry.handle);
        if (!kept)
            kept = allocated(malloc(sizeof *kept));
        *kept = entry;
        allocated(tsearch(kept, &channels->entries, compare));
    }
    return channels;
}

static const char *core_of(const struct recording *recording, uint32_t member)
{
    return recording->core_names[recording->member_cores[member % YOKE_WIRE_MEMBERS_MAX]];
}

static void name_channel(const struct channels *channels, struct channel *channel)
{
    static const char *const kinds[YOKE_KINDS] = {
        [YOKE_KIND_VALUE] = "event",   [YOKE_KIND_QUEUE] = "queue",        [YOKE_KIND_GATE] = "gate",
        [YOKE_KIND_STREAM] = "stream", [YOKE_KIND_FRAME_QUEUE] = "frames", [YOKE_KIND_INBOX] = "inbox",
    };
    yoke_handle handle = channel->handle;
    const struct catalogue_entry *entry = find(&channels->entries, handle);
    char name[2 * YOKE_CORE_NAME_MAX + YOKE_NAME_MAX];
    channel->kind = kinds[yoke_handle_kind(handle)] ? kinds[yoke_handle_kind(handle)] : "object";
    if (yoke_handle_kind(handle) == YOKE_KIND_VALUE)
        snprintf(name, sizeof name, "event %u from %s to %s", handle & UINT8_MAX,
                 core_of(channels->recording, handle >> 16),
                 core_of(channels->recording, handle >> 8 & UINT8_MAX));
    else if (entry && entry->name[0])
        snprintf(name, sizeof name, "%.*s", YOKE_NAME_MAX, entry->name);
    else
        snprintf(name, sizeof name, "%s 0x%08x", channel->kind, handle);
    channel->name = allocated(strdup(name));
    channel->quoted = trace_quote(name);
    memmove(channel->quoted, channel->quoted + 1, strlen(channel->quoted));
}

static yoke_handle whole_of(const struct channels *channels, yoke_handle handle)
{
    uint32_t kind = yoke_handle_kind(handle);
    if (kind == YOKE_KIND_STREAM_READER || kind == YOKE_KIND_STREAM_WRITER)
        return handle ^ (kind ^ YOKE_KIND_STREAM) << 28;
    const struct catalogue_entry *entry =
        kind == YOKE_KIND_FRAME_END ? find(&channels->entries, handle) : NULL;
    return entry ? entry->whole : handle;
}

struct channel *channels_find(struct channels *channels, uint32_t subject)
{
    yoke_handle handle = whole_of(channels, subject);
    struct channel *channel = find(&channels->tree, handle);
    if (channel)
        return channel;
    channel = *channels->end = allocated(calloc(1, sizeof *channel));
    channels->end = &channel->next;
    channel->handle = handle;
    name_channel(channels, channel);
    allocated(tsearch(channel, &channels->tree, compare));
    return channel;
}

struct channel *channels_first(const struct channels *channels)
{
    return channels->first;
}

static void free_channel(void *node)
{
    struct channel *channel = node;
    free(channel->name);
    free(channel->quoted);
    free(channel->latency);
    free(channel);
}

void channels_close(struct channels *channels)
{
    tdestroy(channels->entries, free);
    tdestroy(channels->tree, free_channel);
    free(channels);
}
