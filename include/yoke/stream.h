/* Streams: bytes from one writer to one reader through a ring in a region, with no copy.
 *
 * Each end acquires a span of the ring, works on it in place, and releases it. Attributes travel between the
 * bytes. The ends share no lock, and may be in one member. Cache upkeep is automatic. Both ends are sources
 * for yoke_wait_any(). docs/streams.md is the guide.
 *
 * Any call on an end may fail with YOKE_ERROR_BAD_HANDLE, _ARGUMENT or _CORRUPT; after _CORRUPT the end can
 * only be closed. Where a call would have to wait for an end that was open and has been closed, or whose
 * member has left, it fails with YOKE_ERROR_PEER_GONE. All calls are interrupt-safe unless they ask the
 * supervisor, and only those with a deadline wait. */
#ifndef YOKE_STREAM_H
#define YOKE_STREAM_H

#include <yoke/types.h>

YOKE_BEGIN_DECLARATIONS

typedef yoke_handle yoke_stream;     /* means the same on every core */
typedef yoke_handle yoke_stream_end; /* belongs to the member that opened it */

typedef enum yoke_stream_role {
    YOKE_STREAM_READER,
    YOKE_STREAM_WRITER,
} yoke_stream_role;

#define YOKE_STREAM_BYTES_MAX (1u << 29) /* of the ring, the foot and the attribute area, each */
#define YOKE_STREAM_ATTRIBUTE_BYTES 16u  /* what an attribute takes besides its payload */
#define YOKE_STREAM_NOTES 4u

/* Fields that you leave zero take their default. */
typedef struct yoke_stream_config {
    uint32_t capacity;       /* of the ring, in bytes; any number from 1, never rounded */
    uint32_t foot;           /* bytes behind the ring that let a reader's span run past its end */
    uint32_t attribute_area; /* bytes for attributes under way */
    int region;
    /* Your own capacity + foot bytes, and attribute_area bytes, instead of space from the heap of `region`.
     * They may lie in any region; in a cached one they must start a cache line and share none with other
     * data. */
    void *memory;
    void *attribute_memory;
} yoke_stream_config;

/* Creates a stream and opens neither end. `name` may be NULL. If the creator has left while an end is open,
 * creating the stream again with the same name and configuration adopts it. Fails with YOKE_ERROR_EXISTS,
 * _NO_MEMORY, _LIMIT, _UNREACHABLE, _FOREIGN, _TOO_BIG or _ARGUMENT. Asks the supervisor. */
int yoke_stream_create(const char *name, const yoke_stream_config *config, yoke_stream *stream);

/* Opens one end, waiting until the deadline for the stream to be created. An end that was open before carries
 * on after what it last released. Fails with YOKE_ERROR_NOT_FOUND, _EXISTS (that end is open), _UNREACHABLE
 * or _LIMIT. Asks the supervisor. */
int yoke_stream_open(const char *name, yoke_stream_role role, yoke_time deadline, yoke_stream_end *end);

/* The same for a stream whose handle you have. */
int yoke_stream_open_handle(yoke_stream stream, yoke_stream_role role, yoke_stream_end *end);

/* Undoes a create or an open; an end first cancels what it holds. The stream, its name and whatever is unread
 * go with the last close. Asks the supervisor. */
int yoke_stream_close(yoke_handle stream_or_end);

/* Waits until the other end is open, as after YOKE_ERROR_PEER_GONE, and returns its core. Fails with
 * YOKE_ERROR_TIMEOUT. */
int yoke_stream_await_peer(yoke_stream_end end, yoke_time deadline);

/* Why a span is shorter than the most that was asked for. */
typedef enum yoke_stream_cut {
    YOKE_STREAM_WHOLE,     /* it is not */
    YOKE_STREAM_LEVEL,     /* there is no more data, or room */
    YOKE_STREAM_WRAP,      /* more follows at the start of the ring */
    YOKE_STREAM_ATTRIBUTE, /* an attribute follows */
} yoke_stream_cut;

typedef struct yoke_stream_span {
    void *bytes; /* a reader must not change them */
    uint32_t size;
    uint32_t level; /* the data, or room, that is left to acquire */
    yoke_stream_cut cut;
} yoke_stream_span;

/* Acquires as many contiguous bytes as there are, up to `most`, waiting until the deadline for `least` (1 or
 * more). They follow those that this end already holds. On failure *span is all zero.
 *
 * The writer skips the ring's last bytes if they are fewer than `least`, and starts again at offset 0
 * whenever the stream is empty. It fails with YOKE_ERROR_TIMEOUT, _TOO_BIG (`least` exceeds the capacity) or
 * _END.
 *
 * The reader fails with YOKE_ERROR_TIMEOUT, _ATTRIBUTE (take that first), _END (all has been read), or
 * _TOO_BIG if an attribute, the end of the ring or the end of the stream comes before `least` bytes: ask for
 * fewer. */
