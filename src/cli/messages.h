/* All that goes to standard error: errors, notices and progress. */
#pragma once

#include "store/notice.h"

/* One line, whatever bytes the text holds. */
void tell_user(const char *text);
void print_notices(const struct notices *notices);
/* Shows progress once work has taken 100 ms, if standard error is a terminal. */
void start_progress(void);
/* Erases it for good. Safe in a signal handler. */
void end_progress(void);
