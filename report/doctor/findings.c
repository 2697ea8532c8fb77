#include "report/doctor/findings.h"

#include "report/diagnose/fixes/fixes.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/table.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/package_files.h"

bool finding_is_of_environment(const struct finding *finding)
{
    return finding->whole_job && finding->packages.count &&
           finding->rule->consequence == CONSEQUENCE_FAULT && finding->rule->with_or_without_gpu;
}

static bool blames(const struct finding *finding, const struct package *package)
{
    EACH (guilty, finding->packages)
        if (text_equal((*guilty)->name, package->name))
            return true;
    return false;
}

static bool blames_all_of(const struct finding *finding, const struct finding *other)
{
    EACH (guilty, other->packages)
        if (!blames(finding, *guilty))
            return false;
    return other->packages.count;
}

/* A load that would fail says more than a pin does, and its fix knows the builds. */
static bool is_told_by(const struct finding *audited, const struct finding *other)
{
    if (other->severity < audited->severity)
        return false;
    if (finding_is_of_environment(other))
        return other->rule == audited->rule && blames_all_of(other, audited);
    return (other->explains.problems.count || other->rule == audited->rule) &&
           blames(other, audited->packages.items[0]);
}

/* A package that has lost its modules has most likely lost the file with that symbol too. */
static bool follows_from_loss(const struct finding *finding, const finding_list *all)
{
    const problem_selection *problems = &finding->explains.problems;
    EACH (loss, *all)
        if (problems->count && problems->items[0]->kind == PROBLEM_SYMBOL &&
            finding_is_of_environment(*loss) && (*loss)->rule == rule_find("broken-build") &&
            (*loss)->severity == SEVERITY_ERROR && blames_all_of(*loss, finding))
            return true;
    return false;
}

void findings_drop_repeats(struct diagnosis *diagnosis)
{
    finding_list kept = {0}, audited = {0};
    EACH (each, diagnosis->findings) {
        finding_list *list = finding_is_of_environment(*each) ? &audited : &kept;
        if (!follows_from_loss(*each, &diagnosis->findings))
            *LIST_ADD(*list) = *each;
    }
    EACH (each, audited) {
        bool told = false;
        EACH (other, kept)
            told |= is_told_by(*each, *other);
        if (!told)
            *LIST_ADD(kept) = *each;
    }
    diagnosis->findings = kept;
}

/* An exception that was seen proves more than a prediction. But the predicted fix for a failed load
 * suits the driver and the GPU that were asked for. */
static bool outweighs(const struct finding *found, const struct finding *known)
{
    if (found->severity != known->severity)
        return found->severity > known->severity;
    return known->basis == BASIS_PREDICTED && !found->explains.problems.count;
}

/* Of two findings about one fault, gives the one that stays. */
static const struct finding *finding_join(finding_list *findings, struct finding *found)
{
    EACH (known, *findings)
        if ((*known)->rule == found->rule &&
            (text_equal((*known)->key, found->key) ||
             ((*known)->basis == BASIS_PREDICTED &&
              (blames_all_of(*known, found) || blames_all_of(found, *known))))) {
            *known = outweighs(found, *known) ? found : *known;
            return *known;
        }
    return *LIST_ADD(*findings) = found;
}

static struct finding *unexplained_make(const struct diagnosis *import,
                                        const struct package_check *check)
{
    const struct symptom *root = import->outcome->root;
    struct finding *finding =
        findings_add(&(finding_list){0}, SEVERITY_ERROR, BASIS_MEASURED, "%s %s cannot be imported",
                     check->package.name, check->package.version);
    finding->rule = rule_find("import-failed");
    finding->exam = import->exams.items;
    finding->key = check->package.name;
    struct package *package = NEW(struct package);
    *package = check->package;
    packages_add_once(&finding->packages, package);
    if (root)
        finding_say(finding, "error", "%s", symptom_quote(root));
    else
        finding_say(finding, "error", "its import ends Python, with no message of failure");
    finding_wants(finding, (struct remedy){REMEDY_RUN_AGAIN, .summary = "See all that it prints:"});
    if (finding->exam)
        fixes_make(finding);
    return finding;
}

