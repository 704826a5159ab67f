#include "input/files.h"

#include "base/minmax.h"
#include "input/recognise.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

enum { DEEPEST_SEARCH = 6, MOST_FOLDERS_SEARCHED = 2000, MOST_CANDIDATES_SHOWN = 6 };

typedef VEC(const char *) path_list;

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* A trace that is empty or cannot be opened is kept, so that it gets its notice or error. */
static bool holds_profile(const char *path, const struct stat *status)
{
    struct error unused;
    struct source *source = status->st_size ? source_open(path, false, &unused) : NULL;
    bool holds = source && source->head.length
                     ? is_plainly_a_profile(buffer_slice(&source->head))
                     : ends_with(path, ".json") || ends_with(path, ".json.gz") || ends_with(path, ".json.zst");
    source_close(source);
    return holds;
}

/* Adds the folder's profiles to FILES and its folders to BELOW. */
static bool list_folder(struct input_files *files, const char *folder, path_list *below, struct error *err)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, is_visible, versionsort);
    if (count < 0)
        return error_set(err, ERROR_IO, "%s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *path =
            arena_printf(&files->arena, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", entries[i]->d_name);
        struct stat status;
        bool exists = stat(path, &status) == 0;
        if (exists && S_ISDIR(status.st_mode))
            VEC_PUSH(*below, path);
        else if (exists && S_ISREG(status.st_mode) && holds_profile(path, &status))
            VEC_PUSH(files->list, (struct input_file){ path, (uint64_t)status.st_size, .was_found = true });
        free(entries[i]);
    }
    free(entries);
    return true;
}

static bool refuse_choice(const char *folder, const path_list *candidates, struct error *err)
{
    if (!candidates->count)
        return error_set(err, ERROR_FORMAT, "%s: no profiles in this directory or below it", folder);
    struct buffer names = { 0 };
    for (size_t i = 0; i < MIN(candidates->count, MOST_CANDIDATES_SHOWN); i++)
        buffer_printf(&names, "%s%s", i ? ", " : "", candidates->items[i]);
    if (candidates->count > MOST_CANDIDATES_SHOWN)
        buffer_printf(&names, " and %zu more", candidates->count - MOST_CANDIDATES_SHOWN);
    error_set(err, ERROR_USAGE, "%s: several directories below it hold profiles; name one: %s", folder,
              buffer_text(&names));
    buffer_free(&names);
    return false;
}

static bool add_folder(struct input_files *files, const char *folder, struct error *err)
{
    path_list queue = { 0 }, candidates = { 0 };
    size_t before = files->list.count;
    bool ok = list_folder(files, folder, &queue, err);
    if (ok && files->list.count == before) {
        size_t depth = 1, level_end = queue.count;
        for (size_t i = 0; i < MIN(queue.count, MOST_FOLDERS_SEARCHED) && depth <= DEEPEST_SEARCH; i++) {
            size_t found = files->list.count;
            struct error unreadable; /* only the folder that was named must be readable */
            if (list_folder(files, queue.items[i], &queue, &unreadable) && files->list.count > found)
                VEC_PUSH(candidates, queue.items[i]);
            if (i + 1 == level_end) {
                depth++;
                level_end = queue.count;
            }
        }
        ok = candidates.count == 1 || refuse_choice(folder, &candidates, err);
    }
    VEC_FREE(queue);
    VEC_FREE(candidates);
    return ok;
}

bool input_files_add(struct input_files *files, const char *path, struct error *err)
{
    struct stat status = { 0 };
    if (!same_text(path, "-") && stat(path, &status) != 0)
        return error_set(err, ERROR_IO, "%s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return add_folder(files, path, err);
    VEC_PUSH(files->list, (struct input_file){ arena_text(&files->arena, slice_of(path)), (uint64_t)status.st_size,
                                               .is_pipe = !S_ISREG(status.st_mode) });
    return true;
}

bool input_files_have_pipe(const struct input_files *files)
{
    VEC_EACH(file, files->list)
        if (file->is_pipe)
            return true;
    return false;
}

bool input_files_exclude(const struct input_files *files, const char *path, struct error *err)
{
    struct stat other, own;
    if (stat(path, &other) != 0 || !S_ISREG(other.st_mode))
        return true;
    VEC_EACH(file, files->list) {
        bool exists = (same_text(file->path, "-") ? fstat(STDIN_FILENO, &own) : stat(file->path, &own)) == 0;
        if (exists && own.st_dev == other.st_dev && own.st_ino == other.st_ino)
            return error_set(err, ERROR_IO, "%s: is an input, and will not be written over", path);
    }
    return true;
}

void input_files_free(struct input_files *files)
{
    VEC_FREE(files->list);
    arena_free(&files->arena);
}