int yoke_stream_acquire(yoke_stream_end end, size_t least, size_t most, yoke_time deadline,
                        yoke_stream_span *span);

/* Hands the oldest `size` held bytes to the other end. Fails with YOKE_ERROR_NOT_OWNER if fewer are held. */
int yoke_stream_release(yoke_stream_end end, size_t size);

/* Undoes the acquiring of all that is held, and returns how many bytes that was. The attributes that a writer
 * put meanwhile vanish; those that a reader took come back. */
int yoke_stream_cancel(yoke_stream_end end);

/* Ends the stream for good: the reader gets YOKE_ERROR_END after the last byte and attribute. For the writer;
 * fails with YOKE_ERROR_STATE while it holds bytes. */
int yoke_stream_finish(yoke_stream_end writer);

typedef struct yoke_stream_attribute {
    uint32_t type; /* type and value are yours */
    uint32_t value;
    uint32_t size; /* of the payload */
} yoke_stream_attribute;

/* Puts an attribute and a copy of its payload before the first byte that has not been released, waiting until
 * the deadline for room. If bytes are held, the reader sees it with the next release, and otherwise at once.
 * Fails with YOKE_ERROR_TIMEOUT, _END, or _TOO_BIG if the area cannot hold it with those that await release.
 */
int yoke_stream_put_attribute(yoke_stream_end writer, const yoke_stream_attribute *attribute,
                              const void *payload, yoke_time deadline);

/* Takes the attribute before the next byte to acquire, waiting until the deadline while there is neither.
 * Returns 1 if another follows at the same place, else 0. Fails with YOKE_ERROR_TIMEOUT, _END, _STATE (data
 * comes first), or _TOO_BIG if the payload exceeds `capacity`: then it fills in *attribute and takes nothing.
 */
int yoke_stream_take_attribute(yoke_stream_end reader, yoke_time deadline, yoke_stream_attribute *attribute,
                               void *payload, size_t capacity);

typedef enum yoke_stream_flush_mode {
    YOKE_STREAM_FLUSH_ALL, /* all released data and attributes */
    /* The reader drops the data before the next attribute, or all data if there is none. The writer drops the
     * first attribute and all that follows, or nothing if there is none. */
    YOKE_STREAM_FLUSH_AT_ATTRIBUTE,
} yoke_stream_flush_mode;

typedef struct yoke_stream_flushed {
    uint32_t size; /* bytes of data that went */
    bool found;    /* YOKE_STREAM_FLUSH_AT_ATTRIBUTE met this attribute: */
    yoke_stream_attribute attribute;
} yoke_stream_flushed;

/* Drops what the reader has not acquired, with no help from the other end. `flushed` may be NULL.
 *
 * The writer also cancels what it holds, unless it found no attribute to flush at; it never waits. What the
 * reader holds stays valid, but once its own flush has dropped something behind those bytes, a cancel drops
 * them too. The reader waits only while the writer is in the middle of a call, and then fails with
 * YOKE_ERROR_TIMEOUT. */
int yoke_stream_flush(yoke_stream_end end, yoke_stream_flush_mode mode, yoke_time deadline,
                      yoke_stream_flushed *flushed);

/* Sets the data (for the reader) or room (for the writer) from which yoke_wait_any() finds this end ready; 1
 * at first. It is also ready once the stream is finished or the peer gone, and a reader while any attribute
 * is under way. Fails with YOKE_ERROR_TOO_BIG above the capacity. */
int yoke_stream_set_watermark(yoke_stream_end end, size_t bytes);

typedef struct yoke_stream_status {
    uint32_t capacity;
    uint32_t data;           /* released by the writer, and not acquired by the reader */
    uint32_t room;           /* that the writer could acquire */
    uint32_t attribute_data; /* the same two for the attribute area */
    uint32_t attribute_room;
    uint32_t held;   /* by this end */
    uint32_t offset; /* in the ring, of the first byte that this end holds or else will acquire */
    uint32_t watermark;
    int peer; /* the other end's core; YOKE_ERROR_NOT_FOUND before it is opened, _PEER_GONE after */
    bool finished;
} yoke_stream_status;

/* The levels are exact while the other end is not in a call. */
int yoke_stream_describe(yoke_stream_end end, yoke_stream_status *status);

/* Each end has YOKE_STREAM_NOTES words that it sets and the other end reads, for a protocol of your own. They
 * are 0 while the end is not open, and wake nobody. They are ordered as a release store and an acquire load:
 * where each end changes something and then looks at the other's change, both need a full fence between. */
int yoke_stream_set_note(yoke_stream_end end, unsigned index, uint32_t value);
int yoke_stream_peer_note(yoke_stream_end end, unsigned index, uint32_t *value);

YOKE_END_DECLARATIONS

#endif
