#include "input/load_file.h"

#include "input/args.h"
#include "input/arrow_file.h"
#include "input/json/values.h"
#include "input/recognise.h"
#include "input/rows/reader.h"
#include "input/rows/spark.h"
#include "input/trace/reader.h"

#include <ctype.h>

static int64_t rank_in_name(const char *name)
{
    for (const char *word = name; (word = strcasestr(word, "rank")); word++) {
        const char *digits = word + strlen("rank");
        digits += *digits == '-' || *digits == '_';
        if (is_digit(*digits) && (word == name || !isalpha((unsigned char)word[-1])))
            return json_scaled((struct slice){ digits, strspn(digits, "0123456789") }, 0);
    }
    return ABSENT;
}

static bool is_wanted(const struct load_options *options, const struct profile *part)
{
    bool wanted = !options->ranks;
    VEC_EACH(recording, part->recordings)
        wanted = wanted || number_list_has(options->ranks, recording->rank);
    return wanted;
}

static enum load_outcome read_source(struct source *source, const char *path, const struct load_options *options,
                                     struct profile *part, struct error *err)
{
    struct layout layout;
    enum input_format format = recognise_input(source, path, &layout, err);
    if (format == INPUT_UNKNOWN || format == INPUT_EMPTY)
        return format == INPUT_EMPTY ? LOAD_EMPTY : LOAD_FAILED;
    struct recording *recording = &part->recordings.items[0];
    if (format == INPUT_TRACE) {
        int64_t early_rank = options->ranks ? trace_early_rank(buffer_slice(&source->head)) : ABSENT;
        if (early_rank != ABSENT && !number_list_has(options->ranks, early_rank))
            return LOAD_OTHER_RANK;
        recording->rank = rank_in_name(profile_text(part, recording->name));
    }
    bool ok = format == INPUT_TRACE  ? trace_read(source, options, part, err)
              : format == INPUT_ROWS ? rows_read(source, &layout, options, part, err)
                                     : arrow_file_read(source, options, part, err);
    if (!ok && err->kind == ERROR_FORMAT && source_damage(source))
        error_prefix(err, source_damage(source));
    if (!ok)
        return LOAD_FAILED;
    if (source_damage(source))
        profile_add_damage(part, source_damage(source), 1, (int64_t)source->decoded);
    if (source->compression && !part->is_restored)
        profile_add_fact(part, "compression", "%s, %s unpacked", source->compression,
                         format_bytes((double)source->decoded).text);
    if (part->log && same_text(part->producer, SPARK_PRODUCER))
        spark_add_key(part);
    return is_wanted(options, part) ? LOAD_DONE : LOAD_OTHER_RANK;
}

enum load_outcome load_file(const char *path, const struct load_options *options, struct profile **part,
                            struct error *err)
{
    const char *shown = same_text(path, "-") ? "(stdin)" : path;
    struct source *source = source_open(path, options->keep_text, err);
    *part = profile_new(shown);
    enum load_outcome outcome = source ? read_source(source, path, options, *part, err) : LOAD_FAILED;
    if (outcome == LOAD_DONE && options->keep_text && !(*part)->log)
        args_keep_source(&(*part)->recordings.items[0], source);
    else
        source_close(source);
    if (outcome == LOAD_FAILED || outcome == LOAD_EMPTY)
        error_prefix(err, shown);
    if (outcome != LOAD_DONE) {
        profile_free(*part);
        *part = NULL;
    }
    return outcome;
}
