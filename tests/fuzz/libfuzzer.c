/* The entry point for libFuzzer. FUZZ_TARGET names the target. */
#include "targets.h"

#include <stdint.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *target = getenv("FUZZ_TARGET");
    if (!target || !fuzz_one(target, (struct slice){ (const char *)data, size }))
        abort();
    return 0;
}
