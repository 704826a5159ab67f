/* Reads an Arrow IPC file or stream, a record batch at a time. */
#pragma once

#include "arrow/batch.h"

struct arrow_consumer {
    const bool *wanted; /* by field; NULL for all */
    arrow_intern *intern;
    /* COLUMNS is by field, NULL where not wanted. Cells are as arrow_batch_read gives them, dictionaries resolved. */
    bool (*take)(void *context, int64_t *const *columns, size_t row_count, struct error *err);
    void *context;
};

bool arrow_read(const struct arrow_input *input, const struct arrow_index *index, const struct arrow_consumer *consumer,
                struct error *err);
