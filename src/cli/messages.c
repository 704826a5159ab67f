#include "cli/messages.h"

#include "base/progress.h"
#include "base/text.h"
#include "base/units.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

enum { INTERVAL_NS = 100000000 };

static _Atomic int64_t next_showing_ns = INT64_MAX;
static atomic_bool is_showing;

static void show_progress(void)
{
    int64_t due_ns = next_showing_ns, now_ns = monotonic_ns();
    if (now_ns < due_ns || !atomic_compare_exchange_strong(&next_showing_ns, &due_ns, now_ns + INTERVAL_NS))
        return;
    struct progress progress = progress_now();
    is_showing = true;
    fprintf(stderr, "\rproftop: read %s%s%s\033[K", format_bytes((double)progress.done_bytes).text,
            progress.total_bytes ? " of " : "",
            progress.total_bytes ? format_bytes((double)progress.total_bytes).text : "");
}

void start_progress(void)
{
    if (!isatty(STDERR_FILENO))
        return;
    next_showing_ns = monotonic_ns() + INTERVAL_NS;
    progress_set_hook(show_progress);
}

static void erase_progress(void)
{
    static const char erase[] = "\r\033[K";
    if (atomic_exchange(&is_showing, false) && write(STDERR_FILENO, erase, sizeof erase - 1) < 0)
        next_showing_ns = INT64_MAX;
}

void end_progress(void)
{
    next_showing_ns = INT64_MAX;
    erase_progress();
}

void tell_user(const char *text)
{
    struct buffer line = { 0 };
    erase_progress();
    text_add_visible(&line, text);
    fprintf(stderr, "proftop: %s\n", buffer_text(&line));
    buffer_free(&line);
}

void print_notices(const struct notices *notices)
{
    struct buffer line = { 0 };
    VEC_EACH(notice, notices->list) {
        line.length = 0;
        buffer_add_text(&line, "notice: ");
        notice_format(notice, &line);
        tell_user(buffer_text(&line));
    }
    buffer_free(&line);
}
