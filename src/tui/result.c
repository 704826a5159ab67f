#include "tui/result.h"

struct result *result_new(void)
{
    static uint64_t last_serial;
    struct result *result = NEW(struct result);
    result->references = 1;
    result->serial = ++last_serial;
    return result;
}

struct result *result_keep(struct result *result)
{
    if (result)
        result->references++;
    return result;
}

void result_drop(struct result **slot)
{
    struct result *result = *slot;
    *slot = NULL;
    if (!result || --result->references)
        return;
    page_free(&result->page);
    marks_free(result->marks);
    call_index_free(result->call_index);
    path_sums_free(result->path_sums);
    call_paths_free(result->paths);
    timeline_free(result->timeline);
    for (int side = 0; side < 2; side++) {
        naming_free(result->namings[side]);
        profile_free(result->profiles[side]);
    }
    if (result->job)
        job_free(result->job);
    mem_free(result->job);
    mem_free(result->colours);
    mem_free(result->text_ranks);
    if (!result->source || result->order != result->source->order)
        mem_free(result->order);
    mem_free(result->percentiles);
    result_drop(&result->names);
    result_drop(&result->source);
    mem_free(result);
}

struct result *result_table_owner(struct result *result)
{
    while (result->source && result->source->table == result->table)
        result = result->source;
    return result;
}
