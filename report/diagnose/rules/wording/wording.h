/* Phrases and lines of evidence that many rules share. */
#ifndef REPORT_DIAGNOSE_RULES_WORDING_WORDING_H
#define REPORT_DIAGNOSE_RULES_WORDING_WORDING_H

#include "report/diagnose/rules/base/examination.h"

/* Short enough to read: "~/cuda/lib64", "site-packages/nvidia/cudnn/lib". Not for commands. */
const char *wording_path(const struct process *process, const char *path);

/* "cuDNN" for a GPU library, else the file's name. */
const char *wording_product(const char *name);

/* "cuBLAS and cuDNN", or "5 GPU libraries" */
const char *wording_products(const problem_selection *problems);
const char *wording_products_verb(const problem_selection *problems); /* "is" or "are" */

/* "cuFFT 10.1.1.243" */
const char *wording_copy(const struct examination *exam, const char *path);

/* "torchvision 0.23.0", "PyTorch 2.5.1" */
const char *wording_package(const struct package *package);

/* "_C.so of torchvision 0.23.0", and just "torchvision 0.23.0". For a GPU library, or a file that
 * is no package's, both are as wording_product(). */
const char *wording_file(const struct facts *facts, const char *path);
const char *wording_owner(const struct facts *facts, const char *path);

/* "TensorFlow 2.6.2", "torchvision 0.23.0", or the name of the file that asked. */
const char *wording_asker(const struct examination *exam, const struct problem *problem);

/* "CUDA 10.1", "wheel nvidia-cublas-cu12", "conda", "system" or a folder. */
const char *wording_origin(const struct process *process, const struct copy *copy);

/* "LD_LIBRARY_PATH", "RUNPATH", "ld.so.cache"; NULL where the model cannot say. */
const char *wording_route(const struct lookup *lookup, const struct load *load);

/* "is empty", "is a link to nothing" */
const char *wording_state(enum elf_state state);

/* What was wanted and by whom; where the loader looked; the other libraries that share the cause.
 */
void finding_say_wanted(struct finding *finding, const struct examination *exam,
                        const struct problem *problem);
void finding_say_tries(struct finding *finding, const struct problem *problem);
void finding_say_search(struct finding *finding, const struct examination *exam,
                        const struct lookup *lookup);
void finding_say_others(struct finding *finding, const problem_selection *problems);
void finding_say_loader(struct finding *finding, const struct examination *exam,
                        const struct problem *problem);

/* One row for each kind of place, in the loader's order. With `whole`, one for each folder. */
text_list wording_search(const struct process *process, const struct lookup *lookup, bool whole);

#endif
