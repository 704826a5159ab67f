/* The labels of a profile after rules, and the names of its lanes. The store keeps the raw names, so other rules need
 * no reload. */
#pragma once

#include "match/rules.h"
#include "store/tracks.h"

/* Equal texts have equal ids. */
struct named_label {
    uint32_t name, op;
    enum kind kind;
};

struct naming {
    const struct profile *profile;
    uint8_t *kinds;             /* by label index */
    uint32_t *new_ids[2];       /* by RULE_NAME or RULE_OP, then string; 0 where rules change nothing */
    struct strings new_strings; /* what rules wrote; one that the profile lacks has an id after its last */
    struct tracks tracks;
};

struct naming *naming_new(const struct profile *profile, const struct rules *rules, struct error *err);
void naming_free(struct naming *naming);

/* For each label, whether FILTER keeps it: whether its name or op matches or, inverted, neither does.
 * Free with mem_free. NULL on error. */
uint8_t *naming_filter(const struct naming *naming, const struct pattern *filter, struct error *err);

static inline struct named_label naming_label(const struct naming *naming, size_t index)
{
    const struct label *label = &naming->profile->labels.items[index];
    uint32_t name = naming->new_ids[RULE_NAME][label->name], op = naming->new_ids[RULE_OP][label->op];
    return (struct named_label){ name ? name : label->name, op ? op : label->op, naming->kinds[index] };
}

static inline uint32_t naming_string_count(const struct naming *naming)
{
    return strings_count(&naming->profile->strings) + strings_count(&naming->new_strings);
}

static inline struct slice naming_slice(const struct naming *naming, uint32_t id)
{
    uint32_t own = strings_count(&naming->profile->strings);
    return id < own ? strings_slice(&naming->profile->strings, id) : strings_slice(&naming->new_strings, id - own);
}

static inline const char *naming_text(const struct naming *naming, uint32_t id)
{
    return naming_slice(naming, id).bytes;
}
