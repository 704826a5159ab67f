/* PyTorch's profiler (Kineto), on CPUs, CUDA, ROCm, XPU and MTIA, with today's categories and those of 2021. */
#include "input/dialect/dialect.h"

#include "base/minmax.h"

#include <stdlib.h>

static const struct category {
    const char *name;
    enum kind kind;
    bool telling; /* no other producer uses it */
} categories[] = {
    { "cpu_op", KIND_OP, true },
    { "Operator", KIND_OP, false },
    { "user_annotation", KIND_SCOPE, true },
    { "python_function", KIND_PYTHON, true },
    { "cuda_runtime", KIND_RUNTIME, true },
    { "cuda_driver", KIND_RUNTIME, true },
    { "mtia_runtime", KIND_RUNTIME, true },
    { "xpu_runtime", KIND_RUNTIME, true },
    { "privateuse1_runtime", KIND_RUNTIME, true },
    { "privateuse1_driver", KIND_RUNTIME, true },
    { "Runtime", KIND_RUNTIME, false },
    { "kernel", KIND_KERNEL, true },
    { "gpu_memset", KIND_KERNEL, true },
    { "Memset", KIND_KERNEL, false },
    { "mtia_ccp_events", KIND_KERNEL, true },
    { "gpu_memcpy", KIND_COPY, true },
    { "Memcpy", KIND_COPY, false },
    { "gpu_user_annotation", KIND_ASIDE, true },
    { "cuda_sync", KIND_ASIDE, true },
    { "overhead", KIND_ASIDE, false },
    { "Trace", KIND_ASIDE, false },
};

static const struct category *category_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (is_category(name, categories[i].name))
            return &categories[i];
    return NULL;
}

static bool is_telling(const char *category, const char *unused)
{
    const struct category *known = category_named(category);
    (void)unused;
    return known && known->telling;
}

/* MXNet has a category "operator". */
static bool recognises(const struct trace *trace)
{
    return header_has(&trace->header, "deviceProperties") || header_has(&trace->header, "distributedInfo") ||
           trace_has_any(trace, FIELD_CAT, is_telling, NULL) ||
           (trace_has_category(trace, "Operator") && !trace_has_process(trace, "cpu/0") &&
            (trace_has(trace, FIELD_CAT, "Operator") || trace_has(trace, FIELD_NAME, "aten::*")));
}

/* Every process has the program's name; only the labels, or failing those the spans, tell a GPU from the CPU. */
static void describe_lane(const struct written_lane *lane, struct lane_description *about)
{
    static const char *const on_device[] = { "gpu_user_annotation", "cuda_sync", NULL };
    const struct category *first = category_named(lane->first_category);
    bool is_device = *lane->process_labels
                         ? !same_text(lane->process_labels, "CPU")
                         : first && (text_fits_any(first->name, on_device) || kind_side(first->kind) == SIDE_DEVICE);
    const char *own_name = starts_with(lane->thread_name, "thread ") ? strchr(lane->thread_name, '(') : NULL;
    if (own_name && ends_with(own_name, ")")) { /* "thread 7 (NAME)", and the name is often the program's again */
        struct slice name = { own_name + 1, strlen(own_name) - 2 };
        bool says_nothing = strncmp(name.bytes, lane->process_name, name.length) == 0;
        about->thread =
            arena_printf(lane->arena, "%s %s", says_nothing ? "thread" : arena_text(lane->arena, name), lane->tid);
    }
    if (is_device && !(first && kind_side(first->kind) == SIDE_HOST)) { /* a Python thread may be given pid 0 */
        if (*lane->process_labels)
            about->process = lane->process_labels;
        else if (!*lane->process_name && is_digit(*lane->pid))
            about->process = arena_printf(lane->arena, "GPU %s", lane->pid);
        if (is_digit(*lane->tid) && (!*lane->thread_name || starts_with(lane->thread_name, "stream")))
            about->thread = arena_printf(lane->arena, "stream %s", lane->tid);
        about->place = 1;
    } else if (!is_digit(*lane->pid) && (!first || first->kind == KIND_ASIDE)) {
        about->place = 2; /* the profiler's notes about itself */
    }
}

static void interpret(const struct written *span, struct meaning *meaning)
{
    static const char *const old_annotations[] = { "ProfilerStep#*", "enumerate(DataLoader)#*",
                                                   "Optimizer.*",    "nccl:*",
                                                   "gloo:*",         NULL };
    static const char *const launch_calls[] = { "cudaLaunchKernel*",           "cuLaunchKernel*",
                                                "cudaLaunchCooperativeKernel", "hipLaunchKernel",
                                                "hipExtLaunchKernel",          "hipModuleLaunchKernel",
                                                "hipExtModuleLaunchKernel",    NULL };
    const char *name = span->text[FIELD_NAME];
    const struct category *category = category_named(span->text[FIELD_CAT]);
    meaning->kind = category ? category->kind : KIND_OP;
    meaning->detail = slice_of(span->text[FIELD_DETAIL]);
    if (meaning->kind == KIND_OP && text_fits_any(name, old_annotations))
        meaning->kind = KIND_SCOPE;
    if (meaning->kind == KIND_KERNEL && same_text(name, "dma_request"))
        meaning->kind = KIND_COPY;
    if (meaning->kind == KIND_SCOPE && starts_with(name, "ProfilerStep#") && is_digit(name[strlen("ProfilerStep#")]))
        meaning->step = strtoll(name + strlen("ProfilerStep#"), NULL, 10);
    meaning->launches_kernel = meaning->kind == KIND_RUNTIME && text_fits_any(name, launch_calls);
}

const struct dialect pytorch_dialect = {
    .producer = "PyTorch",
    .recognises = recognises,
    .describe_lane = describe_lane,
    .interpret = interpret,
    .launches = LAUNCHES_NAME_THE_OP,
    .folds_only_children = true,
};
