/* Answers questions about versions and requirements, for comparison with Python's `packaging`.
 * Usage: version-judge QUESTION, with a JSON list of lists of arguments on standard input. */
#include <stdio.h>

#include "report/base/json.h"
#include "report/base/pep440.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/packages/marker.h"
#include "report/packages/metadata.h"

static json_t *requirement_answer(const char *line)
{
    struct requirement parts = metadata_requirement(line);
    return json_pack("[ssooos]", parts.name, parts.specifiers, json_texts(&parts.extras),
                     json_text(parts.url), json_text(parts.marker), metadata_without_url(line));
}

static json_t *answer(const char *question, const char *a, const char *b)
{
    struct pep440 version;
    if (text_equal(question, "is-version"))
        return json_boolean(pep440_parse(a, &version));
    if (text_equal(question, "is-prerelease"))
        return json_boolean(pep440_is_prerelease(a));
    if (text_equal(question, "are-specifiers"))
        return json_boolean(version_specifiers_valid(a));
    if (text_equal(question, "compare"))
        return json_integer((pep440_compare(a, b) > 0) - (pep440_compare(a, b) < 0));
    if (text_equal(question, "same-release"))
        return json_boolean(pep440_same_release(a, b));
    if (text_equal(question, "satisfies"))
        return json_boolean(version_satisfies(a, b));
    if (text_equal(question, "within"))
        return json_boolean(version_within(a, b));
    if (text_equal(question, "meet"))
        return json_boolean(version_ranges_meet(a, b));
    if (text_equal(question, "marker"))
        return json_boolean(marker_holds(a, &(struct marker_setting){"3.11", "x86_64", b}));
    return text_equal(question, "requirement") ? requirement_answer(a) : json_null();
}

int main(int argc, char **argv)
{
    json_t *cases = json_loadf(stdin, 0, NULL), *answers = json_array(), *each;
    size_t index;
    if (argc != 2 || !cases)
        return 2;
    json_array_foreach (cases, index, each)
        json_array_append_new(answers, answer(argv[1], json_string_value(json_array_get(each, 0)),
                                              json_string_value(json_array_get(each, 1))));
    json_print(stdout, answers);
    json_decref(cases);
    return 0;
}
