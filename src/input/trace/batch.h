/* The events of one block, boiled down to numbers by the thread that scanned them. Texts get ids that are local to
 * the batch and outlive its blocks, so that committing, which is serial, looks each text up only once. */
#pragma once

#include "input/json/scanner.h"
#include "input/trace/trouble.h"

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
    uint32_t signature, lane;
    union {
        uint32_t shape;
        uint32_t device; /* of a memory record: type << 16 | (id + 1) */
    };
    enum record_type type;
};

struct local_ids {
    struct strings keys;
    VEC(uint32_t) global; /* by local id; NO_ID until committed */
};

/* A signature's key is a list of (field, 32-bit length, raw text), and may end in this field with no text. */
enum { SIGNATURE_HAS_STEP_NUM = FIELD_SIGNATURE_COUNT };

struct batch {
    struct scanner *scanner;
    VEC(struct record) records;
    struct troubles troubles;
    int64_t event_count, flow_count;
    struct local_ids signatures, shapes;
    struct local_ids lanes; /* a key is the pid, a NUL and the tid */
    struct buffer key;
    struct {
        char pid[MASK_BYTES], tid[MASK_BYTES];
        size_t pid_length, tid_length;
        uint32_t id;
    } last_lane;
};

void batch_start(struct batch *batch); /* empties it for a new block */
void batch_add(struct batch *batch, struct event *event, uint64_t offset);
void batch_free(struct batch *batch);
