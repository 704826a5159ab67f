/* Which rows of a log are in scope. */
#pragma once

#include "analysis/scope.h"
#include "store/log.h"

/* For each row, whether its time is in the range; NULL if every row is. Free with mem_free. */
uint8_t *log_rows_in_scope(const struct query *query);
