/* Random keys, clicks and sizes over each kind of input: no crash, hang or leak. */
#include "driver.h"
#include "support.h"

#include "base/minmax.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

#define SAMPLES SOURCE_ROOT "/contrib/samples/"
#define DATA SOURCE_ROOT "/tests/data/"

static char long_trace[MEMORY_PATH_BYTES], folder[] = "/tmp/proftop-XXXXXX";

static size_t export_count; /* each leaves a short note of its path, for the signal handler */

static char *const inputs[][3] = {
    { SAMPLES "transformer-shapes-memory.pt.trace.json.gz" },
    { "compare", DATA "dl4j/samediff/baseline.json", DATA "dl4j/tf-gpu-subops" },
    { SAMPLES "spark-stats" },
    { DATA "dl4j/memory/event-log.csv" },
    { DATA "dl4j/memory/arrow-aggregate", "--ascii" },
    { DATA "tensorflow/cnn-timeline" },
    { DATA "jax" },
    { DATA "cases/clashing-ranks" },
    { DATA "cases/negative-duration.json", DATA "cases/bad-utf8.json", DATA "cases/steps-missing-gpu.json" },
    { DATA "cases/nan-counter.json" },
    { long_trace }, /* enough for previews */
};

static int set_up(void **state)
{
    struct buffer text = random_pytorch_trace(45000);
    (void)state;
    file_in_memory(buffer_slice(&text), long_trace);
    buffer_free(&text);
    return !mkdtemp(folder) || chdir(folder);
}

static int tear_down(void **state)
{
    (void)state;
    unlink("proftop.csv");
    return rmdir(folder);
}

static struct driver *open_input(size_t index)
{
    char *argv[5] = { "proftop", inputs[index][0], inputs[index][1], inputs[index][2] };
    return driver_new(2 + (argv[2] != NULL) + (argv[3] != NULL), argv, 80, 24);
}

static void press_random_key(struct explorer *explorer)
{
    size_t group_count = 0, binding_count = 0;
    while (all_key_groups[group_count])
        group_count++;
    const struct binding *bindings =
        all_key_groups[random_below(3) ? random_below((uint32_t)group_count) : 0]->bindings;
    while (bindings[binding_count].keys)
        binding_count++;
    const struct binding *binding = &bindings[random_below((uint32_t)binding_count)];
    char key[16] = { (char)('1' + random_below(9)) };
    if (binding->action != ACT_VIEW)
        snprintf(key, sizeof key, "%.*s", (int)strcspn(binding->keys, " "), binding->keys);
    if (explorer->prompt == PROMPT_EXPORT) { /* only ever to the name that it offers */
        unlink("proftop.csv");
        explorer_press(explorer, random_below(4) ? "Esc" : "Enter");
        export_count += explorer->export != NULL;
        explorer_work(explorer, 0);
        if (explorer->prompt)
            explorer_press(explorer, "Esc");
    }
    explorer_press(explorer, explorer->prompt && !random_below(4) ? "Enter" : key);
    explorer->quits = false;
}

static void assert_printable(struct canvas canvas)
{
    for (int i = 0; i < canvas.width * canvas.height; i++)
        if (canvas.cells[i].character &&
            (canvas.cells[i].character < ' ' || (text_is_ascii() && canvas.cells[i].character > '~')))
            fail_msg("cell %d holds U+%04X", i, canvas.cells[i].character);
}

static void survives_random_keys(void **state)
{
    const char *wanted = getenv("PROFTOP_KEY_PRESSES");
    (void)state;
    for (size_t input = 0; input < COUNT_OF(inputs); input++) {
        size_t before = mem_in_use();
        export_count = 0;
        random_seed(input);
        struct driver *driver = open_input(input);
        bool is_long = inputs[input][0] == long_trace;
        for (long presses = (wanted ? strtol(wanted, NULL, 10) : 1200) / (is_long ? 3 : 1); presses--;) {
            uint32_t choice = random_below(40), largest = random_below(3) ? 140 : 12;
            draw_set_colours(choice % 2 ? 256 : 0);
            if (choice == 0)
                driver_resize(driver, 1 + (int)random_below(largest), 1 + (int)random_below(largest / 2));
            else if (choice == 1)
                explorer_click(driver->explorer, (int)random_below(100), (int)random_below(30));
            else if (choice < 6 && is_long && !driver->explorer->prompt)
                explorer_press(driver->explorer, choice % 2 ? "4" : "L");
            else
                press_random_key(driver->explorer);
            explorer_work(driver->explorer, random_below(3) ? -1 : 0); /* some keys come while the worker is busy */
            explorer_draw(driver->explorer, driver->canvas);
            assert_printable(driver->canvas);
        }
        driver_free(driver);
        assert_in_range(mem_in_use(), before, before + 64 * export_count);
    }
}

static void draws_at_every_small_size(void **state)
{
    static const char *const keys[] = { "1", "Enter", "2", "3", "4", "5", "6", "7", "8", "9", "L", "D", "?", "/" };
    (void)state;
    for (size_t input = 0; input < 4; input++) {
        struct driver *driver = open_input(input);
        for (size_t key = 0; key < COUNT_OF(keys); key++) {
            explorer_press(driver->explorer, keys[key]);
            driver_settle(driver);
            for (int size = 0; size < 24 * 14; size++) {
                driver_resize(driver, 1 + size % 24, 1 + size / 24);
                assert_printable(driver->canvas);
            }
        }
        driver_free(driver);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(survives_random_keys),
                                        cmocka_unit_test(draws_at_every_small_size) };
    alarm(600); /* a hang must fail, not wait */
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
