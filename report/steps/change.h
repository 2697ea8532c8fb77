/* A change of an environment's packages, before it is known which tool makes it. */
#ifndef REPORT_STEPS_CHANGE_H
#define REPORT_STEPS_CHANGE_H

#include "report/packages/job.h"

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

#endif
