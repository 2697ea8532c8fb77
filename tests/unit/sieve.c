/* The preloaded library must keep a line of every message that the command can explain. */
#include "tests/unit/unit.h"

#include <string.h>

#include "tracer/words/messages.h"
#include "tracer/words/sieve.h"

static struct sieve sieve;

static bool is_found(const char *line)
{
    const char *text = text_format("ordinary\n%s\n%*s", line, SIEVE_SLACK, "");
    const char *found = sieve_find(&sieve, text, strrchr(text, '\n') + 1);
    assert_true(!found || found == text + strlen("ordinary\n"));
    return found;
}

static void every_row_is_found_wherever_it_starts(void **state)
{
    (void)state;
    for (const struct message *row = messages; row < messages + message_count; row++)
        for (int indent = 0; row->role != ROLE_NOISE && indent < SIEVE_STEP; indent++)
            if (!is_found(
                    text_format("%*s%s%s", indent, "", row->fragment, text_or(row->also, ""))))
                fail_msg("\"%s\": one of a row's texts needs %d bytes", row->fragment,
                         SIEVE_SHORTEST);
}

static void half_a_row_is_not_found(void **state)
{
    (void)state;
    assert_true(is_found("CUDA out of memory"));
    assert_false(is_found("CUDA out of memor"));
    assert_true(is_found("No such file or directory: /usr/bin/nvcc"));
    assert_false(is_found("No such file or directory\n/usr/bin/nvcc"));
    assert_false(is_found("Unable to register cuDNN factory"));
}

int main(void)
{
    sieve_add_messages(&sieve);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_is_found_wherever_it_starts),
        cmocka_unit_test(half_a_row_is_not_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
