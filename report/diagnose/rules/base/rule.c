#include "report/diagnose/rules/base/rule.h"

bool finding_is_want_of_gpu(const struct examination *exam, const struct finding *finding)
{
    return finding->rule->consequence == CONSEQUENCE_NO_GPU && exam->process->facts &&
           !exam_shows_gpu(exam);
}