/* This machine's driver has been judged already, and need not be the one that was asked about. */
static bool is_about_machine(const struct finding *finding)
{
    bool of_absent_driver = finding->explains.problems.count && !finding->exam->driver.copy;
    EACH (problem, finding->explains.problems)
        of_absent_driver &= file_comes_with_driver((*problem)->name);
    return finding->rule->layer == LAYER_DRIVER || of_absent_driver;
}

/* The report of `run` opens with where the job ended, and `doctor` has no such opening. */
static void origin_say(struct finding *finding, const struct diagnosis *import,
                       const struct package_check *check)
{
    const struct symptom *root = import->outcome->root;
    const struct code_frame *frame = root && finding->cost.fatal ? symptom_frame(root) : NULL;
    evidence_list rest = finding->evidence;
    finding->evidence = (evidence_list){0};
    finding_say(finding, "seen in", "the import of %s", check->package.name);
    if (frame && frame->line && text_starts(frame->file, "/"))
        finding_say(finding, "ended in", "%s:%lld", wording_path(root->process, frame->file),
                    (long long)frame->line);
    EACH (line, rest)
        *LIST_ADD(finding->evidence) = *line;
}

/* Gives the finding that explains a failure, or NULL. */
static const struct finding *import_findings_join(finding_list *findings,
                                                  const struct diagnosis *import,
                                                  const struct package_check *check)
{
    const struct finding *cause = NULL;
    EACH (each, import->findings) {
        bool fatal = (*each)->cost.fatal && (*each)->severity == SEVERITY_ERROR;
        if (is_about_machine(*each)) {
            cause = !cause && (*each)->cost.fatal ? *each : cause;
        } else if (fatal ||
                   ((*each)->explains.symptoms.count && (*each)->severity > SEVERITY_NOTE)) {
            origin_say(*each, import, check);
            const struct finding *joined = finding_join(findings, *each);
            cause = fatal && (!cause || is_about_machine(cause)) ? joined : cause;
        }
    }
    return cause;
}

static void check_set(struct package_check *check, enum check_state state, const char *reason)
{
    if (state < check->state) {
        check->state = state;
        check->reason = reason;
    }
}

void findings_add_import(struct diagnosis *diagnosis, struct package_check *check,
                         const struct import_result *result)
{
    const struct diagnosis *import = result->trace ? diagnose(result->trace) : NULL;
    const struct finding *cause =
        import ? import_findings_join(&diagnosis->findings, import, check) : NULL;
    check->imported = result->end == IMPORT_WORKED;
    if (result->end == IMPORT_HUNG)
        check_set(check, CHECK_UNKNOWN,
                  text_format("its import took more than %d s", IMPORT_PATIENCE_SECONDS));
    if (result->end == IMPORT_NO_FRAMEWORK)
        check_set(check, CHECK_UNKNOWN, "its framework cannot be imported");
    if (result->end != IMPORT_FAILED)
        return;
    if (cause && is_about_machine(cause)) {
        check_set(check, CHECK_UNKNOWN, "its import needs a working GPU");
        return;
    }
    if (!cause && import)
        cause = *LIST_ADD(diagnosis->findings) = unexplained_make(import, check);
    check->import_failed = true;
    check_set(check, CHECK_FAILS,
              cause ? text_format("cannot be imported; see %s", cause->rule->id)
                    : "cannot be imported");
}

static int compare_severities(const void *a, const void *b)
{
    return (int)(*(struct finding *const *)b)->severity -
           (int)(*(struct finding *const *)a)->severity;
}

void findings_settle(struct diagnosis *diagnosis)
{
    LIST_SORT(diagnosis->findings, compare_severities);
    for (size_t i = 0; i < COUNT(diagnosis->counts); i++)
        diagnosis->counts[i] = 0;
    EACH (finding, diagnosis->findings)
        diagnosis->counts[(*finding)->severity]++;
}
