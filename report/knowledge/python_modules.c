#include "report/knowledge/python_modules.h"

#include "report/base/memory.h"
#include "report/base/text.h"

/* The suppliers are those that Python's own documentation names. */
static const struct retired_module retired[] = {
    {"pkg_resources", "81", "setuptools<81", .package = "setuptools"},
    {"distutils", "3.12", .supplier = "setuptools"},
    {"imp", .since = "3.12"},
    {"asyncore", .since = "3.12"},
    {"asynchat", .since = "3.12"},
    {"smtpd", .since = "3.12"},
    {"lib2to3", .since = "3.13"},
    {"aifc", "3.13", .supplier = "standard-aifc"},
    {"audioop", "3.13", .supplier = "audioop-lts"},
    {"cgi", "3.13", .supplier = "standard-cgi"},
    {"cgitb", "3.13", .supplier = "standard-cgitb"},
    {"chunk", "3.13", .supplier = "standard-chunk"},
    {"crypt", .since = "3.13"},
    {"imghdr", "3.13", .supplier = "standard-imghdr"},
    {"pipes", "3.13", .supplier = "standard-pipes"},
    {"sndhdr", "3.13", .supplier = "standard-sndhdr"},
    {"sunau", "3.13", .supplier = "standard-sunau"},
    {"telnetlib", "3.13", .supplier = "standard-telnetlib"},
    {"uu", "3.13", .supplier = "standard-uu"},
    {"xdrlib", "3.13", .supplier = "standard-xdrlib"},
};

const struct retired_module *python_module_retired(const char *name)
{
    for (size_t i = 0; i < COUNT(retired); i++)
        if (text_equal(retired[i].name, name))
            return &retired[i];
    return NULL;
}

bool python_module_is_standard(const char *name)
{
    return text_has_word(
        "abc argparse array ast asyncio base64 builtins code collections concurrent configparser "
        "contextlib copy csv ctypes dataclasses datetime email enum fractions functools gc gettext "
        "hashlib html http importlib inspect io itertools json locale logging math multiprocessing "
        "numbers operator os pathlib pickle pkgutil platform profile queue random re secrets "
        "select signal socket ssl statistics string struct subprocess sys sysconfig tempfile "
        "threading time token tokenize types typing unittest urllib warnings xml zipimport",
        name);
}

bool python_module_is_namespace(const char *name)
{
    return text_has_word("google nvidia jax_plugins azure ruamel zope backports", name);
}

bool python_module_checks_definitions(const char *name)
{
    return text_has_word("abc dataclasses enum functools inspect typing", name);
}

bool python_type_is_built_in(const char *name)
{
    return text_has_word("NoneType None bool bytes dict float function generator int list method "
                         "module set str super tuple type",
                         name);
}

bool python_attribute_is_built_in(const char *name)
{
    return text_has_word("append close copy decode encode endswith extend format get items join "
                         "keys lower pop read replace seek sort split startswith strip update "
                         "upper values write",
                         name);
}
