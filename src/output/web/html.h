/* A report as one HTML file that makes no outside request. */
#pragma once

#include "analysis/report.h"

#include <stdio.h>

void write_html(FILE *file, const struct report *report);
