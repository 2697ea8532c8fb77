/* How to get machine code for the GPU into some files: another build, or a rebuild. */
#ifndef REPORT_DIAGNOSE_FIXES_GPU_CODE_H
#define REPORT_DIAGNOSE_FIXES_GPU_CODE_H

#include "report/diagnose/rules/base/examination.h"

void gpu_code_advise(struct finding *finding, const struct examination *exam,
                     const text_list *paths);

#endif
