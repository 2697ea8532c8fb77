#include "report/trial/search/turning_point.h"

#include <string.h>

#include "report/base/path.h"
#include "report/packages/python.h"

struct sign {
    text_list files; /* within the wheel */
    const char *name;
};

static void module_add(struct sign *sign, const char *module)
{
    const char *path = text_replace(module, ".", "/");
    texts_add(&sign->files, text_format("%s.py", path));
    texts_add(&sign->files, text_format("%s/__init__.py", path));
}

static struct sign sign_of_provider(const char *message, const char *name)
{
    struct sign sign = {.name = name};
    const char *absent = text_between(message, "No module named '", "'");
    const char *module =
        text_or(text_between(message, "' from '", "'"),
                text_starts(message, "module ") ? text_between(message, " ", " ") : NULL);
    if (absent) {
        module_add(&sign, absent);
        sign.name = "";
    } else if (module) {
        module_add(&sign, text_replace(module, "'", ""));
    }
    return sign;
}

static struct sign sign_of(const struct fault *fault, const char *package)
{
    const struct conflict *conflict = fault->conflict;
    if (!conflict || !conflict->name)
        return (struct sign){0};
    const char *dot = strrchr(conflict->name, '.'), *name = dot ? dot + 1 : conflict->name;
    if (text_equal(conflict->provider.name, package))
        return sign_of_provider(text_or(conflict->hidden, fault->symptom->message), name);
    struct sign sign = {.name = name};
    if (text_equal(conflict->user.name, package) && python_site_of(conflict->file))
        texts_add(&sign.files, path_below(conflict->file, python_site_of(conflict->file)));
    return sign;
}

size_t turning_point(struct catalogue *catalogue, const struct fault *fault, const char *package,
                     const offer_list *releases)
{
    struct sign sign = sign_of(fault, package);
    text_list wheels = {0};
    EACH (offer, *releases)
        texts_add_once(&wheels, offer->wheel);
    return sign.files.count && wheels.count == releases->count
               ? catalogue_first_change(catalogue, &wheels, &sign.files, sign.name)
               : 0;
}
