#include "base/memory.h"

#include "base/minmax.h"
#include "base/units.h"

#include <malloc.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE_BYTES = 2 << 20, CACHE_LINE_BYTES = 128 };
enum { HEAP_BLOCK_BYTES = 4 << 20 }; /* once the heaps are huge, smaller blocks always come from them */

static atomic_size_t bytes_in_use;
static atomic_bool has_huge_heaps;
static size_t limit_bytes = SIZE_MAX;
static void (*fatal_hook)(const char *message);

static bool limit_error(struct error *err)
{
    return error_set(err, ERROR_MEMORY,
                     "needs more than the %s of memory allowed; load fewer ranks with --rank, or raise --max-memory",
                     format_bytes((double)limit_bytes).text);
}

static _Noreturn void fail(const char *message)
{
    if (fatal_hook)
        fatal_hook(message);
    abort();
}

static size_t admit(size_t count, size_t size, size_t released)
{
    size_t bytes;
    size_t held = mem_in_use() - released;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > limit_bytes || held > limit_bytes - bytes) {
        struct error err;
        limit_error(&err);
        fail(err.text);
    }
    return MAX(bytes, 1);
}

/* Faulting in small pages costs more than parsing the text that fills them. */
static void prefer_huge_pages(void *block, size_t bytes)
{
    size_t into_page = (uintptr_t)block % (size_t)getpagesize();
    madvise((char *)block - into_page, bytes + into_page, MADV_HUGEPAGE);
}

/* Only untouched memory can become huge pages, so every so often what lies ahead of a block is asked for. */
static void prefer_huge_pages_ahead(void *block, size_t bytes)
{
    enum { EVERY_BYTES = HUGE_PAGE_BYTES / 8 };
    if ((uintptr_t)block % EVERY_BYTES + bytes + sizeof(max_align_t) >= EVERY_BYTES)
        prefer_huge_pages(block, bytes + (size_t)4 * HUGE_PAGE_BYTES);
}

static void *account(void *block, size_t released)
{
    if (!block)
        fail("out of memory; load fewer ranks with --rank");
    size_t bytes = malloc_usable_size(block);
    atomic_fetch_add_explicit(&bytes_in_use, bytes - released, memory_order_relaxed);
    if (bytes < HEAP_BLOCK_BYTES && atomic_load_explicit(&has_huge_heaps, memory_order_relaxed))
        prefer_huge_pages_ahead(block, bytes);
    else if (bytes >= HUGE_PAGE_BYTES)
        prefer_huge_pages(block, bytes);
    return block;
}

void *mem_zeroed(size_t count, size_t size)
{
    return account(calloc(1, admit(count, size, 0)), 0);
}

void *mem_resize(void *block, size_t count, size_t size)
{
    size_t released = malloc_usable_size(block);
    return account(realloc(block, admit(count, size, released)), released);
}

void *mem_zeroed_now(size_t count, size_t size)
{
    void *block = mem_resize(NULL, count, size);
    return memset(block, 0, count * size);
}

void *mem_zeroed_apart(size_t count, size_t size)
{
    return mem_zeroed(count + CACHE_LINE_BYTES / size + 1, size);
}

void mem_free(void *block)
{
    if (!block)
        return;
    atomic_fetch_sub_explicit(&bytes_in_use, malloc_usable_size(block), memory_order_relaxed);
    free(block);
}

char *mem_strdup(const char *text)
{
    return account(strdup(text), 0);
}

/* Left to itself, malloc learns to keep blocks of up to 32 MiB after they are freed, and to move them when they grow.
 */
void mem_set_up(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, HUGE_PAGE_BYTES / 2);
    mallopt(M_TRIM_THRESHOLD, HUGE_PAGE_BYTES);
    mallopt(M_TOP_PAD, HUGE_PAGE_BYTES / 2);
#endif
}

/* A heap that grows a little at a time never has room for a huge page. A thread's heap is padded only when it is made.
 */
void mem_expect_many_blocks(void)
{
#ifdef __GLIBC__
    enum { WHOLE_HEAP_BYTES = 64 << 20 };
    mallopt(M_MMAP_THRESHOLD, HEAP_BLOCK_BYTES);
    mallopt(M_TOP_PAD, WHOLE_HEAP_BYTES);
#endif
    atomic_store_explicit(&has_huge_heaps, true, memory_order_relaxed);
}

void mem_set_limit(size_t bytes)
{
    limit_bytes = bytes;
}

void mem_set_fatal_hook(void (*hook)(const char *message))
{
    fatal_hook = hook;
}

void mem_give_back(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

size_t mem_in_use(void)
{
    return atomic_load_explicit(&bytes_in_use, memory_order_relaxed);
}

size_t mem_limit(void)
{
    return limit_bytes;
}

bool mem_check_headroom(struct error *err)
{
    return mem_in_use() <= limit_bytes / 2 || limit_error(err);
}

/* The number after KEY at the start of a line of FOLDER/NAME, or SIZE_MAX. */
static size_t read_figure(const char *folder, const char *name, const char *key)
{
    char line[1024];
    snprintf(line, sizeof line, "%s/%s", folder, name);
    FILE *file = fopen(line, "re");
    size_t figure = SIZE_MAX;
    while (file && figure == SIZE_MAX && fgets(line, sizeof line, file)) {
        char *end = NULL;
        size_t value = strncmp(line, key, strlen(key)) == 0 ? strtoull(line + strlen(key), &end, 10) : 0;
        if (end && end != line + strlen(key))
            figure = value;
    }
    if (file)
        fclose(file);
    return figure;
}

/* A scheduler may set the limit on any ancestor of our cgroup. Page cache is reclaimable, so it is not counted. */
static size_t cgroup_free_bytes(const char *root, const char *path, const char *limit_file, const char *used_key)
{
    char folder[768];
    size_t free_bytes = SIZE_MAX;
    snprintf(folder, sizeof folder, "%s%s", root, path);
    for (; strlen(folder) >= strlen(root); *strrchr(folder, '/') = '\0') {
        size_t limit = read_figure(folder, limit_file, "");
        size_t used = limit == SIZE_MAX ? SIZE_MAX : read_figure(folder, "memory.stat", used_key);
        if (used != SIZE_MAX)
            free_bytes = MIN(free_bytes, limit - MIN(used, limit));
    }
    return free_bytes;
}

size_t mem_default_limit(void)
{
    size_t available_kib = read_figure("/proc", "meminfo", "MemAvailable:");
    size_t free_bytes = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)getpagesize();
    if (available_kib != SIZE_MAX)
        free_bytes = available_kib * 1024;

    char line[512];
    FILE *groups = fopen("/proc/self/cgroup", "re");
    while (groups && fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        const char *version1 = strstr(line, ":memory:");
        size_t in_group = SIZE_MAX;
        if (strncmp(line, "0::", 3) == 0)
            in_group = cgroup_free_bytes("/sys/fs/cgroup", line + 3, "memory.max", "anon ");
        else if (version1)
            in_group = cgroup_free_bytes("/sys/fs/cgroup/memory", version1 + 8, "memory.limit_in_bytes", "total_rss ");
        free_bytes = MIN(free_bytes, in_group);
    }
    if (groups)
        fclose(groups);
    return free_bytes / 5 * 4;
}
