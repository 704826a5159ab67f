/* Sorting and selection. Every sort here is stable. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef bool sort_before(const void *context, uint32_t a, uint32_t b);

uint32_t *order_new(size_t count); /* 0, 1, 2... Free with mem_free */
/* Close to linear when ORDER is nearly sorted, as the spans of a lane are. */
void sort_order(uint32_t *order, size_t count, sort_before *before, const void *context);
/* Sorts KEYS ascending and moves ORDER with them. */
void sort_by_keys(int64_t *keys, uint32_t *order, size_t count);

/* Calls BODY, in parallel, for each run of two or more equal KEYS that starts before place WANTED. */
typedef void tie_body(void *context, size_t first, size_t end);
void each_tie(const int64_t *keys, size_t count, size_t wanted, tie_body *body, void *context);
/* Sorts ORDER by the bytes of each item's text. */
void sort_by_texts(uint32_t *order, size_t count, const char *(*text_of)(const void *context, uint32_t item),
                   const void *context);

/* The index of the first of the ascending VALUES that is not below WANTED. */
size_t lower_bound(const int64_t *values, size_t count, int64_t wanted);
/* The same, and quicker if it is close to GUESS. */
size_t lower_bound_near(const int64_t *values, size_t count, int64_t wanted, size_t guess);
/* The nearest-rank position of a share given in thousandths. COUNT is not 0. */
size_t nearest_rank(size_t count, unsigned per_mille);
/* Moves the value that belongs at RANK there, with none larger before it and none smaller after. */
int64_t select_rank(int64_t *values, size_t count, size_t rank);
/* An exact nearest-rank percentile; reorders VALUES. */
int64_t select_per_mille(int64_t *values, size_t count, unsigned per_mille);
