#include "input/bytes/source.h"

#include "base/bytemask.h"
#include "base/minmax.h"
#include "base/progress.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { HEAD_BYTES = 64 << 10, CHECKPOINT_SPACING_BYTES = 32 << 20, PIPE_BYTES = 1 << 20 };

static bool has_magic(struct slice first, const char *magic, size_t skip)
{
    return first.length >= skip + strlen(magic) && memcmp(first.bytes + skip, magic, strlen(magic)) == 0;
}

static ssize_t add_to_head(struct source *source, size_t size, struct error *err)
{
    ssize_t count = stream_fill(source->stream, buffer_reserve(&source->head, size + MASK_BYTES), size, err);
    source->decoded = source->head.length += (size_t)MAX(count, 0);
    memset(source->head.bytes + source->head.length, 0, MASK_BYTES);
    return count;
}

static bool read_head(struct source *source, struct error *err)
{
    source->position = source->head.length = 0;
    return add_to_head(source, HEAD_BYTES, err) >= 0;
}

bool source_extend_head(struct source *source, struct error *err)
{
    return add_to_head(source, source->head.length, err) > 0;
}

void source_rest(struct source *source)
{
    stream_free(source->stream);
    source->stream = NULL;
    buffer_free(&source->head);
}

static bool start_streams(struct source *source, struct stream *file, struct error *err)
{
    struct slice first;
    source->stream = source->file = file;
    if (!file_stream_peek(file, &first, err))
        return false;
    if (has_magic(first, "\x1F\x8B", 0)) {
        source->compression = "gzip";
        source->stream = gzip_stream_new(file);
    } else if (has_magic(first, "\x28\xB5\x2F\xFD", 0) || has_magic(first, "\x2A\x4D\x18", 1)) {
        source->compression = "zstd";
        source->stream = zstd_stream_new(file);
    }
    if (!read_head(source, err))
        return false;
    first = buffer_slice(&source->head);
    if (!has_magic(first, "\xFF\xFE", 0) && !has_magic(first, "\xFE\xFF", 0))
        return true;
    source->stream = utf16_stream_new(source->stream, first, err);
    return source->stream && read_head(source, err);
}

static bool open_spool(struct source *source, struct error *err)
{
    const char *folder = getenv("TMPDIR");
    char path[4096];
    snprintf(path, sizeof path, "%s/proftop-XXXXXX", folder && *folder ? folder : "/tmp");
    source->spool_fd = mkostemp(path, O_CLOEXEC);
    if (source->spool_fd < 0)
        return error_set(err, ERROR_IO, "cannot keep a copy of the pipe in %s: %s", path, strerror(errno));
    unlink(path);
    return true;
}

struct source *source_open(const char *path, bool rereadable, struct error *err)
{
    struct source *source = NEW(struct source);
    source->spool_fd = -1;
    source->rereadable = rereadable;
    source->fd = same_text(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3) : open(path, O_RDONLY | O_CLOEXEC);
    bool ok =
        (source->fd >= 0 && fstat(source->fd, &source->opened) == 0) || error_set(err, ERROR_IO, "%s", strerror(errno));
    /* A script may have read the start of a redirected file, so that is read as a pipe is. */
    bool is_pipe = ok && (!S_ISREG(source->opened.st_mode) || lseek(source->fd, 0, SEEK_CUR) > 0);
    if (is_pipe)
        fcntl(source->fd, F_SETPIPE_SZ, PIPE_BYTES);
    ok = ok && (!is_pipe || !rereadable || open_spool(source, err)) &&
         start_streams(source, file_stream_new(source->fd, is_pipe, source->spool_fd), err);
    source->is_direct = !is_pipe && source->stream == source->file;
    if (ok)
        return source;
    source_close(source);
    return NULL;
}

void source_close(struct source *source)
{
    if (!source)
        return;
    VEC_EACH(checkpoint, source->checkpoints)
        stream_free(checkpoint->stream);
    VEC_FREE(source->checkpoints);
    stream_free(source->stream);
    buffer_free(&source->head);
    if (source->fd >= 0)
        close(source->fd);
    if (source->spool_fd >= 0)
        close(source->spool_fd);
    mem_free(source);
}

