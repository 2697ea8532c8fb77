#include "report/gather/variables.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "report/base/disk.h"
#include "report/base/map.h"
#include "report/base/path.h"
#include "report/base/text.h"

enum { MOST_VARIABLES = 2000, MOST_SCRIPTS = 16, LONGEST_LINE = 4000 };

#define NAME "([A-Za-z_][A-Za-z0-9_]*)"

/* The second group is the name, and the last is the value, where that is written out. */
enum { GROUP_NAME = 2, GROUP_VALUE = 4 };
static const char in_shell[] = "(^|[ \t;])" NAME "(=)(\"[^\"]*\"|'[^']*'|[^ \t\r;]*)";
static const char in_python[] =
    "environ(\\[|\\.setdefault\\()['\"]" NAME "['\"](] *= |] *=|, *)(\"[^\"]*\"|'[^']*'|[^= ])";

struct collection {
    LIST(struct assignment *) variables;
    struct map by_name;
    text_list scripts;
};

/* A later assignment takes the place of an earlier one. */
static void assign(struct collection *collection, struct assignment assignment)
{
    struct assignment *known = map_get(&collection->by_name, assignment.name);
    if (!known && collection->variables.count < MOST_VARIABLES) {
        known = *LIST_ADD(collection->variables) = NEW(struct assignment);
        map_put(&collection->by_name, assignment.name)->value = known;
    }
    if (known)
        *known = assignment;
}

static const char *group_text(const char *text, regmatch_t group)
{
    return text_slice(text + group.rm_so, (size_t)(group.rm_eo - group.rm_so));
}

static const char *value_written(const char *word, const char *pattern)
{
    size_t length = strlen(word);
    bool quoted = length > 1 && strchr("'\"", *word) && word[length - 1] == *word;
    if (pattern == in_shell ? *word != '\'' && strpbrk(word, "$`") : !quoted)
        return NULL;
    return quoted ? text_slice(word + 1, length - 2) : word;
}

/* Such an assignment leaves a variable that is set as it is. */
static bool is_default(const char *assignment, const char *name)
{
    return text_starts(assignment, "environ.setdefault") ||
           text_has(assignment, text_format("${%s:-", name)) ||
           text_has(assignment, text_format("${%s-", name));
}

/* `file` is NULL for the text of a command. */
static void text_scan(struct collection *collection, const char *text, const char *file,
                      const char *pattern)
{
    regex_t compiled;
    if (!text || regcomp(&compiled, pattern, REG_EXTENDED) != 0)
        return;
    for (int64_t number = 1; *text; number++) {
        size_t length = strcspn(text, "\n");
        bool counts = length <= LONGEST_LINE && text[strspn(text, " \t")] != '#';
        regmatch_t groups[GROUP_VALUE + 1];
        for (const char *at = counts ? text_slice(text, length) : "";
             regexec(&compiled, at, COUNT(groups), groups, 0) == 0; at += groups[0].rm_eo) {
            const char *name = group_text(at, groups[GROUP_NAME]);
            const char *value = value_written(group_text(at, groups[GROUP_VALUE]), pattern);
            if (!map_get(&collection->by_name, name) ||
                !is_default(group_text(at, groups[0]), name))
                assign(collection, (struct assignment){name, value, file, file ? number : 0, !file,
                                                       .certain = true});
        }
        text += length + !!text[length];
    }
    regfree(&compiled);
}

static void script_scan(struct collection *collection, const char *file, const char *pattern)
{
    if (collection->scripts.count < MOST_SCRIPTS && texts_add_once(&collection->scripts, file))
        text_scan(collection, disk_read(file), file, pattern);
}

/* Of a command that left no trace, only the words are known. */
static void starter_scan(struct collection *collection, const struct process *starter)
{
    if (!starter->argv.count)
        return;
    const char *const *word = starter->argv.items, *const *end = word + starter->argv.count;
    if (text_equal(path_base(*word), "env"))
        for (word++; word < end && text_has(*word, "="); word++)
            assign(collection,
                   (struct assignment){text_between(*word, "", "="), strchr(*word, '=') + 1,
                                       .in_command = true, .certain = true});
    bool by_shell = word < end && program_is_shell(*word);
    for (word += by_shell; by_shell && word < end && text_starts(*word, "-");)
        word++;
    if (word == end)
        return;
    if (by_shell && text_matches_any("-*c", word[-1]))
        text_scan(collection, *word, NULL, in_shell);
    else if (by_shell || text_ends(*word, ".sh"))
        script_scan(collection,
                    path_tidy(path_join(text_or(starter->environment->cwd, "/"), *word)), in_shell);
}

/* The images that started the process, by fork or by exec, the earliest first. */
static void starters_scan(struct collection *collection, const struct trace *trace,
                          const struct process *process, int depth)
{
    const struct process *starter = NULL;
    EACH (each, trace->processes)
        if (text_equal((*each)->host, process->host) && (*each)->start_us < process->start_us &&
            ((*each)->pid == process->pid || (*each)->pid == process->ppid) &&
            (!starter || (*each)->start_us > starter->start_us))
            starter = *each;
    if (!starter || depth == MOST_SCRIPTS)
        return;
    starters_scan(collection, trace, starter, depth + 1);
    starter_scan(collection, starter);
}

assignment_list variables_gather(const struct trace *trace, const struct process *process,
                                 const struct process *own_launch, const text_list *scripts)
{
    struct collection collection = {0};
    for (char **entry = environ; *entry; entry++)
        if (strchr(*entry, '='))
            assign(&collection,
                   (struct assignment){text_between(*entry, "", "="), strchr(*entry, '=') + 1,
                                       .certain = own_launch});
    EACH (setting, process->environment->variables) {
        bool changed = own_launch && !text_equal(getenv(setting->name), setting->value);
        assign(&collection, (struct assignment){setting->name, setting->value,
                                                .in_command = changed, .certain = true});
    }
    if (own_launch)
        starter_scan(&collection, own_launch);
    starters_scan(&collection, trace, process, 0);
    EACH (script, *scripts)
        script_scan(&collection, *script, in_python);
    assignment_list variables = {0};
    EACH (each, collection.variables)
        *LIST_ADD(variables) = **each;
    return variables;
}
