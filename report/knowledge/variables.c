#include "report/knowledge/variables.h"

#include <string.h>
#include <strings.h>

#include "report/base/memory.h"
#include "report/base/text.h"

bool variable_has_plain_name(const char *name)
{
    return text_matches_any("[A-Za-z_]*", name) && !text_matches_any("*[!A-Za-z0-9_]*", name);
}

bool variable_is_managed(const char *name)
{
    return text_matches_any(
        "_ USER* LOGNAME HOME *PWD PATH SHELL SHLVL TERM LANG* LC_* HOST* XDG_* LD_* PYTHONPATH "
        "CONDA_* VIRTUAL_ENV* PIXI_* CUDATRACE_* SLURM_* PBS_* OMPI_COMM_* PMI* KUBERNETES_* "
        "TORCHELASTIC_* MASTER_* *RANK *WORLD_SIZE *_VISIBLE_DEVICES *_VERSION",
        name);
}

bool variable_value_is_common(const char *value)
{
    static const char *const words[] = {"true", "false",   "yes",  "off",   "none",    "all",
                                        "auto", "default", "info", "debug", "warning", "error"};
    for (size_t i = 0; i < COUNT(words); i++)
        if (!strcasecmp(value, words[i]))
            return true;
    return strlen(value) < strlen("yes") || !value[strspn(value, "0123456789.,-")];
}

bool variable_is_named_for(const char *name, const char *module)
{
    const char *start = text_format("%s_", module);
    size_t length = strlen(start);
    return !strncasecmp(name, start, length) ||
           (text_starts(name, "PY") && !strncasecmp(name + strlen("PY"), start, length));
}

bool variable_is_of_proxy(const char *name)
{
    return text_matches_any("*_proxy *_PROXY", name);
}

static const struct python_mode modes[] = {
    {"PYTHONOPTIMIZE", "[2-9]", "*docstring* *__doc__*", "makes Python drop all docstrings"},
    {"PYTHONWARNINGS", "error* *,error*", "*Warning:*", "turns warnings into errors"},
};

const struct python_mode *python_mode_of(const char *variable)
{
    for (size_t i = 0; i < COUNT(modes); i++)
        if (text_equal(modes[i].variable, variable))
            return &modes[i];
    return NULL;
}
