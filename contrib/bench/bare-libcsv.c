/* The baseline for logs: one libcsv pass over standard input that only counts cells. */
#include <csv.h>
#include <stdio.h>

static void count_cell(void *text, size_t length, void *count)
{
    (void)text, (void)length;
    ++*(size_t *)count;
}

int main(void)
{
    static char block[1 << 18];
    struct csv_parser parser;
    size_t cells = 0;
    csv_init(&parser, 0);
    for (size_t length; (length = fread(block, 1, sizeof block, stdin));)
        csv_parse(&parser, block, length, count_cell, NULL, &cells);
    csv_fini(&parser, count_cell, NULL, &cells);
    csv_free(&parser);
    printf("%zu\n", cells);
    return 0;
}
