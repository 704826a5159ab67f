/* Keys that come while only the front of a long table is sorted. */
#include "driver.h"
#include "support.h"

#include "tui/panes/listing.h"

#include <setjmp.h>
#include <stdlib.h>
#include <unistd.h>

#include <cmocka.h>

enum { ROWS = 80000, ROOTS = 20 };

static char path[MEMORY_PATH_BYTES], nested_path[MEMORY_PATH_BYTES];

/* The longest is n0, and then n1 and so on, in a shuffled file. Nested, root0 holds n0, n20 and so on. */
static void write_trace(char *name, bool is_nested)
{
    struct buffer text = { 0 };
    for (long i = 0; i < ROWS; i++) {
        long number = i * 7919 % ROWS;
        buffer_printf(&text, "%c{\"ph\":\"X\",\"name\":\"n%ld\",\"tid\":%ld,\"ts\":%ld,\"dur\":%ld}", i ? ',' : '[',
                      number, is_nested ? number % ROOTS : 0, (i + 1) * ROWS, ROWS - number);
    }
    for (long root = 0; is_nested && root < ROOTS; root++)
        buffer_printf(&text, ",{\"ph\":\"X\",\"name\":\"root%ld\",\"tid\":%ld,\"ts\":1,\"dur\":%ld}", root, root,
                      (ROWS + 2L) * ROWS - root);
    buffer_add_char(&text, ']');
    file_in_memory(buffer_slice(&text), name);
    buffer_free(&text);
}

static int write_traces(void **state)
{
    (void)state;
    write_trace(path, false);
    write_trace(nested_path, true);
    return 0;
}

static struct listing *listing_of(const struct driver *driver)
{
    return (struct listing *)explorer_focused_pane(driver->explorer);
}

/* Does what the pane needs now, and none of what it needs later. */
static void press_and_hold_back(struct driver *driver, const char *keys)
{
    struct pane *pane = &listing_of(driver)->pane;
    const struct pane_type *type = pane->type;
    struct pane_type held_back = *type;
    held_back.need_later = NULL;
    pane->type = &held_back;
    for (; *keys; keys++) {
        explorer_press(driver->explorer, *keys == '\n' ? "Enter" : (char[]){ *keys, 0 });
        driver_settle(driver);
    }
    pane->type = type;
}

static void assert_selected(const struct driver *driver, const char *name)
{
    struct pane *pane = &listing_of(driver)->pane;
    assert_string_equal(pane->type->selected_text(pane), name);
}

static void check_keys(const char *keys, const char *at_first, const char *at_last)
{
    struct driver *driver = driver_new(2, (char *[]){ "proftop", path, NULL }, 80, 24);
    explorer_press(driver->explorer, "z");
    driver_settle(driver);
    press_and_hold_back(driver, keys);
    assert_true(listing_of(driver)->pane.slots[SLOT_SORTED]->unsorted_count > 0);
    assert_selected(driver, at_first);
    driver_settle(driver);
    assert_int_equal(listing_shown(listing_of(driver))->unsorted_count, 0);
    assert_selected(driver, at_last);
    driver_free(driver);
}

static void the_cursor_stays_when_the_rest_comes(void **state)
{
    (void)state;
    check_keys("Ijj", "n79997", "n79997");
    check_keys("IjjN", "n0", "n0");
}

static void check_calls(struct driver *driver, const char *key, int times, const char *selected)
{
    for (int i = 0; i < times; i++) {
        explorer_press(driver->explorer, key);
        driver_settle(driver);
    }
    assert_selected(driver, selected);
    assert_null(listing_of(driver)->pane.slots[SLOT_TABLE]);
}

static void a_list_of_calls_grows_from_either_end(void **state)
{
    struct driver *driver = driver_new(2, (char *[]){ "proftop", path, NULL }, 80, 24);
    (void)state;
    check_calls(driver, "L", 1, "n0");
    check_calls(driver, "T", 1, "n0");
    check_calls(driver, "j", 1100, "n1100");
    check_calls(driver, "G", 1, "n79999");
    check_calls(driver, "k", 1100, "n78899");
    check_calls(driver, "G", 1, "n79999");
    check_calls(driver, "g", 1, "n0");
    check_calls(driver, "j", 3, "n3");
    check_calls(driver, "T", 1, "n79999");
    press_and_hold_back(driver, "jj/99$\n");
    check_calls(driver, "j", 1, "n79899");
    check_calls(driver, "G", 1, "n99");
    check_calls(driver, "k", 900, "n79999");
    check_calls(driver, "j", 700, "n9999");
    driver_free(driver);
}

