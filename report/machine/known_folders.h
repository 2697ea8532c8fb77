/* The folders in which people keep GPU libraries. Nothing here crawls the disk. */
#ifndef REPORT_MACHINE_KNOWN_FOLDERS_H
#define REPORT_MACHINE_KNOWN_FOLDERS_H

#include "report/machine/facts.h"
#include "report/packages/job.h"

/* Each adds folders that exist, the likeliest first. */
void known_folders_below(text_list *folders, const char *root); /* an installation of any layout */
void known_folders_of_jobs(text_list *folders, const struct facts *facts, const job_list *jobs);
void known_folders_of_machine(text_list *folders, const struct facts *facts);

#endif
