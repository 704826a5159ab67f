/* What was lost, repaired or cannot be true in an input: one notice per file and kind of trouble. */
#pragma once

#include "base/arena.h"
#include "base/buffer.h"
#include "base/vector.h"

enum notice_level {
    NOTICE_DOUBT,  /* the figures stand as written, but cannot be true */
    NOTICE_DAMAGE, /* data was lost or repaired; --strict refuses the input */
};

struct notice {
    const char *file;
    const char *what;    /* completes "FILE: WHAT (N times, first at byte B)" */
    const char *example; /* or NULL */
    enum notice_level level;
    int64_t count;
    int64_t first_byte; /* in the uncompressed text, or ABSENT */
};

struct notices {
    VEC(struct notice) list;
    struct arena arena;
};

/* Copies the texts. A notice with the same file and wording as an earlier one adds to its count. */
void notices_add(struct notices *notices, struct notice notice);
/* For --strict: fails with the first notice of lost or repaired data. */
bool notices_refuse_damage(const struct notices *notices, struct error *err);
void notices_free(struct notices *notices);
/* Appends the notice as one line, with no newline. It may hold any bytes. */
void notice_format(const struct notice *notice, struct buffer *out);
