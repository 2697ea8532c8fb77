#include <math.h>

#include "report/diagnose/rules/base/rule.h"
#include "report/render/finding.h"
#include "report/render/shell.h"

json_t *fix_json(const struct fix *fix)
{
    json_t *object = json_pack("{so}", "summary", json_text(shell_summary(fix)));
    if (fix->steps.count)
        json_object_set_new(object, "command", json_text(shell_command(&fix->steps)));
    if (fix_saving(fix))
        json_object_set_new(object, "estimated_seconds_saved",
                            json_real(round(fix->saves * 10) / 10));
    setting_list env = fix_settings(fix);
    if (env.count)
        json_object_set_new(object, "env", json_object());
    EACH (setting, env)
        json_object_set_new(json_object_get(object, "env"), setting->name,
                            json_text(setting->value));
    return object;
}

json_t *package_json(const struct package *package)
{
    return json_pack("{so so so}", "name", json_text(package->name), "version",
                     json_text(package->version), "installer", json_text(package->installer));
}

json_t *packages_json(const package_selection *packages)
{
    json_t *array = json_array();
    EACH (package, *packages)
        json_array_append_new(array, package_json(*package));
    return array;
}

static json_t *finding_json(const struct finding *finding)
{
    json_t *evidence = json_array(), *fixes = json_array(), *pids = json_array();
    EACH (line, finding->evidence) {
        const char *text = text_replace(line->text, TEXT_CELL, "  ");
        json_array_append_new(
            evidence, json_text(*line->label ? text_format("%s: %s", line->label, text) : text));
    }
    EACH (fix, finding->fixes)
        json_array_append_new(fixes, fix_json(fix));
    EACH (process, finding->processes)
        json_array_append_new(pids, json_integer((*process)->pid));
    return json_pack("{ss ss so ss so so so so so}", "id", finding->rule->id, "severity",
                     severity_names[finding->severity], "headline", json_text(finding->headline),
                     "basis", basis_names[finding->basis], "libraries",
                     json_texts(&finding->libraries), "packages", packages_json(&finding->packages),
                     "evidence", evidence, "fixes", fixes, "pids", pids);
}

json_t *findings_json(const finding_list *findings)
{
    json_t *array = json_array();
    EACH (finding, *findings)
        json_array_append_new(array, finding_json(*finding));
    return array;
}
