/* The one way in which a rule asks for a change of packages. The rule says what has to change; this
 * turns that into one command for the tool that owns the environment. */
#ifndef REPORT_DIAGNOSE_FIXES_CHANGE_H
#define REPORT_DIAGNOSE_FIXES_CHANGE_H

#include "report/diagnose/rules/base/examination.h"

/* Nothing in it is quoted, and all of it may be left out. The steps come in this order. */
struct change {
    const char *near; /* a file or site of the environment; NULL for the job's first */

    text_list remove;    /* installed packages, by name */
    text_list reinstall; /* likewise: their files are put back as they were */

    /* Two ways to get the same thing, of which one is taken: conda's where conda is in charge of
     * what changes, or there is no wheel. An installed package of that name is replaced. */
    text_list install;         /* "torchvision==0.20.1", "onnxruntime-gpu[cuda,cudnn]>=1.27" */
    text_list conda;           /* "cudnn=9" */
    const char *index;         /* the address that has those wheels, if PyPI does not */
    bool upgrade;              /* take the newest that is allowed, though one is installed */
    bool from_source;          /* build them here, against what is installed */
    bool editable;             /* with that, `install` is a source tree that stays in use */
    setting_list for_building; /* variables for that build */
    text_list hold; /* by name; frameworks that are not being changed are held in any case */

    text_list library_path; /* folders to put first on LD_LIBRARY_PATH */
    setting_list settings;  /* variables to export */

    int megabytes; /* about how much it downloads, if that is known */
};

/* Adds it as a fix. `summary` is a sentence without its closing mark: to it are added what the
 * change costs, whose pins it breaks, and whether the next sync would undo it. The result is the
 * fix, to whose command a rule may add steps; or NULL, adding nothing, if the environment's tool
 * cannot make the change, as pip cannot install conda's packages. */
struct fix *change_advise(struct finding *finding, const struct examination *exam,
                          const char *summary, const struct change *change);

/* Just the command, or NULL likewise. */
const char *change_command(const struct examination *exam, const struct change *change);

/* Whether it is `conda` that would be installed, and not `install`. */
bool change_is_by_conda(const struct examination *exam, const struct change *change);

/* One phrase for each pin that it would break: "torch 2.5.1, which asks for nvidia-cudnn-cu12==9".
 */
text_list change_broken_pins(const struct examination *exam, const struct change *change);

#endif
