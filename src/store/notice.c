#include "store/notice.h"

#include "base/units.h"

#include <inttypes.h>

void notices_add(struct notices *notices, struct notice notice)
{
    /* A file's notices are added together, so the search ends at the previous file. */
    for (size_t i = notices->list.count; i-- && same_text(notices->list.items[i].file, notice.file);) {
        struct notice *known = &notices->list.items[i];
        if (same_text(known->what, notice.what)) {
            known->count += notice.count;
            if (notice.first_byte != ABSENT && (known->first_byte == ABSENT || notice.first_byte < known->first_byte))
                known->first_byte = notice.first_byte;
            return;
        }
    }
    notice.file = arena_text(&notices->arena, slice_of(notice.file));
    notice.what = arena_text(&notices->arena, slice_of(notice.what));
    if (notice.example)
        notice.example = arena_text(&notices->arena, slice_of(notice.example));
    VEC_PUSH(notices->list, notice);
}

bool notices_refuse_damage(const struct notices *notices, struct error *err)
{
    VEC_EACH(notice, notices->list) {
        if (notice->level != NOTICE_DAMAGE)
            continue;
        struct buffer text = { 0 };
        notice_format(notice, &text);
        error_set(err, ERROR_FORMAT, "%s; refused under --strict", buffer_text(&text));
        buffer_free(&text);
        return false;
    }
    return true;
}

void notices_free(struct notices *notices)
{
    VEC_FREE(notices->list);
    arena_free(&notices->arena);
}

void notice_format(const struct notice *notice, struct buffer *out)
{
    buffer_printf(out, "%s: %s", notice->file, notice->what);
    if (notice->example)
        buffer_printf(out, ": %.120s", notice->example);
    if (notice->count > 1)
        buffer_printf(out, " (%s times%s", format_count(notice->count).text,
                      notice->first_byte == ABSENT ? ")" : ", first ");
    if (notice->first_byte != ABSENT)
        buffer_printf(out, "%sat byte %" PRId64 ")", notice->count > 1 ? "" : " (once, ", notice->first_byte);
}
