/* Each thread guesses where the first event of its block starts, and scans from there. The guess is accepted only if
 * the text before it, walked in order, stops at exactly that place; otherwise the block is walked again. So the
 * result never depends on the block size or the number of threads. */
#include "input/trace/reader.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "input/bytes/blocks.h"
#include "input/trace/finish.h"
#include "input/trace/walk.h"

/* How much of a block, past the guess, the seam may look at. */
enum { SEAM_OVERLAP_BYTES = 2048, LONG_SEAM_BYTES = 1 << 20 };

struct guess {
    struct batch batch;
    const char *start, *end; /* what was scanned; START is NULL if no event was found */
    struct walk walk;        /* at END */
};

struct reader {
    struct trace *trace;
    bool one_per_line;
    struct guess *guesses[MAX_WORKERS];
    struct walk walk;
    struct batch seam_batch;
    struct buffer seam; /* text that no walk has got past yet */
    uint64_t seam_offset;
    size_t retry_length; /* a long event is tried again only when its text has doubled */
};

static const char *first_mark(struct slice head)
{
    const char *at = head.bytes + (head.length >= 3 && memcmp(head.bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    while (at < head.bytes + head.length && json_is_space(*at))
        at++;
    return at;
}

static bool head_has(struct slice head, const char *text)
{
    return memmem(head.bytes, head.length, text, strlen(text)) != NULL;
}

bool trace_recognise(struct slice head)
{
    const char *at = first_mark(head), *end = head.bytes + head.length;
    if (head_has(head, "\"traceEvents\""))
        return true;
    if (at == end || (*at != '{' && *at != '['))
        return false;
    bool is_array = *at == '[';
    at = first_mark(slice_between(at + 1, end));
    return at == end || (is_array ? *at == '{' || *at == ']' || *at == ',' : *at == '"' || *at == '}');
}

int64_t trace_early_rank(struct slice head)
{
    struct header header;
    header_init(&header);
    for (size_t i = 0; i < head.length && !header_take(&header, head.bytes[i]);)
        i++;
    int64_t rank = header.saved.length ? ABSENT : header.rank;
    header_free(&header);
    return rank;
}

static void scan_block(void *context, size_t worker, const struct block *block)
{
    struct reader *reader = context;
    if (!reader->guesses[worker])
        reader->guesses[worker] = NEW(struct guess);
    struct guess *guess = reader->guesses[worker];
    guess->start = guess_event_start(block->bytes, block->bytes + block->length);
    if (!guess->start)
        return;
    struct error unused; /* the seam will meet the same limit, if the guess was right */
    struct stretch text = { guess->start, block->bytes + block->length,
                            block->offset + (uint64_t)(guess->start - block->bytes), block->last, NULL };
    batch_start(&guess->batch);
    guess->walk = (struct walk){ .in_events = true, .one_per_line = reader->one_per_line };
    guess->end = walk_text(&guess->walk, NULL, &guess->batch, &text, &unused);
}

/* Walks the seam as far as it goes, or to HALT_OFFSET, and drops what was walked. */
static bool walk_seam(struct reader *reader, bool final, uint64_t halt_offset, struct error *err)
{
    struct buffer *seam = &reader->seam;
    memset(buffer_reserve(seam, BLOCK_PADDING), 0, BLOCK_PADDING);
    struct stretch text = { seam->bytes, seam->bytes + seam->length, reader->seam_offset, final, NULL };
    if (halt_offset != UNKNOWN_BYTE)
        text.halt = seam->bytes + (halt_offset - reader->seam_offset);
    err->kind = ERROR_NONE;
    batch_start(&reader->seam_batch);
    const char *reached = walk_text(&reader->walk, &reader->trace->header, &reader->seam_batch, &text, err);
    if (err->kind != ERROR_NONE || !trace_commit(reader->trace, &reader->seam_batch, err))
        return false;
    reader->seam_offset += (uint64_t)(reached - seam->bytes);
    buffer_drop_front(seam, (size_t)(reached - seam->bytes));
    return true;
}

static bool commit_block(void *context, size_t worker, const struct block *block, struct error *err)
{
    struct reader *reader = context;
    struct guess *guess = reader->guesses[worker];
    const char *rest = block->bytes, *end = block->bytes + block->length;
    bool accepted = false;
    if (guess->start && (reader->seam.length < LONG_SEAM_BYTES || reader->seam.length >= reader->retry_length)) {
        uint64_t guess_offset = block->offset + (uint64_t)(guess->start - block->bytes);
        rest = guess->start + MIN(SEAM_OVERLAP_BYTES, end - guess->start);
        buffer_add(&reader->seam, block->bytes, (size_t)(rest - block->bytes));
        if (!walk_seam(reader, block->last && rest == end, guess_offset, err))
            return false;
        accepted = reader->seam_offset == guess_offset && reader->walk.in_events && !reader->walk.in_junk &&
                   reader->walk.one_per_line == reader->one_per_line;
    }
    if (accepted) {
        if (!trace_commit(reader->trace, &guess->batch, err))
            return false;
        rest = guess->end;
        reader->walk = guess->walk;
        reader->seam.length = reader->retry_length = 0;
        reader->seam_offset = block->offset + (uint64_t)(rest - block->bytes);
    }
    buffer_add(&reader->seam, rest, (size_t)(end - rest));
    if (!block->last && (accepted || reader->seam.length < reader->retry_length))
        return true;
    if (!walk_seam(reader, block->last, UNKNOWN_BYTE, err))
        return false;
    reader->retry_length = MIN(reader->seam.length * 2, (size_t)EVENT_LIMIT_BYTES + 1);
    return true;
}

static bool check_ending(struct reader *reader, struct error *err)
{
    struct trace *trace = reader->trace;
    if (!trace->header.seen_events)
        return error_set(err, ERROR_FORMAT,
                         trace->header.depth ? "it ends before any trace event; was the run cut short?"
                                             : "not a profile: it is JSON, but has no traceEvents");
    if (!trace->event_count && !trace->header.keys.texts.count && trace->troubles.count[TROUBLE_NO_PHASE])
        return error_set(err, ERROR_FORMAT, "not a profile: it is JSON, but nothing in it is a trace event");
    if (trace->header.depth && !trace->troubles.count[TROUBLE_CUT_EVENT])
        troubles_note(&trace->troubles, TROUBLE_CUT_DOCUMENT, reader->seam_offset);
    else if (!trace->header.depth && reader->walk.in_events && !reader->one_per_line)
        profile_add_fact(trace->profile, "event array", "left open, as the format allows");
    return true;
}

bool trace_read(struct source *source, const struct load_options *options, struct profile *profile, struct error *err)
{
    static const struct block_reader steps = { scan_block, commit_block };
    struct slice head = buffer_slice(&source->head);
    struct reader reader = { .trace = trace_new(profile, options) };
    reader.trace->text_bytes = source->is_direct ? (uint64_t)source->opened.st_size : 0;
    if (*first_mark(head) == '{' && !head_has(head, "\"traceEvents\"") && head_has(head, "\"ph\"")) {
        reader.one_per_line = reader.trace->header.seen_events = true;
        reader.walk = (struct walk){ .in_events = *head.bytes != '\xEF', .one_per_line = true };
    }
    bool ok = blocks_read(source, options->block_bytes, &steps, &reader, err) && check_ending(&reader, err);
    for (size_t i = 0; i < MAX_WORKERS; i++) {
        if (reader.guesses[i])
            batch_free(&reader.guesses[i]->batch);
        mem_free(reader.guesses[i]);
    }
    batch_free(&reader.seam_batch);
    buffer_free(&reader.seam);
    if (signatures_count(&reader.trace->signatures) > MOST_SPELLINGS) /* the batches were large */
        mem_give_back();
    ok = ok && trace_finish(reader.trace, err);
    trace_free(reader.trace);
    return ok;
}
