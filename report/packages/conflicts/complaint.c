#include "report/packages/conflicts/complaint.h"

#include <regex.h>
#include <string.h>

#include "report/base/text.h"
#include "report/base/version.h"

enum { LONGEST_MESSAGE = 2000, LONGEST_DEMAND = 120, MOST_GROUPS = 8 };

#define NAME "([A-Za-z_][A-Za-z0-9_.]*)"
#define FUNCTION "([A-Za-z_][A-Za-z0-9_.<>]*)\\(\\) "
#define RELEASE "v?([0-9]+(\\.[0-9]+)*)"

/* In the texts, \1 stands for the pattern's first group. The first row that matches counts. */
static const struct wording {
    const char *pattern;
    struct complaint complaint;
} wordings[] = {
    {"_ARRAY_API not found|numpy\\.core\\.[a-z_]+ failed to import|compiled using NumPy 1\\.x|"
     "numpy\\.dtype size changed.*Expected 96 ",
     {COMPLAINT_BINARY, "numpy", .wanted = "<2"}},
    {"numpy\\.[a-z]+ size changed|module compiled against (NumPy C-)?A[BP]I version|"
     "numpy\\._core\\.[a-z_]+ failed to import|^Numpy is not available",
     {COMPLAINT_BINARY, .subject = "numpy"}},
    {"Descriptors cannot (not )?be created directly",
     {COMPLAINT_GENERATED, "google.protobuf", .wanted = "<3.21"}},
    {"Protobuf Gencode/Runtime major versions.* gencode ([0-9]+)\\.",
     {COMPLAINT_GENERATED, "google.protobuf", .wanted = "==\\1.*"}},
    {"Protobuf Gencode/Runtime versions.* gencode ([0-9]+\\.[0-9]+\\.[0-9]+)",
     {COMPLAINT_GENERATED, "google.protobuf", .wanted = ">=\\1"}},
    {"operator " NAME "::" NAME " does not exist",
     {COMPLAINT_OPERATOR, "torch", .name = "\\1::\\2"}},
    {"'_OpNamespace' '" NAME "' object has no attribute '" NAME "'",
     {COMPLAINT_OPERATOR, "torch", .name = "\\1::\\2"}},

    /* cffi gives this name to every library that it wraps. */
    {"module 'lib' has no attribute", {.kind = COMPLAINT_NONE}},
    {"No module named '?" NAME, {COMPLAINT_NO_MODULE, .subject = "\\1"}},
    {"cannot import name '" NAME "' from [a-z ]*'" NAME "'[^/\n]*\\((/[^\n]*\\.(py|so))\\)",
     {COMPLAINT_NO_IMPORT, "\\2", "\\1", .file = "\\3"}},
    {"cannot import name '" NAME "' from [a-z ]*'" NAME "'",
     {COMPLAINT_NO_IMPORT, "\\2", .name = "\\1"}},
    {"[Mm]odule '?" NAME "'?( from '[^\n']*')? has no attribute '?([A-Za-z0-9_]+)",
     {COMPLAINT_NO_NAME, "\\1", .name = "\\3"}},
    {"type object '" NAME "' has no attribute '" NAME "'",
     {COMPLAINT_NO_ATTRIBUTE, "\\1", .name = "\\2"}},
    {"'" NAME "' object has no attribute '" NAME "'",
     {COMPLAINT_NO_ATTRIBUTE, "\\1", .name = "\\2"}},

    {FUNCTION "got an unexpected keyword argument '" NAME "'",
     {COMPLAINT_KEYWORD, "\\1", .name = "\\2"}},
    {"'" NAME "' is an invalid keyword argument for " NAME "\\(",
     {COMPLAINT_KEYWORD, "\\2", .name = "\\1"}},
    {FUNCTION "(missing [0-9]+ required|takes [a-z0-9 ]+ (but|given)|got multiple values)",
     {COMPLAINT_ARGUMENTS, .subject = "\\1"}},
    {"instantiate abstract class " NAME " with[a-z ]* abstract methods? '?" NAME,
     {COMPLAINT_ABSTRACT, "\\1", .name = "\\2"}},
};

