#include "report/knowledge/installers.h"

#include "report/base/memory.h"
#include "report/base/text.h"

#define INDEX_URL "--index-url {index}"
#define AGAIN " --force-reinstall --no-deps {options} {packages}"

#define PIP(verb, flags) "{python} -m pip " verb flags
#define PIP_UNDERNEATH(flags)                                                                      \
    .wheels.uninstall = PIP("uninstall -y", flags) " {packages}",                                  \
    .wheels.reinstall = PIP("install", flags) AGAIN, .wheel_index = INDEX_URL,                     \
    .build = PIP("install", flags) " --force-reinstall --no-deps --no-build-isolation "            \
                                   "--no-cache-dir <--no-binary {name}> {options} {packages}"
#define BY_PIP(flags)                                                                              \
    PIP_UNDERNEATH(flags), .wheels.install = PIP("install", flags) " {options} {packages}",        \
                           .upgrade = "--upgrade", .index = INDEX_URL

/* With --project, uv reads that project's indexes. --index-url would yield to a configured one. */
#define UV_INDEX "--index {index}"
#define UV_PIP(verb) "{tool} pip " verb " --python {python}"
#define UV_UNDERNEATH(flags)                                                                       \
    .mark_file = "pyvenv.cfg",                                                                     \
    .mark = "\nuv = ", .wheels.uninstall = UV_PIP("uninstall") " {packages}",                      \
    .wheels.reinstall = UV_PIP("install") flags AGAIN, .wheel_index = UV_INDEX,                    \
    .upgrade = "<--upgrade-package {name}>",                                                       \
    .build = UV_PIP("install") flags " --reinstall --no-deps --no-build-isolation --no-cache "     \
                                     "<--no-binary {name}> {options} {packages}"

#define LIKE_CONDA(program)                                                                        \
    program, program, "conda-meta", BY_PIP(""),                                                    \
        .conda.install = "{tool} install -y -p {prefix} -c conda-forge {packages}",                \
        .conda.uninstall = "{tool} remove -y -p {prefix} --force {packages}",                      \
        .conda.reinstall =                                                                         \
            "{tool} install -y -p {prefix} -c conda-forge --force-reinstall {packages}"

#define PIXI(verb) "{tool} " verb " --manifest-path {manifest}"
#define PIXI_VERBS(flags)                                                                          \
    {                                                                                              \
        .install = PIXI("add") flags " {options} {packages}",                                      \
        .declare = PIXI("add") flags " --frozen --no-install {options} {packages}",                \
        .remove = PIXI("remove") flags " {options} <{name}>",                                      \
        .reinstall = PIXI("reinstall") " -e {environment} <{name}>",                               \
    }

/* The removals of uv and Poetry would go on to uninstall what the project does not ask for. */
static const struct installer installers[] = {
    {
        "pixi",
        "pixi",
        "conda-meta/pixi",
        .lock_file = "pixi.lock",
        .home = ".pixi/envs/*",
        .manifests = "pixi.toml pyproject.toml",
        .sync = "pixi run",
        .wheels = PIXI_VERBS(" --pypi"),
        .conda = PIXI_VERBS(""),
        .add_index = "{cudatrace} step pixi-index {manifest} {index} <{name}>",
        .forgets_index = true,
        .settle = PIXI("install") " -e {environment}",
        .usual_environment = "default",
        .sections = {"", "--feature {name}", "--feature {name}", "--platform {name}"},
    },
    {
        "poetry",
        "poetry",
        .lock_file = "poetry.lock",
        .home = ".venv",
        .signature = "Poetry",
        .manifests = "pyproject.toml",
        .sync = "poetry install",
        .prefix_variable = "VIRTUAL_ENV",
        PIP_UNDERNEATH(""),
        .wheels.install = "{tool} -C {project} add {options} {packages}",
        .wheels.remove = "{tool} -C {project} remove --lock {options} <{name}>",
        .restore = "{tool} -C {project} install --no-root {options}",
        .restores_only_absent = true,
        .add_index = "{tool} -C {project} source add --priority explicit {label} {index}",
        .index = "--source {label}",
        .source = "--source {name}",
        .sections = {"", "--group {name}", "--optional {name}"},
        .restored = {"", "--with {name}", "--extras {name}"},
    },
    {
        "poetry-elsewhere",
        .mark_file = "pyvenv.cfg",
        .signature = "Poetry",
        .caveat = "Poetry's next install may undo it. For a fix that lasts, run cudatrace in the "
                  "folder of this environment's project",
        BY_PIP(""),
    },
    {LIKE_CONDA("micromamba"), .in_history = true},
    {LIKE_CONDA("mamba"), .in_history = true},
    {LIKE_CONDA("conda")},
    {
        "uv-project",
        "uv",
        .lock_file = "uv.lock",
        .home = ".venv",
        .home_variable = "UV_PROJECT_ENVIRONMENT",
        .manifests = "pyproject.toml",
        .sync = "uv run",
        UV_UNDERNEATH(" --project {project}"),
        .wheels.install = "{tool} add --project {project} {options} {packages}",
        .wheels.declare = "{tool} add --project {project} --frozen {options} {packages}",
        .wheels.remove = "{tool} remove --project {project} --no-sync {options} <{name}>",
        .restore = "{tool} sync --project {project} --inexact {options} "
                   "<--reinstall-package {name}>",
        .exclude = "{cudatrace} step uv-exclude {manifest} <{name}>",
        .add_index = "{cudatrace} step uv-index {manifest} {index} <{name}>",
        .settle = "{tool} lock --project {project}",
        .hold = "--upgrade-package {name}",
        .sections = {"", "--group {name}", "--optional {name}"},
        .restored = {"", "--group {name}", "--extra {name}"},
    },
    {
        "uv",
        "uv",
        UV_UNDERNEATH(""),
        .wheels.install = UV_PIP("install") " {options} {packages}",
        .index = UV_INDEX,
    },
    {
        "system-pip",
        .mark_file = "lib/python3*/EXTERNALLY-MANAGED",
        .caveat = "It changes the system's own Python; a virtual environment would be safer",
        BY_PIP(" --break-system-packages"),
    },
    {"pip", BY_PIP("")},
};

const struct installer *installer_at(size_t index)
{
    return index < COUNT(installers) ? &installers[index] : NULL;
}

const struct installer *installer_find(const char *name)
{
    size_t i = 0;
    while (i + 1 < COUNT(installers) && !text_equal(installers[i].name, name))
        i++;
    return &installers[i];
}
