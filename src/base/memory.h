/* The heap, behind one counter. Allocation never returns NULL: past the limit it calls the fatal hook. */
#pragma once

#include "base/error.h"

#include <stddef.h>

void *mem_zeroed(size_t count, size_t size);
void *mem_resize(void *block, size_t count, size_t size); /* new bytes are not cleared; block may be NULL */
/* For a hash table. Reading an untouched page and then writing it faults twice, and the second stops every thread. */
void *mem_zeroed_now(size_t count, size_t size);
/* For what one thread writes often: no other block of this kind shares a cache line with it. */
void *mem_zeroed_apart(size_t count, size_t size);
void mem_free(void *block);
char *mem_strdup(const char *text);

#define NEW(type) ((type *)mem_zeroed(1, sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)mem_zeroed((count), sizeof(type)))
#define NEW_UNCLEARED(type, count) ((type *)mem_resize(NULL, (count), sizeof(type)))

/* Call these three before any thread starts. The hook must not return. */
void mem_set_up(void);
void mem_set_limit(size_t bytes);
void mem_set_fatal_hook(void (*hook)(const char *message));

/* For when thousands of small blocks will grow side by side. From now on they get huge pages too, and freed memory is
 * kept for longer. */
void mem_expect_many_blocks(void);
void mem_give_back(void); /* returns freed pages from the middle of the heap */
size_t mem_in_use(void);
size_t mem_limit(void);
/* 80% of what the machine, or this process's cgroup, has free. */
size_t mem_default_limit(void);
/* Readers call this as they go. It fails, with ERROR_MEMORY, while there is still room to index what was read. */
bool mem_check_headroom(struct error *err);
