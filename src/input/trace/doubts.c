#include "input/trace/doubts.h"

/* Neighbours overlap a little in healthy traces, and a short one may then fit inside. Several in a row do not. */
enum { COVERED_KERNELS = 3 };

void report_covering_kernels(struct profile *profile)
{
    VEC_EACH(lane, profile->lanes) {
        for (uint32_t i = 0; lane->side == SIDE_DEVICE && i + COVERED_KERNELS < lane->count; i++) {
            uint32_t covered = 0;
            while (covered < COVERED_KERNELS && lane->start[i + covered + 1] < lane_end(lane, i) &&
                   lane_end(lane, i + covered + 1) <= lane_end(lane, i) &&
                   profile_label(profile, lane, i + covered + 1)->kind == KIND_KERNEL)
                covered++;
            const struct label *label = profile_label(profile, lane, i);
            if (covered == COVERED_KERNELS && label->kind == KIND_KERNEL)
                profile_add_doubt(profile, "a kernel covers later ones on its stream, so its duration may be wrong",
                                  profile_text(profile, label->name), 1);
        }
    }
}
