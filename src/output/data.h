/* A table for programs: CSV or JSON, with every column and exact values. */
#pragma once

#include "draw/table.h"
#include "output/escape.h"

#include <stdio.h>

/* The view's chosen columns, or else all that are not only for people. */
struct column_choice data_columns(const struct table_view *view);
/* A number with all its digits. */
void add_exact_number(struct buffer *out, struct value value);
void write_csv(FILE *file, const struct table_view *view, struct csv_style style);
void write_json(FILE *file, const struct table_view *view);
