/* The events of one block, boiled down to numbers and spellings by the thread that scanned them. */
#pragma once

#include "input/json/scanner.h"
#include "input/trace/spellings.h"
#include "input/trace/trouble.h"
#include "store/lane.h"

enum record_type {
    RECORD_SPAN,
    RECORD_BEGIN,
    RECORD_END,
    RECORD_ASYNC_BEGIN,
    RECORD_ASYNC_END,
    RECORD_INSTANT,
    RECORD_COUNTER,
    RECORD_MEMORY,
    RECORD_METADATA,
    RECORD_SAVED,
};

struct record {
    int64_t ts;
    union {
        struct {
            int64_t dur;
            int64_t link;  /* a correlation id, or what pairs async events */
            int64_t value; /* a step number, a sort index, or a counter's packed real */
        };
        struct {
            int64_t bytes, allocated, reserved;
        } memory;
        struct slice saved; /* in the block's text */
    };
    uint64_t offset;
    struct spelling *lane, *signature; /* the signature is NULL on memory and saved records */
    struct spelling *shape;            /* or NULL */
    uint32_t device;                   /* of a memory record: type << 16 | (id + 1) */
    enum record_type type : 7;
    bool has_args : 1;
    unsigned args_distance : ARGS_LENGTH_BITS, args_length : ARGS_LENGTH_BITS; /* both 0 unless both fit */
};

static inline uint64_t record_args_place(const struct record *record)
{
    return record->has_args ? (record->offset + record->args_distance) << ARGS_LENGTH_BITS | record->args_length
                            : NO_ARGS;
}

/* In the spelling of a signature, this field has no text and says that the event has a step number. */
#define FIELD_HAS_STEP_NUM FIELD_UNREAD

enum { MOST_SPELLINGS = 60000 };

struct batch {
    struct scanner *scanner;
    VEC(struct record) records;
    struct troubles troubles;
    int64_t event_count, flow_count;
    struct spellings lanes, signatures, shapes; /* they outlive the block */
    bool was_mostly_new;                        /* so remembering its signatures is unlikely to pay */
};

void batch_start(struct batch *batch); /* empties it for a new block */
void batch_add(struct batch *batch, struct event *event, uint64_t offset);
void batch_free(struct batch *batch);
