/* Small JSON documents, through cJSON. */
#pragma once

#include "base/slice.h"

#include <cJSON.h>

/* NULL if TEXT does not start with a valid value. Any thread may call it. Free with cJSON_Delete. */
cJSON *json_parse(struct slice text);
