/* The tools that own Python environments, and how each is told what to do. */
#ifndef REPORT_KNOWLEDGE_INSTALLERS_H
#define REPORT_KNOWLEDGE_INSTALLERS_H

#include <stdbool.h>
#include <stddef.h>

/* The parts of a project's manifest. pixi calls a group a feature. */
enum section_kind { SECTION_MAIN, SECTION_GROUP, SECTION_EXTRA, SECTION_PLATFORM, SECTION_KINDS };

/* How a tool is told to change one kind of package. NULL stands for what it cannot do. */
struct installer_verbs {
    const char *install;
    const char *declare;   /* in a project's manifest, and nowhere else */
    const char *remove;    /* likewise */
    const char *uninstall; /* from the environment, and nowhere else */
    const char *reinstall;
};

/* In a command, {tool} stands for the tool, {python} and {prefix} for the environment's interpreter
 * and folder, {manifest} and {project} for the project's file and folder, {cudatrace} for this
 * program, {options} for those of the last part below, and {packages} for the requirements. What
 * stands between < and > is repeated for each package that has a name, which is {name}. */
struct installer {
    const char *name; /* as traces save it */
    const char *tool;

    /* How its environments are known: by each of these that is given. */
    const char *mark_file, *mark; /* a pattern for a file in the environment, and a text in it */
    bool in_history;              /* conda's history has a command of the tool's */
    const char *lock_file;        /* in the project's folder */
    const char *home;             /* a pattern for the environment's folder in the project */
    const char *home_variable;    /* names another */
    const char *signature;        /* how the INSTALLER files of its packages start */

    const char *manifests;       /* the names that a project's file can have, joined by spaces */
    const char *sync;            /* what puts the environment back as that file has it */
    const char *prefix_variable; /* keeps the tool from any other environment that is active */
    const char *caveat;          /* for every change of wheels */

    struct installer_verbs wheels, conda;
    const char *wheel_index; /* the option that gives `wheels.reinstall` its {index} */
    const char *build;       /* compiles {packages} against what is installed */

    /* Of a project. */
    const char *restore; /* installs {packages} from where its lock file has them */
    bool restores_only_absent;
    const char *exclude, *add_index; /* with {index} and its {label} */
    bool forgets_index;              /* `install` takes a package's index out of the manifest */
    const char *settle;            /* follows an edit of the manifest that installed nothing here */
    const char *usual_environment; /* the only one of its several that `install` changes */

    /* Options. In those that name a thing, {name} stands for it. */
    const char *upgrade, *index, *source;
    const char *hold;                    /* keeps a requirement that is not to be installed */
    const char *sections[SECTION_KINDS]; /* for `install`, `declare` and `remove` */
    const char *restored[SECTION_KINDS]; /* for `restore` */
};

/* In the order in which they are tried. NULL after the last, which needs no mark. */
const struct installer *installer_at(size_t index);

/* That last one for a name that the table does not know. */
const struct installer *installer_find(const char *name);

#endif
