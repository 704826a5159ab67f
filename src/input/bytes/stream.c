#include "input/bytes/stream.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "base/progress.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum { CANCEL_CHECK_MS = 50 };

struct file_stream {
    struct stream stream;
    int fd, spool_fd;
    bool is_pipe;
    uint64_t position;
    char peeked[8];
    size_t peeked_count;
};

ssize_t stream_fill(struct stream *stream, char *out, size_t size, struct error *err)
{
    size_t filled = 0;
    while (filled < size) {
        ssize_t count = stream->read(stream, out + filled, size - filled, err);
        if (count <= 0)
            return count < 0 ? -1 : (ssize_t)filled;
        filled += (size_t)count;
    }
    return (ssize_t)filled;
}

void stream_free(struct stream *stream)
{
    while (stream) {
        struct stream *below = stream->below;
        if (stream->release)
            stream->release(stream);
        mem_free(stream);
        stream = below;
    }
}

static bool spool(int fd, const char *bytes, size_t size, struct error *err)
{
    while (fd >= 0 && size) {
        ssize_t written = write(fd, bytes, size);
        if (written < 0)
            return error_set(err, ERROR_IO, "cannot keep a copy of the pipe: %s; set TMPDIR to a folder with room",
                             strerror(errno));
        bytes += written;
        size -= (size_t)written;
    }
    return true;
}

static ssize_t read_file(struct stream *stream, char *out, size_t size, struct error *err)
{
    struct file_stream *file = (struct file_stream *)stream;
    ssize_t count = -1;
    if (file->position < file->peeked_count) {
        count = (ssize_t)MIN(size, file->peeked_count - file->position);
        memcpy(out, file->peeked + file->position, (size_t)count);
    }
    while (count < 0) {
        if (!cancel_check(err))
            return -1;
        if (file->is_pipe && poll(&(struct pollfd){ .fd = file->fd, .events = POLLIN }, 1, CANCEL_CHECK_MS) <= 0)
            continue;
        count = file->is_pipe ? read(file->fd, out, size) : pread(file->fd, out, size, (off_t)file->position);
        if (count < 0 && errno != EINTR && errno != EAGAIN) {
            error_set(err, ERROR_IO, "%s", strerror(errno));
            return -1;
        }
        if (count > 0 && !spool(file->spool_fd, out, (size_t)count, err))
            return -1;
    }
    file->position += (uint64_t)count;
    return count;
}

static struct stream *copy_file(struct stream *stream)
{
    struct file_stream *copy = NEW(struct file_stream);
    *copy = *(struct file_stream *)stream;
    if (copy->is_pipe) /* what has been read so far, and all that will be, is in the spool */
        copy->fd = copy->spool_fd;
    copy->is_pipe = false;
    copy->spool_fd = -1;
    return &copy->stream;
}

struct stream *file_stream_new(int fd, bool is_pipe, int spool_fd)
{
    struct file_stream *file = NEW(struct file_stream);
    *file = (struct file_stream){
        .stream = { .read = read_file, .copy = copy_file }, .fd = fd, .is_pipe = is_pipe, .spool_fd = spool_fd
    };
    return &file->stream;
}

bool file_stream_peek(struct stream *stream, struct slice *first, struct error *err)
{
    struct file_stream *file = (struct file_stream *)stream;
    ssize_t count = stream_fill(stream, file->peeked, sizeof file->peeked, err);
    file->peeked_count = (size_t)MAX(count, 0);
    file->position = 0;
    *first = (struct slice){ file->peeked, file->peeked_count };
    return count >= 0;
}

uint64_t file_stream_position(const struct stream *stream)
{
    return ((const struct file_stream *)stream)->position;
}
