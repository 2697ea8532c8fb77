#include "report/base/path.h"
#include "report/diagnose/rules/base/rule.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"
#include "tracer/gpu/catalog.h"

static bool saw_gpu_library(const struct trace *trace)
{
    EACH (process, trace->processes)
        EACH (load, (*process)->loads)
            if (catalog_find(text_or(load->requested, text_or(load->path, ""))))
                return true;
    return false;
}

static void dropped_preload_explain(finding_list *findings)
{
    struct finding *finding =
        findings_add(findings, SEVERITY_WARNING, BASIS_INFERRED,
                     "the command replaces LD_PRELOAD, so what it starts may not have been traced");
    finding_say(finding, "",
                "cudatrace follows a job through that variable, and saw no GPU library.");
    finding_advise(finding,
                   "Put cudatrace run in front of the real program, after the variable is set. In "
                   "a script you can also add to it: LD_PRELOAD=\"yours.so:$LD_PRELOAD\"");
}

static void check(const struct examination *exam, finding_list *findings)
{
    const struct program *program = &exam->facts->program;
    if (program->drops_preload && exam->process->launched && !saw_gpu_library(exam->trace))
        dropped_preload_explain(findings);
    const char *reason = program->is_static ? "is statically linked"
                         : program->setuid  ? "is setuid or setgid"
                         : program->foreign ? "is built for another processor or C library"
                                            : NULL;
    if (!reason || !exam->process->launched || exam->process->traced)
        return;
    struct finding *finding =
        findings_add(findings, SEVERITY_WARNING, BASIS_MEASURED,
                     "%s %s, so its own loads cannot be seen", path_base(program->path), reason);
    finding_say(finding, "program", "%s", wording_path(exam->process, program->path));
    finding_advise(finding,
                   "If it only starts the real program, put cudatrace run in front of that one.");
}

const struct rule rule_not_traced = {
    .id = "not-traced",
    .layer = LAYER_CODE,
    .summary = "The program could not be traced",
    .explanation =
        "cudatrace works by having the loader add a library to the program. A statically linked "
        "program has no loader; for a setuid one, such as sudo, the loader ignores the request; "
        "and a "
        "32-bit or musl program cannot use the library. A script that sets LD_PRELOAD afresh, or "
        "clears the environment, leaves it out too. An empty report then proves nothing.\n"
        "With sudo, write sudo cudatrace run -- COMMAND.",
    .checks = {check},
};
