#include "output/export/trace_event.h"

#include "base/digits.h"
#include "base/units.h"
#include "input/json/strict.h"
#include "output/escape.h"

void trace_event_open(struct buffer *out, char phase, const char *name, uint32_t pid, uint32_t tid)
{
    buffer_add_text(out, ",\n{\"ph\":\"");
    buffer_add_char(out, phase);
    buffer_add_text(out, "\",\"name\":");
    add_json_text(out, name);
    buffer_add_text(out, ",\"pid\":");
    buffer_add_integer(out, pid);
    buffer_add_text(out, ",\"tid\":");
    buffer_add_integer(out, tid);
}

void trace_event_add_args(struct buffer *out, struct slice args)
{
    buffer_add_text(out, ",\"args\":");
    if (args.bytes[0] == '{' && json_copy_if_valid(args, out))
        return;
    buffer_add_text(out, "{\"as written\":");
    add_json_text(out, args.bytes);
    buffer_add_char(out, '}');
}

void trace_event_close(struct buffer *out, const int64_t cells[SAVED_FIELD_COUNT])
{
    static const char nulls[] = "null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,null,";
    _Static_assert(sizeof nulls > (SAVED_FIELD_COUNT - 1) * (sizeof "null," - 1), "enough for all but the last field");
    size_t count = SAVED_FIELD_COUNT;
    while (cells[count - 1] == ABSENT)
        count--;
    buffer_add_text(out, ",\"proftop\":[");
    char *end = buffer_reserve(out, count * (INTEGER_ROOM + 1) + sizeof nulls);
    for (size_t i = 0; i < count; i++) {
        size_t first = i;
        while (cells[i] == ABSENT)
            i++;
        if (i > first)
            end = (char *)memcpy(end, nulls, sizeof nulls) + (i - first) * strlen("null,");
        end = write_integer(end, cells[i]);
        *end++ = ',';
    }
    end[-1] = ']';
    *end = '}';
    out->length = (size_t)(end + 1 - out->bytes);
}
