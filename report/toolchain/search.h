/* The searches that a build makes, done again. Each adds a need if the thing is not found, with
 * what would serve in its place. */
#ifndef REPORT_TOOLCHAIN_SEARCH_H
#define REPORT_TOOLCHAIN_SEARCH_H

#include "report/machine/facts.h"
#include "report/packages/job.h"
#include "report/toolchain/command.h"
#include "report/trace/trace.h"

struct build_search {
    struct build *build;
    const struct facts *facts;
    const struct process *asker;
    struct job job; /* the surroundings of the compiler */
    bool later;     /* for the needs that are added */
};

/* programs.c */

/* "cc" and "c++" stand for any such compiler, or for what CC and CXX name. */
void build_search_program(const struct build_search *search, const char *name);

/* Gives the toolkit that the build has, or would after the cure; NULL if there is none. `nvcc` is
 * the file that it asked for, or NULL for the usual search. */
const char *build_search_nvcc(const struct build_search *search, const char *nvcc);

/* For an nvcc that ran: whether it knows the GPU that it was to build for. */
void build_search_nvcc_release(const struct build_search *search, const char *nvcc, unsigned sm);

/* The one that PyTorch takes, and the many that have followed it. */
const char *usual_toolkit(const struct job *job);

/* The toolkits and wheels that could supply a header, the likeliest first. */
text_list build_search_roots(const struct build_search *search);

/* headers.c */

void build_search_headers(const struct build_search *search, const struct build_command *command,
                          const struct build_event *event);
void build_search_python_header(const struct build_search *search);

/* libraries.c */

/* `toolkit`, which may be NULL, is where a copy is best taken from. */
void build_search_library(const struct build_search *search, const struct build_command *command,
                          const char *file, const char *toolkit);

/* needs.c */

/* NULL if the build has a need of that name already. */
struct build_need *build_need_add(const struct build_search *search, enum need_kind kind,
                                  const char *name, const text_list *looked);

/* Adds the folders of a variable such as CPATH. */
void build_folders_add(text_list *folders, const struct job *job, const char *variable);

#endif
