#include "store/log.h"

#include "base/minmax.h"
#include "base/units.h"

void log_add_column(struct log *log, const char *name, enum log_type type, enum log_role role)
{
    struct log_column column = { .name = arena_text(&log->strings.arena, slice_of(name)), .type = type, .role = role };
    for (size_t row = 0; row < log->row_count; row++)
        packed_add(&column.values, ABSENT);
    VEC_PUSH(log->columns, column);
}

const struct log_column *log_column_with_role(const struct log *log, enum log_role role)
{
    VEC_EACH(column, log->columns)
        if (column->role == role)
            return column;
    return NULL;
}

const struct log_column *log_column_named(const struct log *log, const char *name)
{
    VEC_EACH(column, log->columns)
        if (same_text(column->name, name))
            return column;
    return NULL;
}

static void append_column(struct log_column *column, const struct log *from, const uint32_t *string_ids)
{
    const struct log_column *source = log_column_named(from, column->name);
    for (size_t first = 0; first < from->row_count; first += PACKED_BLOCK) {
        int64_t values[PACKED_BLOCK];
        size_t count = MIN(from->row_count - first, PACKED_BLOCK);
        if (source)
            packed_read(&source->values, first, count, values);
        for (size_t i = 0; i < count; i++) {
            if (!source)
                values[i] = ABSENT;
            else if (column->type == LOG_TEXT && values[i] != ABSENT)
                values[i] = string_ids[values[i]];
        }
        packed_add_all(&column->values, values, count);
    }
}

bool log_absorb(struct log *log, const struct log *from, struct error *err)
{
    VEC_EACH(column, from->columns) {
        const struct log_column *known = log_column_named(log, column->name);
        if (known && known->type != column->type)
            return error_set(err, ERROR_FORMAT, "column %s has another type than in the earlier files", column->name);
        if (!known)
            log_add_column(log, column->name, column->type, column->role);
    }
    uint32_t *string_ids = strings_absorb(&log->strings, &from->strings);
    VEC_EACH(column, log->columns)
        append_column(column, from, string_ids);
    log->row_count += from->row_count;
    mem_free(string_ids);
    return true;
}

void log_clear_rows(struct log *log)
{
    VEC_EACH(column, log->columns)
        packed_free(&column->values);
    log->row_count = 0;
}

void log_free(struct log *log)
{
    if (!log)
        return;
    log_clear_rows(log);
    VEC_FREE(log->columns);
    strings_free(&log->strings);
    mem_free(log);
}
