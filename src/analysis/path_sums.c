#include "analysis/path_sums.h"

#include "base/progress.h"

struct parts {
    const struct selection *selection;
    const struct call_paths *paths;
    struct path_sum *of_part[MAX_WORKERS];
};

static void add_spans(void *context, const struct span_batch *batch, size_t part)
{
    const struct parts *all = context;
    const struct lane lane = all->selection->profile->lanes.items[batch->lane];
    const uint32_t *path_of = all->paths->of_span[batch->lane];
    int64_t room[SELECTION_BATCH];
    const int64_t *call_ns = selection_call_lengths(all->selection, batch, room);
    struct path_sum *sums = all->of_part[part];
    for (uint32_t k = 0, i = batch->first, l = batch->lane, count = batch->count; k < count; k++, i++)
        if (batch->rows[k] != NO_ID)
            path_sum_add_span(&sums[path_of[i]], &lane, (struct span_ref){ l, i }, call_ns[k] != NOT_A_CALL);
}

static struct path_sum *add_up(const struct selection *selection, const struct call_paths *paths)
{
    size_t path_count = paths->labels.nodes.count, part_count = selection_part_count(selection, path_count);
    struct parts all = { .selection = selection, .paths = paths };
    for (size_t part = 0; part < part_count; part++)
        all.of_part[part] = mem_zeroed_now(path_count, sizeof(struct path_sum));
    selection_share_out(selection, part_count, add_spans, &all);
    for (size_t part = 1; part < part_count; part++) {
        for (size_t path = 0; path < path_count; path++)
            path_sum_add(&all.of_part[0][path], &all.of_part[part][path]);
        mem_free(all.of_part[part]);
    }
    return all.of_part[0];
}

uint8_t *path_sums_needed(const struct path_sums *sums, const uint8_t *labels_kept)
{
    const struct trie_node *nodes = sums->paths->labels.nodes.items;
    uint8_t *is_needed = NEW_ARRAY(uint8_t, sums->paths->labels.nodes.count);
    for (size_t path = sums->paths->labels.nodes.count; path--;) {
        is_needed[path] |= path_has_spans(sums, labels_kept, path);
        if (nodes[path].parent != NO_ID)
            is_needed[nodes[path].parent] |= is_needed[path];
    }
    return is_needed;
}

void path_sums_name(struct path_sums *sums)
{
    const struct trie_node *nodes = sums->paths->labels.nodes.items;
    uint8_t *is_needed = path_sums_needed(sums, NULL);
    uint32_t *named = sums->names_of_path = ids_new(sums->paths->labels.nodes.count);
    for (size_t path = 0; path < sums->paths->labels.nodes.count && !cancel_requested(); path++) {
        if (!is_needed[path])
            continue;
        uint32_t caller = nodes[path].parent == NO_ID ? NO_ID : named[nodes[path].parent];
        named[path] = trie_child(&sums->names, caller, path_name(sums->selection, nodes[path].id));
    }
    trie_drop_index(&sums->names);
    mem_free(is_needed);
}

struct path_sums *path_sums_new(const struct query *query, const struct call_paths *paths, struct error *err)
{
    const struct profile *profile = query->profile;
    struct selection *selection =
        selection_new(query, profile_span_count(profile, SIDE_HOST) ? 1U << SIDE_HOST : default_side(profile), err);
    if (!selection)
        return NULL;
    struct path_sums *sums = NEW(struct path_sums);
    *sums = (struct path_sums){ selection, paths, .of_path = add_up(selection, paths) };
    path_sums_name(sums);
    if (cancel_check(err))
        return sums;
    path_sums_free(sums);
    return NULL;
}

void path_sums_free(struct path_sums *sums)
{
    if (!sums)
        return;
    selection_free(sums->selection);
    call_paths_free(sums->own_paths);
    mem_free(sums->of_path);
    mem_free(sums->is_cut);
    trie_free(&sums->names);
    mem_free(sums->names_of_path);
    mem_free(sums);
}
