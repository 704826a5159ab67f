/* The summary and the comparison as Deeplearning4j's ProfileAnalyzer lays them out, less its faults. */
#pragma once

#include "draw/table.h"
#include "output/escape.h"

#include <stdio.h>

enum dl4j_order { BY_FIRST_PCT, BY_SECOND_PCT, BY_RATIO };

struct dl4j_layout {
    bool as_csv;
    struct csv_style style;
    enum dl4j_order order;
    bool reverse;
    size_t limit;
    const char *names[2]; /* may be NULL */
};

void write_dl4j_summary(FILE *file, const struct table_view *ops, const struct dl4j_layout *layout);
void write_dl4j_comparison(FILE *file, const struct table *comparison, const struct dl4j_layout *layout);
