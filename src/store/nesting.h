/* Parents and self time, on a sorted lane. */
#pragma once

#include "store/lane.h"

/* How far a child may outlast its parent: profilers round start and duration separately. */
enum { OVERHANG_NS = 1000 };

/* Whether each span starts later than the one before, and after it ends. Such a lane is sorted and needs no nesting. */
bool lane_is_in_single_file(const struct lane *lane);
/* Fills the parent column. */
void lane_find_parents(struct lane *lane);
/* Fills the self column: each moment goes to the last-started span that is open then. It needs no parents. */
void lane_share_out_time(struct lane *lane);
/* Marks each span that is the only child of one with the same label as part of that call. */
void lane_fold_only_children(struct lane *lane);
/* The spans that hold one, outermost first, and then NO_ID. Free with mem_free. */
uint32_t *lane_holders(const struct lane *lane, uint32_t index);
