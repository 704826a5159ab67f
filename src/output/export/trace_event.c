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
    size_t count = SAVED_FIELD_COUNT;
    while (cells[count - 1] == ABSENT)
        count--;
    buffer_add_text(out, ",\"proftop\":[");
    char *end = buffer_reserve(out, count * (INTEGER_ROOM + 1) + 1);
    for (size_t i = 0; i < count; i++) {
        end = cells[i] == ABSENT ? mempcpy(end, "null", 4) : write_integer(end, cells[i]);
        *end++ = ',';
    }
    end = mempcpy(end - 1, "]}", 2);
    out->length = (size_t)(end - out->bytes);
}
