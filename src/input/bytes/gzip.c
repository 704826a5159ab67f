/* Gzip with any number of members, through ISA-L where it was found and zlib otherwise. */
#include "input/bytes/stream.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "config.h"

enum { INPUT_BYTES = 64 << 10, HEADER_BYTES = 16 << 10, MOST_OUTPUT_BYTES = 1 << 30 };

enum inflated { INFLATED_SOME, INFLATED_MEMBER, INFLATED_BAD_CHECKSUM, INFLATED_BAD_DATA, INFLATED_NO_MEMORY };

#ifdef HAVE_ISAL
#include <isa-l/igzip_lib.h>

typedef struct inflate_state inflater;

static bool inflater_start(inflater *state)
{
    isal_inflate_init(state);
    state->crc_flag = ISAL_GZIP;
    return true;
}

static void inflater_restart(inflater *state)
{
    isal_inflate_reset(state);
    state->crc_flag = ISAL_GZIP;
}

static enum inflated inflater_run(inflater *state)
{
    int result = isal_inflate(state);
    if (result < 0)
        return result == ISAL_INCORRECT_CHECKSUM ? INFLATED_BAD_CHECKSUM : INFLATED_BAD_DATA;
    return state->block_state == ISAL_BLOCK_FINISH ? INFLATED_MEMBER : INFLATED_SOME;
}

static bool inflater_copy(inflater *copy, inflater *state)
{
    *copy = *state;
    return true;
}

static void inflater_end(inflater *state)
{
    (void)state;
}
#else
#include <zlib.h>

typedef z_stream inflater;

static bool inflater_start(inflater *state)
{
    return inflateInit2(state, MAX_WBITS + 16) == Z_OK;
}

static void inflater_restart(inflater *state)
{
    inflateReset(state);
}

static enum inflated inflater_run(inflater *state)
{
    int result = inflate(state, Z_NO_FLUSH);
    if (result == Z_OK || result == Z_BUF_ERROR || result == Z_STREAM_END)
        return result == Z_STREAM_END ? INFLATED_MEMBER : INFLATED_SOME;
    if (result == Z_MEM_ERROR)
        return INFLATED_NO_MEMORY;
    return state->msg && starts_with(state->msg, "incorrect data check") ? INFLATED_BAD_CHECKSUM : INFLATED_BAD_DATA;
}

static bool inflater_copy(inflater *copy, inflater *state)
{
    return inflateCopy(copy, state) == Z_OK;
}

static void inflater_end(inflater *state)
{
    inflateEnd(state);
}
#endif

struct gzip_stream {
    struct stream stream;
    inflater state;
    bool has_memory, started, between_members, input_ended, ended;
    unsigned char input[INPUT_BYTES];
};

static bool refill(struct gzip_stream *gzip, struct error *err)
{
    unsigned left = gzip->state.avail_in;
    if (left)
        memmove(gzip->input, gzip->state.next_in, left);
    ssize_t count = stream_fill(gzip->stream.below, (char *)gzip->input + left, sizeof gzip->input - left, err);
    gzip->state.next_in = gzip->input;
    gzip->state.avail_in = left + (unsigned)MAX(count, 0);
    gzip->input_ended = count == 0;
    return count >= 0;
}

static void end_with(struct gzip_stream *gzip, const char *damage)
{
    gzip->ended = true;
    gzip->stream.damage = damage;
}

/* ISA-L forgets the first part of a member's header if it comes in two, so this waits until all of it is at hand. */
static bool start_next_member(struct gzip_stream *gzip, struct error *err)
{
    for (; gzip->state.avail_in && !*gzip->state.next_in; gzip->state.avail_in--) /* tapes and tar pad with zeroes */
        gzip->state.next_in++;
    if (gzip->state.avail_in < HEADER_BYTES && !gzip->input_ended)
        return refill(gzip, err);
    if (!gzip->state.avail_in) {
        end_with(gzip, NULL);
        return true;
    }
    unsigned char *next = gzip->state.next_in;
    unsigned left = gzip->state.avail_in;
    inflater_restart(&gzip->state);
    gzip->state.next_in = next;
    gzip->state.avail_in = left;
    gzip->between_members = false;
    return true;
}

static ssize_t read_gzip(struct stream *stream, char *out, size_t size, struct error *err)
{
    struct gzip_stream *gzip = (struct gzip_stream *)stream;
    unsigned room = (unsigned)MIN(size, MOST_OUTPUT_BYTES);
    while (gzip->has_memory && !gzip->ended) {
        if (gzip->between_members) {
            if (!start_next_member(gzip, err))
                return -1;
            continue;
        }
        if (!gzip->state.avail_in && !refill(gzip, err))
            return -1;
        gzip->state.next_out = (unsigned char *)out;
        gzip->state.avail_out = room;
        enum inflated result = inflater_run(&gzip->state);
        unsigned produced = room - gzip->state.avail_out;
        if (result == INFLATED_MEMBER)
            gzip->between_members = true;
        else if (result == INFLATED_BAD_CHECKSUM)
            end_with(gzip, "the gzip checksum is wrong, so some of the data may be too");
        else if (result == INFLATED_BAD_DATA)
            end_with(gzip, "the gzip data is damaged; nothing after the damage was read");
        else if (result == INFLATED_NO_MEMORY)
            gzip->has_memory = false;
        else if (!produced && gzip->input_ended && !gzip->state.avail_in)
            end_with(gzip, "the gzip data is cut short");
        if (produced)
            return (ssize_t)produced;
    }
    if (gzip->has_memory)
        return 0;
    error_set(err, ERROR_MEMORY, "out of memory");
    return -1;
}

static struct stream *copy_gzip(struct stream *stream)
{
    struct gzip_stream *gzip = (struct gzip_stream *)stream, *copy = NEW(struct gzip_stream);
    *copy = *gzip;
    copy->stream.below = stream->below->copy(stream->below);
    copy->has_memory = copy->started = gzip->started && inflater_copy(&copy->state, &gzip->state);
    if (gzip->state.avail_in)
        copy->state.next_in = copy->input + (gzip->state.next_in - gzip->input);
    return &copy->stream;
}

static void release_gzip(struct stream *stream)
{
    struct gzip_stream *gzip = (struct gzip_stream *)stream;
    if (gzip->started)
        inflater_end(&gzip->state);
}

struct stream *gzip_stream_new(struct stream *below)
{
    struct gzip_stream *gzip = NEW(struct gzip_stream);
    gzip->stream = (struct stream){ .read = read_gzip, .copy = copy_gzip, .release = release_gzip, .below = below };
    gzip->has_memory = gzip->started = inflater_start(&gzip->state);
    return &gzip->stream;
}