struct match {
    const char *text;
    regmatch_t groups[MOST_GROUPS];
};

static bool matches(struct match *match, const char *pattern)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED) != 0)
        return false;
    bool found = regexec(&compiled, match->text, MOST_GROUPS, match->groups, 0) == 0;
    regfree(&compiled);
    return found;
}

/* Each pattern is compiled at its first use, and kept. */
static bool matches_wording(struct match *match, size_t row)
{
    static regex_t compiled[COUNT(wordings)];
    static bool ready[COUNT(wordings)];
    if (!ready[row])
        ready[row] = regcomp(&compiled[row], wordings[row].pattern, REG_EXTENDED) == 0;
    return ready[row] && regexec(&compiled[row], match->text, MOST_GROUPS, match->groups, 0) == 0;
}

static const char *filled(const struct match *match, const char *form)
{
    for (int i = 1; form && i < MOST_GROUPS; i++) {
        const regmatch_t *group = &match->groups[i];
        if (group->rm_so >= 0)
            form = text_replace(
                form, text_format("\\%d", i),
                text_slice(match->text + group->rm_so, (size_t)(group->rm_eo - group->rm_so)));
    }
    return form;
}

struct complaint complaint_read(const char *message)
{
    struct match match = {.text = text_shorten(text_or(message, ""), LONGEST_MESSAGE)};
    for (size_t i = 0; i < COUNT(wordings); i++) {
        const struct complaint *form = &wordings[i].complaint;
        if (matches_wording(&match, i))
            return (struct complaint){form->kind, filled(&match, form->subject),
                                      filled(&match, form->name), filled(&match, form->file),
                                      filled(&match, form->wanted)};
    }
    return (struct complaint){0};
}

/* "2.1 or less" allows 2.1.3. */
static const char *release_after(const char *release)
{
    const char *last = strrchr(release, '.');
    int head = last ? (int)(last - release) + 1 : 0;
    return text_format("%.*s%lld", head, release, version_part(release + head, 0) + 1LL);
}

#define CLAUSE "([<>=!~]=|[<>]) ?[0-9]+(\\.[0-9a-z*]+)*"

const char *complaint_specifiers(const char *after_name)
{
    struct match match = {.text = text_slice(after_name, strnlen(after_name, LONGEST_DEMAND))};
    if (matches(&match, "^[^0-9<>=.,]{0,30}(" CLAUSE "((, ?| and )" CLAUSE ")*)"))
        return text_replace(text_replace(filled(&match, "\\1"), " and ", ","), " ", "");
    if (matches(&match, "^[^0-9]{0,30}" RELEASE "['`]? or (less|lower|earlier|older|below)"))
        return text_format("<%s", release_after(filled(&match, "\\1")));
    if (matches(&match,
                "^[^0-9]{0,30}" RELEASE "['`]?(\\+ | or (newer|later|higher|greater|above))"))
        return filled(&match, ">=\\1");
    if (matches(&match, "^[^0-9]{0,20}was removed in [^0-9]{0,20}" RELEASE))
        return filled(&match, "<\\1");
    if (matches(&match, "^[^0-9]{0,40}(at least|minimum)[ a-z:]{1,20}" RELEASE))
        return filled(&match, ">=\\2");
    return NULL;
}

/* Python names the first part that it lacks, so after a dot the package itself is there. */
bool complaint_is_of_pickle(const struct statement *statement)
{
    struct complaint complaint = complaint_read(statement->message);
    if (complaint.kind != COMPLAINT_NO_MODULE || !text_has(complaint.subject, ".") ||
        !statement->frames.count)
        return false;
    const struct code_frame *last = &statement->frames.items[statement->frames.count - 1];
    return text_equal(last->function, "find_class") ||
           (text_matches_any("*ickle*.load(* *ickle*.loads(*", last->source) &&
            !text_has(last->source, complaint.subject));
}
