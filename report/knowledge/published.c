#include "report/knowledge/published.h"

#include <string.h>

#include "report/base/pep440.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/wheels.h"

#define AS_OF(date) const char published_date[] = date;
#define RELEASE(...)
#include "report/knowledge/published.def"
#undef AS_OF
#undef RELEASE

#define AS_OF(date)
#define RELEASE(...) {__VA_ARGS__},
static const struct published releases[] = {
#include "report/knowledge/published.def"
};

/* What these releases need, though their metadata does not say it. */
static const struct {
    const char *name, *versions, *needs;
} unstated[] = {
    {"torchaudio", "==2.11.0", "torch>=2.11,<=2.14.0"},
    {"torchcodec", "==0.1.*", "torch==2.5.*"},
    {"torchcodec", "==0.2.*", "torch==2.6.*"},
    {"torchcodec", ">=0.3,<0.6", "torch==2.7.*"},
    {"torchcodec", ">=0.6,<0.8", "torch==2.8.*"},
    {"torchcodec", ">=0.8,<0.10", "torch==2.9.*"},
    {"torchcodec", "==0.10.*", "torch==2.10.*"},
    {"torchcodec", "==0.11.*", "torch==2.11.*"},
    {"torchcodec", ">=0.12", "torch>=2.11"},
};

published_list published_releases(const char *name)
{
    published_list found = {0};
    for (size_t i = 0; i < COUNT(releases); i++)
        if (text_equal(releases[i].name, name))
            *LIST_ADD(found) = &releases[i];
    return found;
}

const struct published *published_find(const char *name, const char *version)
{
    for (size_t i = 0; i < COUNT(releases); i++)
        if (text_equal(releases[i].name, name) && pep440_same_release(releases[i].version, version))
            return &releases[i];
    return NULL;
}

static const char *need_among(const char *needs, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = needs; (at = strstr(at, name)); at++)
        if ((at == needs || at[-1] == ' ') && strchr("<>=!~ ", at[length]))
            return text_slice(at + length, strcspn(at + length, " "));
    return NULL;
}

const char *published_need(const struct published *release, const char *name)
{
    const char *need = need_among(release->needs, name);
    for (size_t i = 0; !need && i < COUNT(unstated); i++)
        if (text_equal(unstated[i].name, release->name) &&
            version_within(release->version, unstated[i].versions))
            need = need_among(unstated[i].needs, name);
    return need;
}

const char *published_cuda(const struct published *release)
{
    const char *need =
        text_or(text_between(release->needs, library_package("libcudart.so")->pip, " "),
                published_need(release, WHEEL_WHOLE_TOOLKIT));
    const char *least = text_between(need, "=", ",");
    return least ? version_cut(text_replace(least + strspn(least, "="), ".*", ""), 2) : NULL;
}
