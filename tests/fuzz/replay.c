/* replay TARGET FILE...: runs a fuzz target on saved inputs, with no fuzzer. */
#include "targets.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    static char bytes[1 << 20];
    for (int i = 2; i < argc; i++) {
        FILE *file = fopen(argv[i], "rbe");
        if (!file)
            return 2;
        size_t length = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        if (!fuzz_one(argv[1], (struct slice){ bytes, length }))
            return 2;
    }
    return 0;
}
