/* UTF-16, as PowerShell and spreadsheets save text, to UTF-8. */
#include "input/bytes/stream.h"

#include "base/buffer.h"
#include "base/memory.h"
#include "base/minmax.h"

#include <errno.h>
#include <iconv.h>

/* A static build has only the converters that are built into the C library, and names them here. */
#ifndef UTF16_LITTLE
#define UTF16_LITTLE "UTF-16LE"
#define UTF16_BIG "UTF-16BE"
#endif

enum { INPUT_BYTES = 64 << 10 };

struct utf16_stream {
    struct stream stream;
    iconv_t converter;
    struct buffer input, output;
    size_t output_taken;
};

static void convert(struct utf16_stream *utf16)
{
    char *from = utf16->input.bytes;
    size_t left = utf16->input.length, room = left * 2;
    utf16->output.length = utf16->output_taken = 0;
    char *to = buffer_reserve(&utf16->output, room);
    while (iconv(utf16->converter, &from, &left, &to, &room) == (size_t)-1 && errno == EILSEQ) {
        utf16->stream.damage = "characters that are not valid UTF-16 were left out";
        from += 2;
        left -= 2;
    }
    utf16->output.length = (size_t)(to - utf16->output.bytes);
    buffer_drop_front(&utf16->input, utf16->input.length - left);
}

static ssize_t read_utf16(struct stream *stream, char *out, size_t size, struct error *err)
{
    struct utf16_stream *utf16 = (struct utf16_stream *)stream;
    while (utf16->output_taken == utf16->output.length) {
        ssize_t count =
            stream->below->read(stream->below, buffer_reserve(&utf16->input, INPUT_BYTES), INPUT_BYTES, err);
        if (count < 0)
            return -1;
        utf16->input.length += (size_t)count;
        convert(utf16);
        if (!count && !utf16->output.length)
            return 0;
    }
    size = MIN(size, utf16->output.length - utf16->output_taken);
    memcpy(out, utf16->output.bytes + utf16->output_taken, size);
    utf16->output_taken += size;
    return (ssize_t)size;
}

static void release_utf16(struct stream *stream)
{
    struct utf16_stream *utf16 = (struct utf16_stream *)stream;
    iconv_close(utf16->converter);
    buffer_free(&utf16->input);
    buffer_free(&utf16->output);
}

struct stream *utf16_stream_new(struct stream *below, struct slice start, struct error *err)
{
    iconv_t converter = iconv_open("UTF-8", start.bytes[0] == '\xFF' ? UTF16_LITTLE : UTF16_BIG);
    if ((intptr_t)converter == -1) {
        error_set(err, ERROR_FORMAT, "this system cannot convert UTF-16; save the file as UTF-8");
        stream_free(below);
        return NULL;
    }
    struct utf16_stream *utf16 = NEW(struct utf16_stream);
    utf16->stream = (struct stream){ .read = read_utf16, .release = release_utf16, .below = below };
    utf16->converter = converter;
    buffer_add(&utf16->input, start.bytes, start.length);
    return &utf16->stream;
}
