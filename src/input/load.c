#include "input/load.h"

#include "base/minmax.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "input/copies.h"
#include "input/load_file.h"
#include "input/rows/layout.h"
#include "input/rows/log_series.h"
#include "input/rows/spark.h"
#include "store/combine.h"

#include <stdatomic.h>

enum { SMALL_FILE_BYTES = 1 << 20, MOST_FILES_REDUCED_AT_ONCE = 8 };

struct slot {
    enum load_outcome outcome;
    struct profile *part;
    struct error *failure;
    bool is_copy; /* of another input */
};

struct loader {
    const struct input_files *files;
    const struct load_options *options;
    struct slot *slots;
    atomic_size_t first_failure; /* later files need not be read */
};

static const char *path_of(const struct profile *part)
{
    return profile_text(part, part->recordings.items[0].path);
}

/* Keeps what describes the recordings, and lets their contents go. */
static void hollow_out(struct profile *part)
{
    struct strings kept = { 0 };
    VEC_EACH(lane, part->lanes)
        lane_free(lane);
    VEC_FREE(part->lanes);
    VEC_FREE(part->labels);
    tuple_index_free(&part->label_index);
    series_set_free(&part->series);
    VEC_EACH(recording, part->recordings) {
        recording->path = strings_add(&kept, profile_text(part, recording->path));
        recording->name = strings_add(&kept, profile_text(part, recording->name));
        VEC_FREE(recording->facts);
    }
    uint32_t producer = strings_add(&kept, part->producer);
    strings_free(&part->strings);
    part->strings = kept;
    part->producer = profile_text(part, producer);
    part->call_count = 0;
}

static bool settle(const struct loader *loader, struct profile *part, struct error *err)
{
    const struct load_options *options = loader->options;
    bool was_rows = part->log != NULL;
    if (part->log && same_text(part->producer, SPARK_PRODUCER))
        spark_make_lanes(part);
    if (part->log)
        log_make_series(part);
    if (was_rows && !profile_measure(part, err))
        return error_prefix(err, path_of(part));
    VEC_EACH(lane, part->lanes)
        part->recordings.items[lane->recording].span_count += lane->side == SIDE_NEITHER ? 0 : lane->count;
    if (options->reduce && !options->reduce(options->context, part, err))
        return false;
    if (options->reduce)
        hollow_out(part);
    return true;
}

static void load_slot(void *context, size_t index, size_t worker)
{
    (void)worker;
    struct loader *loader = context;
    struct slot *slot = &loader->slots[index];
    struct error err = { 0 };
    if (index > loader->first_failure)
        return;
    slot->outcome = load_file(loader->files->list.items[index].path, loader->options, &slot->part, &err);
    if (slot->outcome == LOAD_DONE) {
        VEC_EACH(recording, slot->part->recordings)
            recording->input = (uint32_t)index;
        if (!slot->part->log && !settle(loader, slot->part, &err))
            slot->outcome = LOAD_FAILED;
    }
    if (slot->outcome == LOAD_FAILED || slot->outcome == LOAD_EMPTY)
        slot->failure = memcpy(NEW(struct error), &err, sizeof err);
    for (size_t first = loader->first_failure; slot->outcome == LOAD_FAILED && index < first;)
        if (atomic_compare_exchange_weak(&loader->first_failure, &first, index))
            break;
}

/* A thread for each file is the most efficient, unless a few large files would leave threads idle. */
static size_t files_at_once(const struct loader *loader)
{
    uint64_t total = 0, largest = 0;
    VEC_EACH(file, loader->files->list) {
        total += file->size;
        largest = file->is_pipe ? UINT64_MAX / MAX_WORKERS / 2 : MAX(largest, file->size);
    }
    progress_begin(largest > total ? 0 : total);
    size_t workers = parallel_workers(loader->options->reduce ? MOST_FILES_REDUCED_AT_ONCE : MAX_WORKERS);
    bool balanced = largest <= SMALL_FILE_BYTES || largest * workers * 2 <= total;
    return balanced && !loader->options->take_log_rows ? workers : 1;
}

static size_t folder_length(const char *path)
{
    return strrchr(path, '/') ? (size_t)(strrchr(path, '/') - path) : 0;
}

/* The pieces of a log are one log, and the Spark files of one directory are one recording. */
static bool continues(const struct profile *first, const char *first_path, const struct profile *next)
{
    size_t length = folder_length(first_path);
    return first->log && next->log &&
           (!same_text(first->producer, SPARK_PRODUCER) ||
            (length == folder_length(path_of(next)) && strncmp(first_path, path_of(next), length) == 0));
}

static bool join_rows(struct profile *first, const char *first_path, const struct profile *next, struct error *err)
{
    struct recording *recording = &first->recordings.items[0];
    size_t length = folder_length(first_path);
    struct slice folder = length ? (struct slice){ first_path, length } : slice_of(".");
    const char *slash = memrchr(folder.bytes, '/', folder.length);
    recording->path = strings_intern(&first->strings, folder);
    recording->name =
        strings_intern(&first->strings, slash ? slice_between(slash + 1, folder.bytes + folder.length) : folder);
    recording->event_count += next->recordings.items[0].event_count;
    VEC_EACH(notice, next->notices.list)
        notices_add(&first->notices, *notice);
    return log_absorb(first->log, next->log, err) || error_prefix(err, path_of(next));
}

