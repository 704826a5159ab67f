#include "input/recognise.h"

#include "arrow/index.h"
#include "base/minmax.h"
#include "input/trace/reader.h"

/* A JVM may say a great deal before the first row of its memory log. */
enum { FIRST_ROW_LIMIT_BYTES = 4 << 20 };

static const struct foreign_format {
    const char *ending, *magic;
    size_t magic_offset;
    const char *advice;
} foreign_formats[] = {
    { ".xplane.pb", NULL, 0,
      "an XPlane protobuf from TensorFlow or JAX; use the *.trace.json.gz beside it, or export one from XProf's trace "
      "viewer" },
    { ".nsys-rep", "NVIDIA Tegra Profiler", 0,
      "an Nsight Systems report; record a trace with the framework's own profiler, such as torch.profiler" },
    { ".ncu-rep", "NVR", 0, "an Nsight Compute report; record a trace with the framework's own profiler" },
    { ".pftrace", NULL, 0, "a Perfetto protobuf trace; convert it with: traceconv json FILE trace.json" },
    { ".perfetto-trace", NULL, 0, "a Perfetto protobuf trace; convert it with: traceconv json FILE trace.json" },
    { NULL, "SQLite format 3", 0,
      "an SQLite database; have the profiler that made it (nsys, rocprof) write Chrome trace JSON instead" },
    { ".pickle", "\x80\x04", 0,
      "a Python pickle; for memory, record with torch.profiler's profile_memory=True and export_chrome_trace" },
    { ".pkl", "\x80\x05", 0,
      "a Python pickle; for memory, record with torch.profiler's profile_memory=True and export_chrome_trace" },
    { NULL, "PAR1", 0, "a Parquet file; save the table as Arrow IPC" },
    { NULL, "PK\x03\x04", 0, "a zip archive or a spreadsheet; unpack it, or save it as CSV" },
    { NULL, "ustar", 257, "a tar archive; unpack it and name the directory" },
    { NULL,
      "\xFD"
      "7zXZ",
      0, "compressed with xz; use: xzcat FILE | proftop -" },
    { NULL, "BZh", 0, "compressed with bzip2; use: bzcat FILE | proftop -" },
};

static bool has_magic(struct slice head, const struct foreign_format *format)
{
    return format->magic && head.length >= format->magic_offset + strlen(format->magic) &&
           memcmp(head.bytes + format->magic_offset, format->magic, strlen(format->magic)) == 0;
}

static bool is_binary(struct slice head)
{
    for (size_t i = 0; i < MIN(head.length, 256); i++)
        if ((unsigned char)head.bytes[i] < '\t')
            return true;
    return false;
}

static const char *foreign_advice(struct slice head, const char *path)
{
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++) {
        const struct foreign_format *format = &foreign_formats[i];
        if (has_magic(head, format) || (format->ending && ends_with(path, format->ending) && is_binary(head)))
            return format->advice;
    }
    if (head.bytes[0] == '\n' && is_binary(head))
        return "a protobuf, as Perfetto and XPlane write; convert it to Trace Event JSON, for Perfetto with traceconv";
    return NULL;
}

enum input_format recognise_input(struct source *source, const char *path, struct layout *layout, struct error *err)
{
    struct slice head = buffer_slice(&source->head);
    if (!head.length && source_damage(source)) {
        error_set(err, ERROR_FORMAT, "%s", source_damage(source));
        return INPUT_EMPTY;
    }
    if (!head.length) {
        error_set(err, ERROR_FORMAT, "the file is empty");
        return INPUT_EMPTY;
    }
    if (arrow_recognise(head))
        return INPUT_ARROW;
    const char *advice = foreign_advice(head, path);
    if (advice) {
        error_set(err, ERROR_FORMAT, "this is %s", advice);
        return INPUT_UNKNOWN;
    }
    if (trace_recognise(head))
        return INPUT_TRACE;
    error_set(err, ERROR_FORMAT, "not a profile: expected Trace Event JSON, a DL4J memory log, Spark stats or Arrow");
    do
        if (layout_recognise(buffer_slice(&source->head), layout))
            return INPUT_ROWS;
    while (!is_binary(buffer_slice(&source->head)) && source->head.length < FIRST_ROW_LIMIT_BYTES &&
           source_extend_head(source, err));
    if (layout->missing)
        error_set(err, ERROR_FORMAT, "the header has no column %s", layout->missing);
    return INPUT_UNKNOWN;
}

bool is_plainly_a_profile(struct slice head)
{
    static const char *const trace_keys[] = { "\"traceEvents\"", "\"ph\"", "\"deviceProperties\"",
                                              "\"distributedInfo\"", "{\"proftop\"" };
    struct layout layout;
    if (!head.length || arrow_recognise(head))
        return head.length > 0;
    size_t blank = strspn(head.bytes, " \t\r\n\xEF\xBB\xBF"); /* a script that mentions traceEvents is no trace */
    if (!trace_recognise(head) || (head.bytes[blank] != '{' && head.bytes[blank] != '['))
        return !is_binary(head) && layout_recognise(head, &layout);
    for (size_t i = 0; i < COUNT_OF(trace_keys); i++)
        if (memmem(head.bytes, head.length, trace_keys[i], strlen(trace_keys[i])))
            return true;
    return false;
}
