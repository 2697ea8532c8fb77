/* What the words of a symptom speak of. All exceptions of its chain count. */
#ifndef REPORT_DIAGNOSE_OUTCOME_MENTIONS_H
#define REPORT_DIAGNOSE_OUTCOME_MENTIONS_H

#include "report/diagnose/symptoms/symptom.h"

enum subject { SUBJECT_GPU, SUBJECT_BUILD };

/* By its messages, or by the line of code that raised it, as a bare assertion has no message. */
bool symptom_is_about(const struct symptom *symptom, enum subject subject);

/* Whether it is a crash in a library that has nothing to do with the GPU. */
bool symptom_crashed_elsewhere(const struct symptom *symptom);

/* Whether a message holds this name, and not as a part of a longer one. */
bool symptom_names(const struct symptom *symptom, const char *name);

/* Whether a message holds a path that leads to the folder, or into it. */
bool symptom_names_folder(const struct symptom *symptom, const char *folder);

/* Whether it arose in the package's code, or names the package. */
bool symptom_involves(const struct symptom *symptom, const struct package *package);

/* Whether it passes on the message of the other. */
bool symptom_repeats(const struct symptom *symptom, const struct symptom *other);

#endif