static void leave_checkpoint(struct source *source)
{
    uint64_t last = source->checkpoints.count ? VEC_LAST(source->checkpoints).position : 0;
    if (source->rereadable && source->stream->copy && source->decoded >= last + CHECKPOINT_SPACING_BYTES)
        VEC_PUSH(source->checkpoints, (struct checkpoint){ source->decoded, source->stream->copy(source->stream) });
}

ssize_t source_read(struct source *source, char *out, size_t size, struct error *err)
{
    if (source->is_direct) {
        ssize_t count = source_read_at(source, source->position, out, size, err);
        source->position += (uint64_t)MAX(count, 0);
        return count;
    }
    size_t from_head = source->position < source->decoded ? MIN(size, source->decoded - source->position) : 0;
    if (from_head)
        memcpy(out, source->head.bytes + source->position, from_head);
    leave_checkpoint(source);
    ssize_t count = stream_fill(source->stream, out + from_head, size - from_head, err);
    if (count < 0)
        return -1;
    source->decoded += (uint64_t)count;
    source->position += from_head + (uint64_t)count;
    uint64_t reached = MAX(file_stream_position(source->file), source->counted);
    progress_advance(reached - source->counted);
    source->counted = reached;
    return (ssize_t)from_head + count;
}

ssize_t source_read_at(struct source *source, uint64_t offset, char *out, size_t size, struct error *err)
{
    size_t filled = 0;
    for (ssize_t count = 1; filled < size && count; filled += (size_t)MAX(count, 0)) {
        count = pread(source->fd, out + filled, size - filled, (off_t)(offset + filled));
        if (count < 0 && errno != EINTR) {
            error_set(err, ERROR_IO, "%s", strerror(errno));
            return -1;
        }
    }
    progress_advance(filled);
    return (ssize_t)filled;
}

bool source_read_all(struct source *source, struct buffer *out, struct error *err)
{
    for (ssize_t count = HEAD_BYTES; count == HEAD_BYTES; out->length += (size_t)count) {
        count = source_read(source, buffer_reserve(out, HEAD_BYTES), HEAD_BYTES, err);
        if (count < 0 || !mem_check_headroom(err))
            return false;
    }
    return true;
}

static bool has_changed(const struct source *source)
{
    struct stat now;
    return source->spool_fd < 0 && (fstat(source->fd, &now) != 0 || now.st_size != source->opened.st_size ||
                                    now.st_mtim.tv_sec != source->opened.st_mtim.tv_sec ||
                                    now.st_mtim.tv_nsec != source->opened.st_mtim.tv_nsec);
}

static bool go_to_nearest_start(struct source *source, uint64_t offset, struct error *err)
{
    const struct checkpoint *nearest = NULL;
    VEC_EACH(checkpoint, source->checkpoints)
        if (checkpoint->position <= offset)
            nearest = checkpoint;
    if (source->stream && source->position <= offset && (!nearest || nearest->position <= source->position))
        return true;
    stream_free(source->stream);
    if (!nearest)
        return start_streams(source, file_stream_new(source->spool_fd >= 0 ? source->spool_fd : source->fd, false, -1),
                             err);
    source->stream = nearest->stream->copy(nearest->stream);
    source->file = source->stream->below ? source->stream->below : source->stream;
    source->position = source->decoded = nearest->position;
    return true;
}

bool source_seek(struct source *source, uint64_t offset, struct error *err)
{
    if (has_changed(source))
        return error_set(err, ERROR_IO, "the file has changed since it was loaded");
    if (source->is_direct)
        source->position = offset;
    else if (!go_to_nearest_start(source, offset, err))
        return false;
    while (source->position < offset) {
        char skipped[HEAD_BYTES];
        ssize_t count = source_read(source, skipped, MIN(sizeof skipped, offset - source->position), err);
        if (count <= 0 || !cancel_check(err))
            return count == 0 && error_set(err, ERROR_IO, "the file is shorter than it was");
    }
    return true;
}

const char *source_damage(const struct source *source)
{
    const char *damage = NULL;
    for (const struct stream *stream = source->stream; stream; stream = stream->below)
        damage = stream->damage ? stream->damage : damage;
    return damage;
}