static void the_end_waits_for_the_rest(void **state)
{
    (void)state;
    check_keys("NG", "n0", "n9999");
    check_keys("NGj", "n1", "n1");
}

static void a_filter_finds_rows_beyond_the_front(void **state)
{
    (void)state;
    check_keys("I/^n.$\nj", "n8", "n8");
    check_keys("I/!999\n", "n79989", "n79989");
}

static void a_cancelled_export_leaves_no_file(void **state)
{
    char folder[] = "/tmp/proftop-XXXXXX";
    struct driver *driver = driver_new(2, (char *[]){ "proftop", path, NULL }, 80, 24);
    (void)state;
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    press_and_hold_back(driver, "e");
    explorer_press(driver->explorer, "Enter");
    assert_non_null(driver->explorer->export);
    explorer_press(driver->explorer, "Esc");
    driver_settle(driver);
    assert_int_equal(rmdir(folder), 0);
    driver_free(driver);
}

/* KEYS come while there is only a preview. */
static struct driver *tree_after(const char *keys)
{
    struct driver *driver = driver_new(2, (char *[]){ "proftop", nested_path, NULL }, 80, 24);
    explorer_press(driver->explorer, "4");
    press_and_hold_back(driver, keys);
    assert_non_null(listing_of(driver)->pane.slots[SLOT_PREVIEW]);
    assert_int_equal(listing_shown(listing_of(driver))->count, ROOTS);
    driver_settle(driver);
    assert_null(listing_of(driver)->pane.slots[SLOT_PREVIEW]);
    return driver;
}

static void a_row_of_a_tree_unfolds_once_the_rest_comes(void **state)
{
    struct driver *driver = tree_after("gjj\nj");
    (void)state;
    assert_int_equal(listing_shown(listing_of(driver))->count, ROOTS + ROWS / ROOTS);
    assert_selected(driver, "root3");
    press_and_hold_back(driver, "k");
    assert_selected(driver, "n79982");
    press_and_hold_back(driver, "I");
    assert_true(listing_of(driver)->pane.slots[SLOT_SORTED]->unsorted_count > 0);
    assert_int_equal(listing_shown(listing_of(driver))->count, ROOTS + ROWS / ROOTS);
    assert_selected(driver, "root19");
    press_and_hold_back(driver, "\n");
    driver_settle(driver);
    press_and_hold_back(driver, "j");
    assert_selected(driver, "n79999");
    driver_free(driver);
}

static void a_whole_tree_unfolds_once_the_rest_comes(void **state)
{
    struct driver *driver = tree_after("gIj*");
    (void)state;
    assert_int_equal(listing_shown(listing_of(driver))->count, ROOTS + ROWS);
    assert_selected(driver, "root18");
    driver_free(driver);
}

static void the_callers_of_a_row_unfold_once_the_rest_comes(void **state)
{
    struct driver *driver = tree_after("g");
    (void)state;
    press_and_hold_back(driver, "i");
    const struct result *preview = listing_of(driver)->pane.slots[SLOT_PREVIEW];
    assert_true(preview && preview->table->row_count == ROOTS + ROWS);
    for (size_t i = 0; i < ROOTS + 3; i++)
        press_and_hold_back(driver, "j");
    assert_selected(driver, "n3");
    press_and_hold_back(driver, "\n");
    driver_settle(driver);
    assert_null(listing_of(driver)->pane.slots[SLOT_PREVIEW]);
    assert_selected(driver, "n3");
    press_and_hold_back(driver, "j");
    assert_selected(driver, "root3");
    driver_free(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(the_cursor_stays_when_the_rest_comes),
                                        cmocka_unit_test(a_list_of_calls_grows_from_either_end),
                                        cmocka_unit_test(the_end_waits_for_the_rest),
                                        cmocka_unit_test(a_filter_finds_rows_beyond_the_front),
                                        cmocka_unit_test(a_row_of_a_tree_unfolds_once_the_rest_comes),
                                        cmocka_unit_test(the_callers_of_a_row_unfold_once_the_rest_comes),
                                        cmocka_unit_test(a_cancelled_export_leaves_no_file),
                                        cmocka_unit_test(a_whole_tree_unfolds_once_the_rest_comes) };
    return cmocka_run_group_tests(tests, write_traces, NULL);
}
