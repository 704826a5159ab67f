#include "input/bytes/lines.h"

#include "base/bytemask.h"
#include "base/minmax.h"
#include "input/bytes/blocks.h"

#include <inttypes.h>

enum { SEAM_WORKER = MAX_WORKERS };

struct splitter {
    const struct line_reader *reader;
    void *context;
    struct buffer seam; /* the line that the last block left unfinished */
    uint64_t seam_offset;
};

static const char *find_line_end(const char *at, const char *end)
{
    for (; at < end; at += MASK_BYTES) {
        uint32_t ends = BYTE_MASK(at, (c == '\n') | (c == '\r'));
        if (ends)
            return MIN(at + __builtin_ctz(ends), end);
    }
    return end;
}

bool next_line(struct slice *text, struct slice *line)
{
    const char *at = text->bytes, *end = at + text->length;
    while (at < end && (*at == '\n' || *at == '\r'))
        at++;
    *line = slice_between(at, find_line_end(at, end));
    *text = slice_between(at + line->length, end);
    return line->length > 0;
}

/* From the block's first line ending to just past its last. Empty, at the block's end, if it has none. */
static struct slice whole_lines(const struct block *block)
{
    const char *end = block->bytes + block->length, *first = find_line_end(block->bytes, end);
    while (end > first && end[-1] != '\n' && end[-1] != '\r')
        end--;
    return slice_between(first, end);
}

static void scan_block(void *context, size_t worker, const struct block *block)
{
    const struct splitter *splitter = context;
    for (struct slice text = whole_lines(block), line; next_line(&text, &line);)
        splitter->reader->take(splitter->context, worker, line, block->offset + (uint64_t)(line.bytes - block->bytes));
}

static bool extend_seam(struct splitter *splitter, struct slice text, bool ends_line, struct error *err)
{
    struct buffer *seam = &splitter->seam;
    buffer_add(seam, text.bytes, text.length);
    if (seam->length > LINE_LIMIT_BYTES)
        return error_set(err, ERROR_FORMAT, "byte %" PRIu64 ": a line is longer than the limit of 1 MiB",
                         splitter->seam_offset);
    if (!ends_line || !seam->length)
        return true;
    memset(buffer_reserve(seam, MASK_BYTES), 0, MASK_BYTES);
    splitter->reader->take(splitter->context, SEAM_WORKER, buffer_slice(seam), splitter->seam_offset);
    seam->length = 0;
    return splitter->reader->commit(splitter->context, SEAM_WORKER, err);
}

static bool commit_block(void *context, size_t worker, const struct block *block, struct error *err)
{
    struct splitter *splitter = context;
    struct slice lines = whole_lines(block);
    const char *tail = lines.bytes + lines.length;
    if (!extend_seam(splitter, slice_between(block->bytes, lines.bytes), lines.length > 0, err) ||
        !splitter->reader->commit(splitter->context, worker, err))
        return false;
    if (lines.length)
        splitter->seam_offset = block->offset + (uint64_t)(tail - block->bytes);
    return extend_seam(splitter, slice_between(tail, block->bytes + block->length), block->last, err);
}

bool lines_read(struct source *source, size_t block_bytes, const struct line_reader *reader, void *context,
                struct error *err)
{
    static const struct block_reader steps = { scan_block, commit_block };
    struct splitter splitter = { .reader = reader, .context = context };
    bool ok = blocks_read(source, block_bytes, &steps, &splitter, err);
    buffer_free(&splitter.seam);
    return ok;
}
