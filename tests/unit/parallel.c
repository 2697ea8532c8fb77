/* Work that is shared among threads is done once, and what it allocated outlives them. */
#include "tests/unit/unit.h"

#include "report/base/parallel.h"
#include "report/base/watchdog.h"

enum { ITEMS = 20000 };

static void item_name(size_t index, void *names)
{
    const char **name = (const char **)names + index;
    *name = text_format("%s%zu", text_or(*name, ""), index);
}

static json_t *items_check(void *data)
{
    (void)data;
    const char **names = memory_alloc(ITEMS * sizeof *names);
    parallel_run(ITEMS, item_name, names);
    size_t right = 0;
    for (size_t i = 0; i < ITEMS; i++) {
        right += text_equal(names[i], text_format("%zu", i));
        if (i % 2)
            memory_free((void *)names[i]);
    }
    memory_release_all();
    return json_pack("[i]", (int)right);
}

static void each_item_is_done_once_and_its_blocks_pass_to_the_caller(void **state)
{
    (void)state;
    json_t *answer = json_keep(watchdog_run(items_check, NULL, &(text_list){0}));
    assert_int_equal(json_integer_value(json_array_get(answer, 0)), ITEMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_item_is_done_once_and_its_blocks_pass_to_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
