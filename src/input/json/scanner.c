#include "input/json/scanner.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "store/strings.h"

enum { GLUE_BYTES = 2 * MASK_BYTES, SUCCESSORS = 4, MOST_GLUES = 1024 };

/* From an opening brace or the end of a value, to the start of the next value or just past a closing brace. */
struct glue {
    char text[GLUE_BYTES];
    uint32_t first_mask, second_mask; /* which bytes of each half of the text count */
    size_t length;
    size_t value_length; /* of the value after it, last time */
    unsigned repeats;    /* of that length, in a row */
    enum field field;
    bool closes;
    struct glue *next[SUCCESSORS];
};

struct scanner {
    struct glue before_event, after_odd_args;
    struct glue unremembered; /* stands for any glue that is too long to keep */
    struct strings keys;      /* a level and a text; the id is the place in `glues` */
    struct glue *glues[MOST_GLUES];
};

struct scanner *scanner_new(void)
{
    return NEW(struct scanner);
}

static void forget_all(struct scanner *scanner)
{
    strings_free(&scanner->keys);
    memset(scanner, 0, sizeof *scanner);
}

void scanner_free(struct scanner *scanner)
{
    if (scanner)
        forget_all(scanner);
    mem_free(scanner);
}

/* Reads glue the plain way. On failure, returns where. */
static struct json_stop parse_glue(const char *text, bool opens, enum nesting_level level, struct glue *glue)
{
    const char *at = json_skip_space(text + opens);
    glue->closes = *at == '}';
    if (glue->closes)
        return (struct json_stop){ at + 1, JSON_SOUND };
    if (!opens && *at != ',')
        return (struct json_stop){ at, JSON_BROKEN };
    at = opens ? at : json_skip_space(at + 1);
    struct json_stop key = *at == '"' ? json_skip_string(at) : (struct json_stop){ at, JSON_BROKEN };
    if (key.fault)
        return key;
    glue->field = field_named(level, slice_between(at + 1, key.at - 1));
    at = json_skip_space(key.at);
    return *at == ':' ? (struct json_stop){ json_skip_space(at + 1), JSON_SOUND }
                      : (struct json_stop){ at, JSON_BROKEN };
}

static uint32_t low_bits(size_t count)
{
    return count >= MASK_BYTES ? UINT32_MAX : (1U << count) - 1;
}

/* NULL if the text is broken, with *STOP saying where. */
static __attribute__((noinline)) struct glue *learn_glue(struct scanner *scanner, struct glue *previous,
                                                         const char *text, bool opens, enum nesting_level level,
                                                         struct json_stop *stop)
{
    struct glue *glue = &scanner->unremembered;
    *stop = parse_glue(text, opens, level, glue);
    if (stop->fault)
        return NULL;
    glue->length = (size_t)(stop->at - text);
    if (glue->length > GLUE_BYTES || strings_count(&scanner->keys) == MOST_GLUES)
        return glue;

    char key[1 + GLUE_BYTES] = { (char)level };
    memcpy(key + 1, text, glue->length);
    struct glue **kept = &scanner->glues[strings_intern(&scanner->keys, (struct slice){ key, glue->length + 1 })];
    if (!*kept) {
        *kept = memcpy(ARENA_NEW(&scanner->keys.arena, struct glue, 1), glue, sizeof *glue);
        memcpy((*kept)->text, text, glue->length);
        (*kept)->first_mask = low_bits(glue->length);
        (*kept)->second_mask = low_bits(glue->length - MIN(glue->length, MASK_BYTES));
    }
    if (previous != glue) {
        size_t place = 0;
        while (place < SUCCESSORS - 1 && previous->next[place])
            place++;
        if (previous->next[place]) /* full: the oldest makes way */
            memmove(previous->next, previous->next + 1, place * sizeof(struct glue *));
        previous->next[place] = *kept;
    }
    return *kept;
}

static inline struct glue *predict_glue(const struct glue *previous, const char *text)
{
    for (size_t i = 0; i < SUCCESSORS && previous->next[i]; i++) {
        struct glue *glue = previous->next[i];
        if (~BYTE_MASK_WITH(text, glue->text, c == other) & glue->first_mask)
            continue;
        if (!glue->second_mask ||
            !(~BYTE_MASK_WITH(text + MASK_BYTES, glue->text + MASK_BYTES, c == other) & glue->second_mask))
            return glue;
    }
    return NULL;
}

/* Finding a value's end takes many cycles, and the next field waits for it. Where the length has been steady, it is
 * taken from memory and only checked, which lets the processor run ahead. */
static inline const char *end_of_value(struct glue *glue, const char *text, const char *found_end)
{
    enum { STEADY = 8 };
    size_t length = (size_t)(found_end - text), expected = glue->value_length, compared = expected;
    __asm__("" : "+r"(compared)); /* or the compiler would use the found length, knowing that the two are equal */
    if (glue->repeats >= STEADY && __builtin_expect(length == compared, 1))
        return text + expected;
    glue->repeats = (glue->repeats + 1) * (length == expected);
    glue->value_length = length;
    return found_end;
}

struct json_stop scanner_read(struct scanner *scanner, const char *text, struct event *event)
{
    if (strings_count(&scanner->keys) == MOST_GLUES) /* keys that never repeat have filled it */
        forget_all(scanner);
    struct glue *previous = &scanner->before_event;
    enum nesting_level level = IN_EVENT;
    enum json_fault worst = JSON_SOUND;
    const char *opening = text;
    event->present = 0;
    for (;;) {
        struct json_stop stop;
        struct glue *glue = predict_glue(previous, text);
        if (__builtin_expect(!glue, 0)) {
            struct json_stop failure;
            glue = learn_glue(scanner, previous, text, text == opening, level, &failure);
            if (!glue)
                return failure;
        }
        previous = glue;
        text += glue->length;
        if (glue->closes) {
            if (level == IN_EVENT)
                return (struct json_stop){ text, worst };
            event_set(event, FIELD_ARGS, slice_between(opening, text));
            level = IN_EVENT;
            continue;
        }
        if (__builtin_expect((unsigned char)*text <= ' ', 0)) /* more space than the remembered glue had */
            text = json_skip_space(text);
        if (glue->field == FIELD_ARGS) {
            if (*text == '{') {
                level = IN_ARGS;
                opening = text;
                continue;
            }
            previous = &scanner->after_odd_args;
        }
        stop = json_skip_value(text);
        if (__builtin_expect(stop.fault != JSON_SOUND, 0)) {
            if (stop.fault != JSON_BARE_WORD)
                return stop;
            worst = JSON_BARE_WORD;
        }
        event_set(event, glue->field, slice_between(text, stop.at));
        text = end_of_value(glue, text, stop.at);
    }
}
