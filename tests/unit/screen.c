/* screen WIDTHxHEIGHT 'KEY KEY...' ARGUMENT...: prints the explorer's screen after those keys. */
#include "driver.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc < 4 || !strchr(argv[1], 'x'))
        return 2;
    char *rest, *keys = argv[2];
    int width = (int)strtol(argv[1], &rest, 10), height = (int)strtol(rest + 1, NULL, 10);
    struct driver *driver = driver_new(argc - 2, argv + 2, width, height);
    for (const char *key; (key = strsep(&keys, " "));) {
        if (*key)
            explorer_press(driver->explorer, key);
        driver_settle(driver);
    }
    struct buffer text = { 0 };
    for (int y = 0; y < height; y++)
        canvas_write_row(driver->canvas, y, false, &text);
    fputs(driver->explorer->failure.kind ? driver->explorer->failure.text : buffer_text(&text), stdout);
    buffer_free(&text);
    driver_free(driver);
    return 0;
}
