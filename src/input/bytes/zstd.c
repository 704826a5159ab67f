/* Zstandard, with any number of frames. */
#include "input/bytes/stream.h"

#include "base/memory.h"
#include "base/minmax.h"

#include <zstd.h>
#include <zstd_errors.h>

struct zstd_stream {
    struct stream stream;
    ZSTD_DCtx *context;
    ZSTD_inBuffer pending;
    size_t produced;
    bool inside_frame, input_ended, ended;
    char input[128 << 10];
};

/* A file made with --long has a window of up to 2 GiB, which the library fills outside our count. */
static bool check_memory(const struct zstd_stream *zstd, size_t result, struct error *err)
{
    size_t window = ZSTD_sizeof_DCtx(zstd->context);
    if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation)
        return error_set(err, ERROR_MEMORY, "out of memory");
    return mem_in_use() + MIN(window, zstd->produced) <= mem_limit() ||
           error_set(err, ERROR_MEMORY, "its zstd window needs more memory than --max-memory allows");
}

static ssize_t read_zstd(struct stream *stream, char *out, size_t size, struct error *err)
{
    struct zstd_stream *zstd = (struct zstd_stream *)stream;
    ZSTD_outBuffer output = { .size = size };
    output.dst = out;
    if (!zstd->context) {
        error_set(err, ERROR_MEMORY, "out of memory");
        return -1;
    }
    while (!zstd->ended && !output.pos) {
        if (zstd->pending.pos == zstd->pending.size) {
            ssize_t count = stream->below->read(stream->below, zstd->input, sizeof zstd->input, err);
            if (count < 0)
                return -1;
            zstd->pending = (ZSTD_inBuffer){ zstd->input, (size_t)count, 0 };
            zstd->input_ended = count == 0;
        }
        size_t result = ZSTD_decompressStream(zstd->context, &output, &zstd->pending);
        zstd->produced += output.pos;
        if (!check_memory(zstd, result, err))
            return -1;
        zstd->ended = ZSTD_isError(result) || (zstd->input_ended && !output.pos);
        if (ZSTD_getErrorCode(result) == ZSTD_error_checksum_wrong)
            stream->damage = "the zstd checksum is wrong, so some of the data may be too";
        else if (ZSTD_getErrorCode(result) == ZSTD_error_dictionary_wrong)
            stream->damage = "the zstd data needs a dictionary; unpack it with zstd -D";
        else if (ZSTD_isError(result))
            stream->damage = "the zstd data is damaged; nothing after the damage was read";
        else if (zstd->ended && zstd->inside_frame)
            stream->damage = "the zstd data is cut short";
        zstd->inside_frame = result != 0;
    }
    return (ssize_t)output.pos;
}

static void release_zstd(struct stream *stream)
{
    ZSTD_freeDCtx(((struct zstd_stream *)stream)->context);
}

struct stream *zstd_stream_new(struct stream *below)
{
    struct zstd_stream *zstd = NEW(struct zstd_stream);
    zstd->stream = (struct stream){ .read = read_zstd, .release = release_zstd, .below = below };
    zstd->context = ZSTD_createDCtx();
    if (zstd->context) /* for files made with --long */
        ZSTD_DCtx_setParameter(zstd->context, ZSTD_d_windowLogMax,
                               ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
    return &zstd->stream;
}
