#include "input/json/tokens.h"

#include "base/slice.h"

static bool ends_word(char c)
{
    return (unsigned char)c <= ' ' || c == ',' || c == '"' || c == ':' || (c | 0x20) == '{' || (c | 0x20) == '}';
}

struct json_stop json_skip_word(const char *text)
{
    const char *end = text;
    while (!ends_word(*end))
        end++;
    struct slice word = slice_between(text, end);
    if (!word.length)
        return (struct json_stop){ end, JSON_BROKEN };
    bool sound = slice_is(word, "null") || slice_is(word, "false") || slice_is(word, "true") ||
                 (is_digit(end[-1]) && strspn(text, "0123456789+-.eE") == word.length);
    return (struct json_stop){ end, sound ? JSON_SOUND : JSON_BARE_WORD };
}

/* Token by token, for what the masks cannot vouch for. */
static struct json_stop skip_nested_carefully(const char *text)
{
    char closers[JSON_NESTING_LIMIT];
    for (size_t depth = 0;;) {
        if ((*text | 0x20) == '{') {
            if (depth == JSON_NESTING_LIMIT)
                return (struct json_stop){ text, JSON_TOO_DEEP };
            closers[depth++] = (char)(*text++ + 2);
        } else if ((*text | 0x20) == '}') {
            if (!depth || *text != closers[--depth])
                return (struct json_stop){ text, JSON_BROKEN };
            if (text++, !depth)
                return (struct json_stop){ text, JSON_SOUND };
        } else if (*text == '"') {
            struct json_stop string = json_skip_string(text);
            text = json_skip_space(string.at);
            if (string.fault || !(*text == ',' || *text == ':' || (*text | 0x20) == '}'))
                return (struct json_stop){ string.fault ? string.at : text, JSON_BROKEN };
        } else if (!*text) {
            return (struct json_stop){ text, JSON_BROKEN };
        } else {
            text++;
        }
    }
}

/* Bit i is set if an odd number of QUOTES are at or below i. */
static inline uint32_t inside_strings(uint32_t quotes)
{
    quotes ^= quotes << 1;
    quotes ^= quotes << 2;
    quotes ^= quotes << 4;
    quotes ^= quotes << 8;
    return quotes ^ quotes << 16;
}

/* Looks only at brackets. A lost quote would make it run on into later events, but it would then meet the event's
 * closing brace "inside a string", so any brace there is left to the careful way, as escapes are. */
struct json_stop json_skip_nested(const char *text)
{
    uint64_t open = 1; /* a stack of bits above this one: 1 for an object, 0 for an array */
    uint32_t carried = 0;
    for (const char *chunk = text;; chunk += MASK_BYTES) {
        uint32_t quoted = inside_strings(BYTE_MASK(chunk, c == '"')) ^ carried;
        uint32_t marks = (BYTE_MASK(chunk, (c == '[') | (c == ']')) & ~quoted) |
                         BYTE_MASK(chunk, (c == '{') | (c == '}') | (c == '\\') | (c == 0));
        for (; marks; marks &= marks - 1) {
            int at = __builtin_ctz(marks);
            uint64_t c = (uint8_t)chunk[at], is_brace = c >> 5 & 1, opens = c >> 1 & 1;
            if ((quoted >> at | ~c | open >> 63 | (~opens & (open ^ is_brace))) & 1)
                return skip_nested_carefully(text);
            open = opens ? open << 1 | is_brace : open >> 1;
            if (open == 1)
                return (struct json_stop){ chunk + at + 1, JSON_SOUND };
        }
        carried = (uint32_t)((int32_t)quoted >> 31);
    }
}
