/* Fixes that make the loader take other files that the machine has already. */
#ifndef REPORT_DIAGNOSE_FIXES_REPAIR_H
#define REPORT_DIAGNOSE_FIXES_REPAIR_H

#include "report/diagnose/rules/analysis/replacement.h"

/* The narrowest setting that makes the loader take these copies: their folders on LD_LIBRARY_PATH
 * where that displaces nothing else, and otherwise redirects. */
void repair_by_replacement(struct finding *finding, const struct examination *exam,
                           const replacement_list *replacements);
void repair_by_redirect(struct finding *finding, const struct examination *exam,
                        const replacement_list *replacements);

/* Whether its folder at the head of LD_LIBRARY_PATH would supply it, and displace nothing else. */
bool repair_path_serves(const struct examination *exam, const replacement_list *replacements,
                        const struct replacement *replacement);

/* Takes a folder off LD_LIBRARY_PATH. False, adding nothing, if the program needs it there. */
bool repair_by_dropping(struct finding *finding, const struct examination *exam,
                        const char *folder);

/* `retrace`, which may be NULL, tells what else has to be loaded first. */
void repair_by_preload(struct finding *finding, const struct examination *exam, const char *summary,
                       const char *path, const struct retrace *retrace);

/* Takes the file out of LD_PRELOAD. False, adding nothing, if it is not there. */
bool repair_by_unpreloading(struct finding *finding, const struct examination *exam,
                            const char *path);

/* Adds the names that the copies lack, if the loader would find them all. */
void repair_by_linking(struct finding *finding, const replacement_list *replacements);

#endif
