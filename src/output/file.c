#include "output/file.h"

#include "base/memory.h"
#include "base/slice.h"

#include <errno.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Newest first, so a folder's files are removed before it. Entries are never freed, since a signal may come at any
 * time. */
struct leftover {
    struct leftover *older;
    atomic_bool wanted_gone;
    char path[];
};

static struct leftover *_Atomic leftovers;

static struct leftover *register_path(const char *path)
{
    struct leftover *entry = mem_zeroed(1, sizeof *entry + strlen(path) + 1);
    memcpy(entry->path, path, strlen(path) + 1);
    entry->wanted_gone = true;
    entry->older = leftovers;
    leftovers = entry;
    return entry;
}

/* Settles every entry from the newest down to LAST, or all of them for NULL. */
static void settle(const struct leftover *last, bool remove)
{
    for (struct leftover *entry = leftovers; entry; entry = entry == last ? NULL : entry->older) {
        if (entry->wanted_gone && remove && unlink(entry->path) != 0)
            rmdir(entry->path);
        entry->wanted_gone = false;
    }
}

void output_abandon_all(void)
{
    settle(NULL, true);
}

static bool fail(const struct output *output, struct error *err)
{
    return error_set(err, ERROR_IO, "%s: cannot write: %s", output->shown, strerror(errno ? errno : EIO));
}

static ssize_t write_gzip(void *cookie, const char *bytes, size_t size)
{
    return (ssize_t)gzfwrite(bytes, 1, size, cookie);
}

static int close_gzip(void *cookie)
{
    return gzclose(cookie) == Z_OK ? 0 : EOF;
}

static FILE *open_descriptor(int fd, bool compressed)
{
    gzFile packed = compressed ? gzdopen(fd, "wb1") : NULL;
    FILE *file = !compressed ? fdopen(fd, "w")
                 : packed
                     ? fopencookie(packed, "w", (cookie_io_functions_t){ .write = write_gzip, .close = close_gzip })
                     : NULL;
    if (!file)
        close(fd);
    return file;
}

/* Beside the target, so that renaming cannot cross a file system; through a link, so that the link stays. */
static bool name_temporary(struct output *output, const char *path)
{
    char resolved[PATH_MAX], name[PATH_MAX];
    output->target = mem_strdup(realpath(path, resolved) ? resolved : path);
    while (output->target[1] && ends_with(output->target, "/"))
        output->target[strlen(output->target) - 1] = '\0';
    const char *slash = strrchr(output->target, '/');
    int length = snprintf(name, sizeof name, "%.*s.proftop-XXXXXX", slash ? (int)(slash + 1 - output->target) : 0,
                          output->target);
    output->temporary = mem_strdup(name);
    errno = ENAMETOOLONG;
    return length < (int)sizeof name;
}

static mode_t allowed(mode_t mode)
{
    mode_t mask = umask(077);
    umask(mask);
    return mode & ~mask;
}

bool output_open(struct output *output, const char *path, struct error *err)
{
    *output = (struct output){ .file = stdout, .shown = "standard output" };
    if (!path || same_text(path, "-") || same_text(path, "/dev/stdout"))
        return true;
    *output = (struct output){ .shown = path };
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!*path || (exists && !S_ISREG(old.st_mode))) {
        output->file = fopen(path, "we");
        return output->file || fail(output, err);
    }
    int fd = (!exists || access(path, W_OK) == 0) && name_temporary(output, path) ? mkstemp(output->temporary) : -1;
    if (fd >= 0) {
        output->registered = register_path(output->temporary);
        fchmod(fd, exists ? old.st_mode & 0777 : allowed(0666));
        output->file = open_descriptor(fd, ends_with(path, ".gz"));
    }
    return output->file || output_close(output, fail(output, err), err);
}

bool output_open_folder(struct output *output, const char *path, struct error *err)
{
    *output = (struct output){ .shown = path };
    if (!*path || !name_temporary(output, path) || !mkdtemp(output->temporary))
        return output_close(output, fail(output, err), err);
    output->registered = register_path(output->temporary);
    chmod(output->temporary, allowed(0777));
    return true;
}

static bool close_file(struct output *output)
{
    if (!output->file)
        return true;
    bool ok = fflush(output->file) == 0 && !ferror(output->file);
    int cause = errno;
    if (output->file != stdout && fclose(output->file) != 0 && ok)
        ok = false;
    else
        errno = cause;
    output->file = NULL;
    return ok;
}

bool output_next_file(struct output *output, const char *name, struct error *err)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", output->temporary, name);
    if (close_file(output))
        output->file = fopen(register_path(path)->path, "wxe");
    return output->file || fail(output, err);
}

bool output_close(struct output *output, bool keep, struct error *err)
{
    bool written = close_file(output);
    if (keep && (!written || (output->temporary && rename(output->temporary, output->target) != 0)))
        keep = errno == ENOTEMPTY
                   ? error_set(err, ERROR_IO, "%s: the directory is not empty; name a new one", output->shown)
                   : fail(output, err);
    if (output->registered)
        settle(output->registered, !keep);
    mem_free(output->target);
    mem_free(output->temporary);
    *output = (struct output){ 0 };
    return keep;
}
