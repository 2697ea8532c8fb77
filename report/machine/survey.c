#include "report/machine/survey.h"

#include "report/base/disk.h"
#include "report/base/watchdog.h"
#include "report/machine/built_for.h"
#include "report/machine/fix_sources.h"
#include "report/machine/inventory.h"
#include "report/machine/package_facts.h"
#include "report/machine/system.h"
#include "report/packages/python.h"

static json_t *survey_work(void *data)
{
    const struct survey *survey = data;
    struct facts facts = {.index = NEW(struct package_index)};
    system_survey(&facts.system, "/");
    EACH (job, survey->jobs)
        python_survey(&facts.pythons, facts.index, job);
    if (survey->before)
        survey->before(&facts, survey->data);
    inventory_take(&facts, &survey->jobs, &survey->search);
    built_for_infer(&facts);
    fix_sources_note_exposure(&facts);
    if (survey->ask_driver)
        system_ask_driver(&facts.system);
    if (survey->after)
        survey->after(&facts, survey->data);
    package_facts_add(&facts, &survey->files);
    return schema_save(&facts_schema, &facts);
}

struct facts *survey_run(const struct survey *survey)
{
    struct facts *facts = NEW(struct facts);
    text_list skipped = {0};
    json_t *saved = watchdog_run(survey_work, (void *)survey, &skipped);
    schema_load(&facts_schema, json_keep(saved), facts);
    if (!saved)
        texts_add(&skipped, "the rest of this machine");
    facts->unknown = skipped;
    return facts;
}

struct job survey_own_job(const char *program)
{
    struct job job = {.argv0 = program, .cwd = disk_real_path("."), .variables = settings_own()};
    job.exe = disk_real_path(job_find_program(&job, program));
    return job;
}
