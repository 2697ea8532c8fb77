/* The options that packages pass to nvcc, and that its older releases do not know. */
#ifndef REPORT_KNOWLEDGE_FAILURES_NVCC_OPTIONS_H
#define REPORT_KNOWLEDGE_FAILURES_NVCC_OPTIONS_H

/* The first release of CUDA that has this option, or this value of one; NULL if it is not known. */
const char *nvcc_option_first_release(const char *option);

#endif
