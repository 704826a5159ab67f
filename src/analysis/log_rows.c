#include "analysis/log_rows.h"

#include "base/units.h"

uint8_t *log_rows_in_scope(const struct query *query)
{
    const struct log *log = query->profile->log;
    const struct log_column *time = log_column_with_role(log, ROLE_TIME);
    if (!time || (!query->scope->has_from && !query->scope->has_to))
        return NULL;
    struct window range = scope_range(query->scope);
    uint8_t *kept = NEW_UNCLEARED(uint8_t, log->row_count);
    for (size_t row = 0; row < log->row_count; row++) {
        int64_t ms = packed_get(&time->values, row);
        int64_t ns = ms == ABSENT ? 0 : ms * NS_PER_MS - query->profile->recordings.items[0].clock_ns;
        kept[row] = ms != ABSENT && ns >= range.from_ns && ns < range.to_ns;
    }
    return kept;
}
