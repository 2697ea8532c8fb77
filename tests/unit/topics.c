/* The table of messages against those of topics, causes and findings. */
#include "report/knowledge/failures/topics.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/diagnose/rules/table.h"
#include "report/knowledge/failures/message_parts.h"
#include "report/knowledge/failures/results.h"
#include "tests/unit/unit.h"
#include "tracer/words/messages.h"

static const struct message *first_match(const char *line)
{
    for (const struct message *row = messages; row < messages + message_count; row++)
        if (text_has(line, row->fragment) && (!row->also || text_has(line, row->also)))
            return row;
    return NULL;
}

static void no_row_is_hidden_by_an_earlier_one_of_another_topic(void **state)
{
    (void)state;
    for (const struct message *row = messages; row < messages + message_count; row++) {
        const char *line = text_format("%s %s", row->fragment, text_or(row->also, ""));
        assert_text(text_format("%s: %s", first_match(line)->topic, line),
                    text_format("%s: %s", row->topic, line));
    }
}

/* NumPy's ABI is the matter of the rules about Python's packages. */
static void every_cause_has_a_topic_and_a_line_in_the_tests(void **state)
{
    (void)state;
    text_list tested = {0};
    text_list lines =
        texts_split(disk_read("tests/scenarios/report/diagnose/causes/messages.txt"), "\n");
    EACH (line, lines)
        if (strchr(*line, '|') && first_match(strrchr(*line, '|')))
            texts_add_once(&tested, first_match(strrchr(*line, '|'))->topic);
    for (const struct message *row = messages; row < messages + message_count; row++)
        if (row->role == ROLE_CAUSE && !text_equal(row->topic, "numpy-abi"))
            assert_text(topic_find(row->topic) && texts_have(&tested, row->topic) ? row->topic
                                                                                  : NULL,
                        row->topic);
}

static void topics_name_real_findings_and_use_every_cause(void **state)
{
    (void)state;
    bool used[CAUSE_COUNT] = {[CAUSE_NONE] = true};
    const struct topic *topic;
    for (size_t i = 0; (topic = topic_at(i)); i++) {
        assert_ptr_equal(topic_find(topic->name), topic);
        text_list ids = texts_split(text_format("%s %s", topic->finding, topic->explained_by), " ");
        EACH (id, ids)
            assert_text(rule_find(*id) ? *id : NULL, *id);
        assert_true(!topic->check == !(topic->command || topic->settings));
        for (size_t j = 0; j < MOST_CAUSES; j++)
            used[topic->causes[j]] = used[topic->rare[j % MOST_RARE_CAUSES]] = true;
    }
    for (enum cause_id id = CAUSE_NONE + 1; id < CAUSE_COUNT; id++) {
        const struct cause *cause = cause_at(id);
        assert_text(used[id] ? cause->statement : NULL, cause->statement);
        assert_true(text_ends(cause->cure, cause->command || cause->settings ? ":" : "."));
    }
}

static void every_result_leads_to_a_topic(void **state)
{
    (void)state;
    text_list functions = texts_split(
        "cuInit cudaMalloc cublasLtCreate cudnnCreate cufftPlan1d curandCreateGenerator "
        "cusolverDnCreate cusparseCreate nvrtcCompileProgram __nvJitLinkComplete_12_4 "
        "nvPTXCompilerCompile nvvmCompileProgram nvmlInit_v2 ncclCommInitRank clBuildProgram",
        " ");
    EACH (function, functions) {
        int known = 0;
        for (int result = -100; result < 6000; result++) {
            struct result_meaning meaning = result_meaning(*function, result);
            assert_non_null(topic_find(meaning.topic));
            assert_true(!meaning.name == !meaning.meaning);
            known += meaning.name != NULL;
        }
        assert_true(known >= 5);
    }
    assert_text(result_describe("cudaSetDevice", 101),
                "cudaSetDevice gave 101 (cudaErrorInvalidDevice): there is no GPU of that number");
    assert_text(result_describe("cuInit", 4242), "cuInit gave 4242");
}

static void takes_figures_and_names_from_messages(void **state)
{
    (void)state;
    assert_int_equal(message_port("bind on address ('0.0.0.0', 8000): address already in use"),
                     8000);
    assert_int_equal(message_port("failed to bind to [::]:29500 (errno: 98)"), 29500);
    assert_int_equal(message_port("[Errno 98] Address already in use"), 0);
    assert_int_equal(message_bytes("has 1.5 GiB free", "has "), 3 << 29);
    assert_int_equal(message_bytes("has 1e300 TiB free", "has "), 0);
    assert_text(message_path("can't open it: '/a b/c'"), "/a b/c");
    assert_text(message_path("/tmp/x.so: failed to map segment"), "/tmp/x.so");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_row_is_hidden_by_an_earlier_one_of_another_topic),
        cmocka_unit_test(every_cause_has_a_topic_and_a_line_in_the_tests),
        cmocka_unit_test(topics_name_real_findings_and_use_every_cause),
        cmocka_unit_test(every_result_leads_to_a_topic),
        cmocka_unit_test(takes_figures_and_names_from_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
