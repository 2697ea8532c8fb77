/* broken-file, for bytecode that Python cannot read. */
#include "report/diagnose/rules/analysis/conflicts.h"
#include "report/diagnose/rules/parts.h"
#include "report/diagnose/rules/remedy.h"
#include "report/diagnose/rules/wording/wording.h"

void check_bad_bytecode(const struct examination *exam, finding_list *findings)
{
    open_conflict_list open =
        exam_open_conflicts(exam, CONFLICT_BAD_BYTECODE, CONFLICT_BAD_BYTECODE);
    EACH (each, open) {
        const text_list *folders = &each->conflict.folders;
        if (!folders->count)
            continue;
        struct finding *finding = findings_explain_conflict(
            findings, each, "a .pyc file, in which Python keeps a compiled module, is damaged");
        finding->key = texts_join(folders, " ");
        EACH (folder, *folders)
            finding_say(finding, "module", "%s", wording_path(exam->process, *folder));
        finding_say(finding, "", "A full disk or a broken copy can do that. No source is lost.");
        const struct python *python = facts_python(exam->facts, folders->items[0]);
        finding_advise_step(finding, "Have Python write those files again:",
                            step_compile(python, exam->process->exe, 0, true, *folders));
    }
}