static bool check_one_producer(const struct profile *first, const struct profile *next, struct error *err)
{
    return same_text(first->producer, next->producer) ||
           error_set(
               err, ERROR_USAGE,
               "%s is from %s and %s from %s, which cannot be pooled; to set them side by side, use `proftop compare`",
               path_of(first), first->producer, path_of(next), next->producer);
}

/* A trace with no spans or samples does not show its producer, so it may go with any. */
static void adopt_producer(const struct loader *loader)
{
    const struct profile *telling = NULL;
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < loader->files->list.count; i++) {
            struct profile *part = loader->slots[i].part;
            bool is_blank = part && !part->log && !part->recordings.items[0].span_count && !part->series.list.count;
            if (part && !is_blank && !part->log && !telling)
                telling = part;
            if (is_blank && telling)
                profile_set_producer(part, telling->producer);
        }
    }
}

/* Frees the COUNT PARTS that are exports of others among them, and leaves NULL in their places. */
static bool drop_copies(const struct loader *loader, struct profile **parts, size_t count, struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        const struct profile *original = NULL;
        uint32_t input = parts[i] ? parts[i]->recordings.items[0].input : NO_ID;
        if (input == NO_ID || !loader->files->list.items[input].was_found)
            continue;
        enum likeness likeness = likeness_of(parts[i], parts, count, &original);
        if (likeness == NOT_A_COPY)
            continue;
        if (likeness == PARTLY_A_COPY || (parts[i]->log && loader->options->take_log_rows))
            return error_set(err, ERROR_USAGE, "%s holds a copy of %s, which would count twice; name the files to read",
                             path_of(parts[i]), path_of(original));
        loader->slots[input].is_copy = true;
        profile_free(parts[i]);
        parts[i] = NULL;
    }
    return true;
}

static size_t close_gaps(struct profile **parts, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (parts[i])
            parts[kept++] = parts[i];
    return kept;
}

static bool join_pieces(struct profile **parts, size_t count, struct error *err)
{
    const char *first_path = count ? path_of(parts[0]) : NULL;
    for (size_t first = 0, i = 1; i < count; i++) {
        if (!check_one_producer(parts[0], parts[i], err))
            return false;
        if (!continues(parts[first], first_path, parts[i])) {
            if (parts[i]->log || !parts[first]->log) /* an export may lie among Spark's files */
                first_path = path_of(parts[first = i]);
            continue;
        }
        if (!join_rows(parts[first], first_path, parts[i], err))
            return false;
        profile_free(parts[i]);
        parts[i] = NULL;
    }
    return true;
}

/* Moves the parts out of the slots. Returns how many there are, or 0 on error. */
static size_t gather_parts(const struct loader *loader, struct profile **parts, struct error *err)
{
    size_t count = loader->files->list.count;
    adopt_producer(loader);
    for (size_t i = 0; i < count; i++) {
        parts[i] = loader->slots[i].part;
        loader->slots[i].part = NULL;
    }
    bool ok = drop_copies(loader, parts, count, err);
    count = close_gaps(parts, count);
    ok = ok && join_pieces(parts, count, err);
    for (size_t i = 0; ok && i < count; i++)
        ok = !parts[i] || !parts[i]->log || settle(loader, parts[i], err);
    ok = ok && drop_copies(loader, parts, count, err); /* Spark's files are a recording only now */
    for (count = close_gaps(parts, count); !ok && count; count--)
        profile_free(parts[count - 1]);
    return count;
}

static void explain_nothing_loaded(const struct loader *loader, struct error *err)
{
    char ranks[200];
    for (size_t i = 0; i < loader->files->list.count; i++) {
        if (loader->slots[i].outcome == LOAD_OTHER_RANK) {
            error_set(err, ERROR_USAGE, "no input has rank %s",
                      number_list_format(loader->options->ranks, ranks, sizeof ranks));
            return;
        }
    }
    *err = *loader->slots[0].failure;
}

static void note_skipped_files(const struct loader *loader, struct profile *profile)
{
    for (size_t i = 0; i < loader->files->list.count; i++) {
        const char *path = loader->files->list.items[i].path;
        if (loader->slots[i].outcome == LOAD_EMPTY && !spark_is_known_file(path))
            notices_add(&profile->notices,
                        (struct notice){ path, "the file is empty, and was skipped", NULL, NOTICE_DAMAGE, 1, ABSENT });
        if (loader->slots[i].is_copy)
            notices_add(&profile->notices, (struct notice){ path, "it is an export of files beside it, and was skipped",
                                                            NULL, NOTICE_DOUBT, 1, ABSENT });
    }
}

struct profile *load_profile(const struct input_files *files, const struct load_options *options, struct error *err)
{
    size_t count = files->list.count, part_count = 0;
    struct loader loader = { files, options, NEW_ARRAY(struct slot, count), SIZE_MAX };
    struct profile **parts = NEW_ARRAY(struct profile *, count), *profile = NULL;
    parallel_run(files_at_once(&loader), count, load_slot, &loader);
    err->kind = ERROR_NONE;
    if (loader.first_failure != SIZE_MAX)
        *err = *loader.slots[loader.first_failure].failure;
    else
        part_count = gather_parts(&loader, parts, err);
    if (part_count)
        profile = profile_combine(parts, part_count, err);
    else if (err->kind == ERROR_NONE)
        explain_nothing_loaded(&loader, err);
    if (profile)
        note_skipped_files(&loader, profile);
    for (size_t i = 0; i < count; i++) {
        profile_free(loader.slots[i].part);
        mem_free(loader.slots[i].failure);
    }
    mem_free(loader.slots);
    mem_free(parts);
    return profile;
}
