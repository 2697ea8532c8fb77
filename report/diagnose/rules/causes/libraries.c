/* What the name of a library that was not found says by itself. */
#include <string.h>

#include "report/base/path.h"
#include "report/base/version.h"
#include "report/diagnose/rules/causes/inquiry.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/system_libraries.h"
#include "report/knowledge/wheels.h"
#include "tracer/gpu/catalog.h"

/* The last that the message names: the loader puts the one that it sought just before its reason.
 */
static const char *missing_name(const struct inquiry *inquiry)
{
    const char *message = inquiry->message, *name = NULL;
    const char *reason = strstr(message, ": cannot open shared");
    text_list words = texts_split(
        reason ? text_slice(message, (size_t)(reason - message)) : message, " \n:;,'\"{}");
    EACH (word, words)
        if (text_has(*word, ".so") && !strpbrk(*word, "*["))
            name = path_base(*word);
    return name;
}

static void gpu_library_say(struct finding *draft, const char *name)
{
    const char *release = release_name(release_of_library(name, NULL));
    const char *wheel = wheel_name(name, release ? version_part(release, 0) : RELEASE_USUAL);
    finding_say(draft, "product", "%s%s%s", catalog_find(name)->product,
                release ? ", of CUDA " : "", text_or(release, ""));
    if (wheel)
        finding_say(draft, "wheel", "%s%s%s", wheel,
                    wheel_specifiers(name, release ? version_part(release, 0) : RELEASE_USUAL),
                    release ? "" : text_format(", for CUDA %d", RELEASE_USUAL));
}

static enum proof library_absent(const struct inquiry *inquiry, struct finding *draft)
{
    const char *name = missing_name(inquiry);
    if (!name)
        return PROOF_NONE;
    const struct system_library *system = system_library_find(name);
    draft->headline = text_format("%s was not found", name);
    if (system && system->packages[DISTRIBUTION_DEBIAN])
        finding_say(draft, "product", "%s, which Debian and Ubuntu have in %s", system->product,
                    system->packages[DISTRIBUTION_DEBIAN]);
    else if (catalog_find(name))
        gpu_library_say(draft, name);
    return PROOF_NONE;
}

static enum proof python_home(const struct inquiry *inquiry, struct finding *draft)
{
    const char *home = inquiry_variable(inquiry, "PYTHONHOME");
    if (home && *home)
        return proved(draft, "%s, since PYTHONHOME sends it to %s", inquiry->topic->headline, home);
    return inquiry_knows_variables(inquiry) ? PROOF_AGAINST : PROOF_NONE;
}

cause_tests library_tests = {
    [CAUSE_LIBRARY_ABSENT] = library_absent, [CAUSE_PYTHON_HOME] = python_home};
