#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static uint64_t random_state;

void random_seed(uint64_t seed)
{
    random_state = seed * 0x9E3779B97F4A7C15U + 1;
}

uint32_t random_below(uint32_t limit)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random_state >> 32) * limit >> 32);
}

int file_in_memory(struct slice text, char path[MEMORY_PATH_BYTES])
{
    int fd = memfd_create("input", 0);
    if (fd < 0 || write(fd, text.bytes, text.length) != (ssize_t)text.length)
        abort();
    snprintf(path, MEMORY_PATH_BYTES, "/proc/self/fd/%d", fd);
    return fd;
}

struct profile *load_text(struct slice text, const struct load_options *options, struct error *err)
{
    char path[MEMORY_PATH_BYTES];
    int fd = file_in_memory(text, path);
    struct input_files files = { 0 };
    struct profile *profile = input_files_add(&files, path, err) ? load_profile(&files, options, err) : NULL;
    input_files_free(&files);
    close(fd);
    return profile;
}

struct profile *random_profile(uint32_t span_count)
{
    static const uint32_t longest_us[] = { 1, 4, 30, 400 };
    struct buffer text = { 0 };
    struct error err;
    uint32_t extent_us = 1 + random_below(span_count * 8);
    for (uint32_t i = 0; i < span_count; i++) {
        uint32_t name = random_below(6), thread = random_below(3), start = random_below(extent_us);
        uint32_t length = random_below(longest_us[random_below(4)]), fraction = random_below(2) * random_below(10);
        buffer_printf(&text, "%c{\"ph\":\"X\",\"name\":\"n%u\",\"pid\":1,\"tid\":%u,\"ts\":%u,\"dur\":%u.%u}",
                      i ? ',' : '[', name, thread, start, length, fraction);
    }
    struct profile *profile = load_text(buffer_slice(&text), &(struct load_options){ 0 }, &err);
    buffer_free(&text);
    if (!profile)
        abort();
    return profile;
}

struct buffer random_pytorch_trace(uint32_t op_count)
{
    enum { STEP_US = 20000 };
    struct buffer text = { 0 };
    buffer_add_text(&text, "[");
    for (uint32_t step = 0; step < 3; step++)
        buffer_printf(&text,
                      "{\"ph\":\"X\",\"cat\":\"user_annotation\",\"name\":\"ProfilerStep#%u\",\"pid\":1,\"tid\":0,"
                      "\"ts\":%u,\"dur\":%u},",
                      step + 9, 1 + step * STEP_US, STEP_US);
    for (uint32_t i = 0; i < op_count; i++) {
        uint32_t name = random_below(12), thread = random_below(11), start = 1 + random_below(4 * STEP_US);
        uint32_t dur = 2 + random_below(1U << random_below(9)), shape = random_below(4);
        for (uint32_t copies = 1 + !random_below(4), inset = 0; inset < copies; inset++)
            buffer_printf(
                &text,
                "{\"ph\":\"%c\",\"cat\":\"cpu_op\",\"name\":\"n%u\",\"pid\":1,\"tid\":%u,\"ts\":%u,\"dur\":%u,"
                "\"args\":{\"%s\":[[%u]]}},",
                i % 500 ? 'X' : 'B', name, thread % 10 ? 0 : thread + 1, start + inset, dur - inset,
                shape ? "Input Dims" : "other", shape * 7);
        if (i % 3 == 0)
            buffer_printf(&text,
                          "{\"ph\":\"X\",\"cat\":\"cuda_runtime\",\"name\":\"cudaLaunchKernel\",\"pid\":1,\"tid\":0,"
                          "\"ts\":%u,\"dur\":0,\"args\":{\"correlation\":%u}},{\"ph\":\"X\",\"cat\":\"kernel\","
                          "\"name\":\"k%u\",\"pid\":0,\"tid\":%u,\"ts\":%u,\"dur\":%u,\"args\":{\"correlation\":%u}},",
                          start + 1, i + 1, name % 5, 7 + i % 2, start + 9, dur % 9, i + 1);
    }
    text.bytes[text.length - 1] = ']';
    return text;
}

struct profile *random_pytorch_profile(uint32_t op_count)
{
    struct error err;
    struct buffer text = random_pytorch_trace(op_count);
    struct profile *profile = load_text(buffer_slice(&text), &(struct load_options){ 0 }, &err);
    buffer_free(&text);
    return profile;
}

struct naming *plain_naming(const struct profile *profile)
{
    struct error err;
    return naming_new(profile, &(struct rules){ 0 }, &err);
}
