/* Most look-ups that fail cost nothing: a CUDA runtime asks the driver for every function of its
 * own release, and a binding tries each spelling of a name. What the program did next tells. */
#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/driver_functions.h"
#include "report/knowledge/releases.h"
#include "tracer/gpu/catalog.h"

/* A program that cannot do without a function stops at it, or reads the error. */
enum { FEWEST_OF_A_TABLE = 3 };

static bool is_in_driver(const struct failed_lookup *lookup)
{
    return library_same_stem(lookup->library, "libcuda.so");
}

static bool called_after(const struct process *process, int64_t time)
{
    EACH (call, process->calls)
        if (call->start > time && !call->result && !call_kind_is_aside(call->kind))
            return true;
    return false;
}

/* The last look-up of a function that only newer drivers have, unless it was one of a table. */
static const struct failed_lookup *too_new_lookup(const struct examination *exam)
{
    const struct failed_lookup *found = NULL;
    size_t unread = 0;
    EACH (lookup, exam->process->failed_lookups) {
        const char *release =
            is_in_driver(lookup) ? driver_function_release(lookup->function) : NULL;
        if (release && (!exam->driver.cuda || version_compare(release, exam->driver.cuda) > 0)) {
            found = lookup;
            unread += !lookup->error_read;
        }
    }
    bool by_runtime = found && (unread >= FEWEST_OF_A_TABLE || catalog_find(found->requester));
    return by_runtime && exam->driver.started ? NULL : found;
}

/* The last one, if the program read its error and then did nothing but fail. */
static const struct failed_lookup *last_words(const struct examination *exam)
{
    size_t count = exam->process->failed_lookups.count;
    const struct failed_lookup *last =
        count ? &exam->process->failed_lookups.items[count - 1] : NULL;
    if (!last || !last->error_read || catalog_find(last->requester))
        return NULL;
    struct cost cost = cost_of_lookup(&exam->fate, last);
    if (!cost.guessed)
        return cost.fatal ? last : NULL;
    if (is_in_driver(last) && text_has(last->function, "_v"))
        return NULL;
    EACH (call, exam->process->calls)
        if (call->start > last->time)
            return NULL;
    return last;
}

static struct problem *problem_of(const struct failed_lookup *lookup)
{
    struct load *load = NEW(struct load);
    *load = (struct load){lookup->library, .requester = lookup->requester};
    struct problem *problem = NEW(struct problem);
    *problem = (struct problem){PROBLEM_SYMBOL, lookup->library, lookup->requester, load,
                                .missing = {lookup->function, .provider = lookup->library}};
    return problem;
}

static struct finding *lookup_explain(finding_list *findings, const struct examination *exam,
                                      const struct failed_lookup *lookup, enum severity severity,
                                      const char *lacker)
{
    struct finding *finding = findings_add(
        findings, severity, BASIS_INFERRED, "%s needs the function %s, which %s does not have",
        wording_asker(exam, problem_of(lookup)), lookup->function, lacker);
    finding_bears(finding, cost_of_lookup(&exam->fate, lookup));
    texts_add(&finding->libraries, lookup->library);
    finding_say(finding, "loaded", "%s", wording_path(exam->process, lookup->library));
    finding_say(finding, "lacks", "%s, which %s looked up", lookup->function,
                text_or(path_base(lookup->requester), "the program"));
    return finding;
}

static void certainty_weigh(struct finding *finding)
{
    if (finding->cost.guessed)
        finding_say(finding, "",
                    "The program failed right after this; it may have had another reason.");
    else
        finding->severity = SEVERITY_ERROR;
}

static const char *driver_title(const struct driver *driver)
{
    return driver->version ? text_format("driver %s", driver->version) : "this driver";
}

/* A function needs the driver that came with its release, and not only one that runs that. */
static const char *first_driver_with(const char *release)
{
    for (size_t i = 0; release_at(i); i++)
        if (text_equal(release_at(i)->name, release))
            return release_at(i)->driver;
    return NULL;
}

static void update_advise(struct finding *finding, const struct examination *exam,
                          const char *release)
{
    const char *least = first_driver_with(release);
    finding_advise(finding, text_format("Update the NVIDIA driver%s%s.",
                                        least ? text_format(" to %s or newer", least) : "",
                                        exam->facts->system.wsl         ? ", in Windows"
                                        : exam->facts->system.container ? ", on the host"
                                                                        : ""));
    finding_advise(finding, "Without root, use an older release of the program.");
}

static void too_new_explain(const struct examination *exam, finding_list *findings,
                            const struct failed_lookup *lookup)
{
    bool went_on = called_after(exam->process, lookup->time);
    bool gave_up = cost_of_lookup(&exam->fate, lookup).fatal;
    if (exam_job_used_gpu(exam) && (went_on || !gave_up))
        return;
    enum severity severity = !went_on ? SEVERITY_ERROR : gave_up ? SEVERITY_WARNING : SEVERITY_NOTE;
    struct finding *finding =
        lookup_explain(findings, exam, lookup, severity, driver_title(&exam->driver));
    finding->explains.gpu = !went_on;
    const char *release = driver_function_release(lookup->function);
    finding_say(finding, "", "That function came with CUDA %s%s. %s", release,
                exam->driver.cuda ? text_format(", and this driver with %s", exam->driver.cuda)
                                  : "",
                gave_up   ? "The program failed right after this."
                : went_on ? "The program went on, and may not need it, but ran nothing on a GPU."
                          : "The program went on without the GPU.");
    update_advise(finding, exam, release);
}

void check_driver_lookups(const struct examination *exam, finding_list *findings)
{
    if (!exam->process->failed_lookups.count || exam->explained.gpu || exam->driver.error)
        return;
    const struct failed_lookup *too_new = too_new_lookup(exam), *last = last_words(exam);
    if (too_new)
        too_new_explain(exam, findings, too_new);
    if (findings->count || !last || !catalog_find(last->library) ||
        catalog_find(last->library)->family != FAMILY_DRIVER)
        return;
    struct finding *finding =
        lookup_explain(findings, exam, last, SEVERITY_WARNING, driver_title(&exam->driver));
    certainty_weigh(finding);
    update_advise(finding, exam, NULL);
}

void check_library_lookups(const struct examination *exam, finding_list *findings)
{
    const struct failed_lookup *last = last_words(exam);
    const struct library *library = last ? catalog_find(last->library) : NULL;
    if (!library || library->family == FAMILY_DRIVER)
        return;
    struct finding *finding =
        lookup_explain(findings, exam, last, SEVERITY_WARNING, wording_copy(exam, last->library));
    certainty_weigh(finding);
    finding_advise(finding,
                   text_format("Install the release of %s that the program was written for.",
                               wording_product(last->library)));
}
