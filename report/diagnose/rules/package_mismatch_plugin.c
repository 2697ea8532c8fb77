/* package-mismatch, for a plugin that its host has left behind. A host asks for its plugins only in
 * its extras, so no installer keeps them in step. */
#include <signal.h>

#include "report/base/version.h"
#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/base/owners.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/conflicts.h"

/* It bears the host's name, and the host asks for its own release of it. */
static bool is_of_plugin(const struct pin *pin)
{
    return pin->extra && pin->version && pin->specifiers &&
           text_starts(pin->name, text_format("%s-", pin->requirer)) &&
           version_satisfies(pin->requirer_version, pin->specifiers) &&
           (text_has(pin->specifiers, "==") || text_has(pin->specifiers, "<"));
}

/* A plugin may come in several packages of one release. */
static package_selection parts_loaded(const struct examination *exam, const struct pin *pin)
{
    package_selection used = {0}, parts = {0};
    owners_of_loads(&used, exam->process);
    const struct package *plugin = facts_package(exam->facts, pin->name, NULL);
    EACH (package, used)
        if (*package == plugin || (plugin && package_requirement(plugin, (*package)->name) &&
                                   text_equal((*package)->version, plugin->version)))
            packages_add_once(&parts, *package);
    return parts;
}

/* The host's compiled part bears its name too, as jaxlib does. */
static bool arose_in_family(const struct symptom *symptom, const struct pin *pin)
{
    const char *module = text_replace(pin->name, "-", "_");
    if (symptom->kind == SYMPTOM_SIGNAL)
        return symptom->library
                   ? symptom->package && text_starts(symptom->package->name, pin->requirer)
                   : symptom->signal == SIGSEGV;
    bool named = text_has(symptom->message, module) || text_has(symptom->message, pin->name);
    EACH (frame, symptom->frames)
        named |= text_has(frame->file, module) ||
                 text_has(frame->file, text_format("/%s_plugins/", pin->requirer));
    return named;
}

static void plugin_explain(const struct examination *exam, finding_list *findings,
                           const struct pin *pin, const package_selection *parts)
{
    bool harmless = !exam->predicted && !ending_failed(&exam->ending) &&
                    (!exam_shows_gpu(exam) || exam_job_used_gpu(exam));
    enum severity severity = exam->predicted && parts->count ? SEVERITY_ERROR
                             : harmless                      ? SEVERITY_NOTE
                                                             : SEVERITY_WARNING;
    struct finding *finding =
        findings_add(findings, severity, BASIS_INFERRED, "%s is %s, but its plugin %s is %s",
                     pin->requirer, pin->requirer_version, pin->name, pin->version);
    finding->key = pin->name;
    finding->whole_job = exam->predicted && !parts->count;
    finding->explains.gpu = !harmless && !finding->whole_job && !exam_job_used_gpu(exam);
    EACH (symptom, exam->symptoms)
        if (!explained_has_symptom(&exam->explained, *symptom) && arose_in_family(*symptom, pin))
            finding_explains_symptom(finding, *symptom);
    const struct party plugin = {PARTY_PACKAGE, pin->name, .version = pin->version};
    packages_add_once(&finding->packages, exam_party_package(exam, &plugin));
    EACH (part, *parts)
        packages_add_once(&finding->packages, *part);
    const struct party host = {PARTY_PACKAGE, pin->requirer, .version = pin->requirer_version};
    packages_add_once(&finding->packages, exam_party_package(exam, &host));
    finding_say(finding, "requires", "%s%s", pin->name, pin->specifiers);
    finding_say(finding, "",
                "The two work only as one release. An installer leaves the plugin as it is unless "
                "it is named.");
    finding_say_history(finding, &exam->facts->conflicts,
                        &(text_list){(const char *[]){pin->requirer}, 1, 1});

    struct remedy remedy = {REMEDY_CHANGE, .summary = "Install one release of both"};
    texts_add(&remedy.change.install,
              text_format("%s[%s]==%s", pin->requirer, pin->extra, pin->requirer_version));
    texts_add(&remedy.change.install, text_format("%s==%s", pin->name, pin->requirer_version));
    finding_wants(finding, remedy);
}

/* Several extras may ask for it. The one that its name has is the one for it alone. */
static const struct pin *pin_to_name(const pin_list *unmet, const char *name)
{
    const struct pin *best = NULL;
    EACH (pin, *unmet)
        if (text_equal(pin->name, name) && is_of_plugin(pin) &&
            (!best || text_has(name, text_format("-%s-", pin->extra))))
            best = pin;
    return best;
}

void check_plugins(const struct examination *exam, finding_list *findings)
{
    const pin_list *unmet = &exam->facts->conflicts.unmet;
    EACH (pin, *unmet) {
        if (pin != pin_to_name(unmet, pin->name))
            continue;
        package_selection parts = parts_loaded(exam, pin);
        bool named =
            exam_audits_environment(exam) && text_has(pin->specifiers, pin->requirer_version);
        EACH (symptom, exam->symptoms)
            named |= (*symptom)->kind != SYMPTOM_SIGNAL && arose_in_family(*symptom, pin);
        if (parts.count || named)
            plugin_explain(exam, findings, pin, &parts);
    }
}
