/* The private copy of an environment, and what sends a command there in place of the original. */
#ifndef REPORT_TRIAL_SANDBOX_SANDBOX_H
#define REPORT_TRIAL_SANDBOX_SANDBOX_H

#include "report/trial/sandbox/mirror.h"
#include "report/trial/system/child.h"

struct sandbox {
    struct workspace *workspace;
    struct mirror mirror;
    struct guard guard;
    text_list made; /* further folders that a fix makes, and that are therefore private too */
};

/* It is empty until it is first reset. */
struct sandbox sandbox_plan(struct workspace *workspace, const struct original *original);
bool sandbox_reset(struct sandbox *sandbox, struct failure *failure);

/* The copy's counterpart of a path of the environment. Any other text stays as it is. */
const char *sandbox_path(const struct sandbox *sandbox, const char *text);

/* Of `pip install --user`; NULL where this Python does not look there. */
const char *sandbox_user_base(const struct sandbox *sandbox);

/* The text with every path of the copy turned back into the original's. Accepts NULL. */
const char *sandbox_undo_paths(const struct sandbox *sandbox, const char *text);

/* Each takes a command and variables for the original. An installer gets a private project too,
 * while a job keeps its real folder and files. */
struct child sandbox_job(const struct sandbox *sandbox, const text_list *words,
                         const setting_list *variables);
struct child sandbox_installer(const struct sandbox *sandbox, const text_list *words,
                               const setting_list *variables);

/* Has a job of sandbox_job() run in the original after all. It stays under guard. */
void sandbox_send_back(const struct sandbox *sandbox, struct child *job);

/* Drops what Python compiled of a folder or module of the copy, which it would otherwise take for
 * that of another release with the same size and time. */
void sandbox_forget_compiled(const struct sandbox *sandbox, const char *path);

#endif
