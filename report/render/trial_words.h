/* The sentences about a trial that the text and the JSON share. */
#ifndef REPORT_RENDER_TRIAL_WORDS_H
#define REPORT_RENDER_TRIAL_WORDS_H

#include "report/trial/search/record.h"

/* "peft==0.9.0 numpy<2" */
const char *trial_describe(const struct trial *trial);

/* What was seen of the job, or why it was not run: "the command exited with 0". */
const char *trial_observation(const struct search *search, const struct trial *trial);

/* Its steps, as a finding's fix has them. */
struct fix trial_fix(const struct trial *trial, const char *summary);

/* What the user should know of the cure, or of the search: each a sentence. */
text_list search_remarks(const struct search *search);

#endif
