#include "driver.h"

#include <locale.h>
#include <stdlib.h>

struct driver *driver_new(int argc, char **argv, int width, int height)
{
    struct driver *driver = NEW(struct driver);
    struct error err;
    setlocale(LC_CTYPE, "C.UTF-8");
    bool ok = options_parse(&driver->options, argc, argv, &err);
    driver->session = (struct session){ .options = &driver->options,
                                        .compares = ok && driver->options.command == command_named("compare") };
    if (!ok || !session_start(&driver->session, &err)) {
        fprintf(stderr, "%s\n", err.text);
        exit(2);
    }
    text_set_ascii(driver->options.ascii);
    mem_set_limit(driver->options.max_memory == ABSENT ? SIZE_MAX : (size_t)driver->options.max_memory);
    driver->setup = explorer_setup_of(&driver->session);
    driver->explorer = explorer_new(&driver->setup);
    driver_resize(driver, width, height);
    driver_settle(driver);
    return driver;
}

void driver_resize(struct driver *driver, int width, int height)
{
    canvas_free(driver->canvas);
    driver->canvas = canvas_new(width, height);
    explorer_draw(driver->explorer, driver->canvas);
}

void driver_settle(struct driver *driver)
{
    explorer_work(driver->explorer, -1);
    explorer_draw(driver->explorer, driver->canvas);
}

void driver_free(struct driver *driver)
{
    explorer_free(driver->explorer);
    canvas_free(driver->canvas);
    session_free(&driver->session);
    options_free(&driver->options);
    mem_free(driver);
}
