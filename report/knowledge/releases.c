#include "report/knowledge/releases.h"

#include <string.h>

#include "report/base/memory.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "tracer/gpu/catalog.h"

/* The columns of `suffixes`, each with the libraries that are numbered alike. */
static const char *const columns[] = {
    " libcudart ",
    " libcublas libcublasLt ",
    " libcufft libcufftw ",
    " libcurand ",
    " libcusolver libcusolverMg ",
    " libcusparse ",
    " libnvrtc ",
    " libnvJitLink ",
};

static const char *const numbered_as_toolkit[] = {"libcupti", "libnvrtc-builtins", NULL};
static const char *const numbered_as_major[] = {"libnvjpeg", "libnpp*", NULL};

/* Each release, with the driver that came with it and the newest PTX that it writes. From 13.4 on
 * toolkits come without a driver, and the branch is that of the NVML bindings of their day. */
static const struct cuda_release releases[] = {
    {"8.0", "367.48", 50},     {"9.0", "384.81", 60},     {"9.1", "390.46", 61},
    {"9.2", "396.26", 62},     {"10.0", "410.48", 63},    {"10.1", "418.39", 64},
    {"10.2", "440.33", 65},    {"11.0", "450.36.06", 70}, {"11.1", "455.23", 71},
    {"11.2", "460.27.03", 72}, {"11.3", "465.19.01", 73}, {"11.4", "470.42.01", 74},
    {"11.5", "495.29.05", 75}, {"11.6", "510.39.01", 76}, {"11.7", "515.43.04", 77},
    {"11.8", "520.61.05", 78}, {"12.0", "525.60.13", 80}, {"12.1", "530.30.02", 81},
    {"12.2", "535.54.03", 82}, {"12.3", "545.23.06", 83}, {"12.4", "550.54.14", 84},
    {"12.5", "555.42.02", 85}, {"12.6", "560.28.03", 85}, {"12.7", NULL, 86},
    {"12.8", "570.26", 87},    {"12.9", "575.51.03", 88}, {"13.0", "580.65.06", 90},
    {"13.1", "590.44.01", 91}, {"13.2", "595.45.04", 92}, {"13.3", "610.43.02", 93},
    {"13.4", "615", 94},       {"13.5", "620", 95},
};

/* Releases whose libraries have the same sonames. A minor release of 99 stands for all to come. */
static const struct series {
    struct release_range range;
    const char *suffixes[COUNT(columns)];
    const char *shared_driver; /* runs every release of the series, later ones too */
    enum wheel_naming wheels;
} series[] = {
    {{"8.0", "8.0"}, .suffixes = {"8.0", "8.0", "8.0", "8.0", "8.0", "8.0", "8.0"}},
    {{"9.0", "9.0"}, .suffixes = {"9.0", "9.0", "9.0", "9.0", "9.0", "9.0", "9.0"}},
    {{"9.1", "9.1"}, .suffixes = {"9.1", "9.1", "9.1", "9.1", "9.1", "9.1", "9.1"}},
    {{"9.2", "9.2"}, .suffixes = {"9.2", "9.2", "9.2", "9.2", "9.2", "9.2", "9.2"}},
    {{"10.0", "10.0"}, .suffixes = {"10.0", "10.0", "10.0", "10.0", "10.0", "10.0", "10.0"}},
    {{"10.1", "10.1"}, .suffixes = {"10.1", "10", "10", "10", "10", "10", "10.1"}},
    {{"10.2", "10.2"}, .suffixes = {"10.2", "10", "10", "10", "10", "10", "10.2"}},
    {{"11.0", "11.0"}, {"11.0", "11", "10", "10", "10", "11", "11.0"}, NULL, WHEELS_SUFFIXED},
    {{"11.1", "11.1"},
     {"11.0", "11", "10", "10", "11", "11", "11.1"},
     "450.80.02",
     WHEELS_SUFFIXED},
    {{"11.2", "11.8"},
     {"11.0", "11", "10", "10", "11", "11", "11.2"},
     "450.80.02",
     WHEELS_SUFFIXED},
    {{"12.0", "12.9"}, {"12", "12", "11", "10", "11", "12", "12", "12"}, "525", WHEELS_SUFFIXED},
    {{"13.0", "13.99"}, {"13", "13", "12", "10", "12", "12", "13", "13"}, "580", WHEELS_PLAIN},
};

/* For sonames that span major releases: the library's own versions that belong to each. */
static const struct {
    const char *stem, *versions;
    struct release_range range;
} spans[] = {
    {"libcufft", "==10.1.*", {"10.1", "10.2"}},
    {"libcufft", ">=10.2,<11", {"11.0", "11.8"}},
    {"libcurand", "==10.1.*", {"10.1", "10.2"}},
    {"libcurand", ">=10.2,<10.3.1", {"11.0", "11.8"}},
    {"libcurand", ">=10.3.1,<10.4", {"12.0", "12.9"}},
    {"libcurand", "==10.4.*", {"13.0", "13.99"}},
    {"libcusolver", ">=10.2,<10.4", {"10.1", "10.2"}},
    {"libcusolver", ">=10.4,<11.4.2", {"11.0", "11.8"}},
    {"libcusolver", ">=11.4.2,<12", {"12.0", "12.9"}},
    {"libcusparse", ">=12,<12.6", {"12.0", "12.9"}},
    {"libcusparse", ">=12.6,<13", {"13.0", "13.99"}},
};

/* From this release on, one driver runs all toolkits of its own major release. */
enum { FIRST_WITH_SHARED_DRIVERS = 11 };

const struct cuda_release *release_at(size_t index)
{
    return index < COUNT(releases) ? &releases[index] : NULL;
}

static int column_of(const char *stem)
{
    for (size_t i = 0; i < COUNT(columns); i++)
        if (strstr(columns[i], text_format(" %s ", stem)))
            return (int)i;
    return -1;
}

struct release_range release_span(const char *release)
{
    /* CUPTI's real file is named by its year. */
    if (!release || version_part(release, 0) < 0 || version_part(release, 0) > 99)
        return (struct release_range){0};
    if (version_part(release, 1) >= 0)
        return (struct release_range){version_cut(release, 2), version_cut(release, 2)};
    return (struct release_range){text_format("%s.0", release), text_format("%s.99", release)};
}

struct release_range release_of_library(const char *soname, const char *version)
{
    struct release_range range = {0};
    const struct library *library = catalog_find(soname);
    struct library_name name;
    int column = library ? column_of(library->stem) : -1;
    if (!library || !library_name_parse(soname, &name) || !*name.suffix)
        return range;
    if (text_index(numbered_as_toolkit, library->stem) >= 0)
        return release_span(name.suffix);
    if (text_index(numbered_as_major, library->stem) >= 0)
        return release_span(version_cut(name.suffix, version_part(name.suffix, 0) > 10 ? 1 : 2));
    if (column < 0)
        return range;

    for (size_t i = 0; i < COUNT(series); i++) {
        const char *suffix = series[i].suffixes[column];
        if (suffix && library_same_release(soname, text_format("%s.so.%s", library->stem, suffix)))
            range = (struct release_range){text_or(range.first, series[i].range.first),
                                           series[i].range.last};
    }
    for (size_t i = 0; version && i < COUNT(spans); i++)
        if (column_of(spans[i].stem) == column && version_within(version, spans[i].versions))
            range = release_narrow(range, spans[i].range);
    if (text_equal(library->stem, "libcudart"))
        range = release_narrow(range, release_span(version));
    return range;
}

struct release_range release_narrow(struct release_range range, struct release_range other)
{
    if (!range.first || !other.first)
        return range.first ? range : other;
    struct release_range shared = {
        version_compare(range.first, other.first) > 0 ? range.first : other.first,
        version_compare(range.last, other.last) < 0 ? range.last : other.last,
    };
    return version_compare(shared.first, shared.last) <= 0 ? shared : range;
}

const char *release_name(struct release_range range)
{
    if (text_equal(range.first, range.last))
        return range.first;
    bool one_major = version_part(range.first, 0) == version_part(range.last, 0);
    return one_major ? version_cut(range.first, 1) : NULL;
}

bool release_within(const char *release, struct release_range range)
{
    if (!release || !range.first)
        return true;
    int parts = version_part(release, 1) < 0 ? 1 : 2;
    return version_compare(version_cut(release, parts), version_cut(range.first, parts)) >= 0 &&
           version_compare(version_cut(release, parts), version_cut(range.last, parts)) <= 0;
}

const char *release_soname(const char *release, const char *stem)
{
    int column = column_of(stem);
    for (size_t i = COUNT(series); release && column >= 0 && i-- > 0;)
        if (release_within(release, series[i].range) && series[i].suffixes[column])
            return text_format("%s.so.%s", stem, series[i].suffixes[column]);
    return NULL;
}

static const struct series *series_of(const char *release)
{
    for (size_t i = 0; release && i < COUNT(series); i++)
        if (release_within(release, series[i].range))
            return &series[i];
    return NULL;
}

bool release_numbers_library(const char *stem)
{
    return column_of(stem) >= 0;
}

enum wheel_naming release_wheel_naming(const char *release)
{
    return series_of(release) ? series_of(release)->wheels : WHEELS_NONE;
}

const char *release_own_driver(const char *release)
{
    for (size_t i = 0; release && i < COUNT(releases); i++)
        if (version_compare(version_cut(release, 2), releases[i].name) == 0)
            return releases[i].driver;
    return NULL;
}

const char *release_least_driver(const char *release)
{
    return text_or(series_of(release) ? series_of(release)->shared_driver : NULL,
                   release_own_driver(release));
}

const char *release_of_driver(const char *driver)
{
    int branch = version_part(driver, 0);
    bool newest = true;
    for (size_t i = COUNT(releases); i-- > 0;) {
        int own = version_part(releases[i].driver, 0);
        if (own < 0)
            continue;
        if (branch >= own)
            return newest && branch > own ? NULL : releases[i].name;
        newest = false;
    }
    return NULL;
}

const char *release_of_ptx(int64_t isa)
{
    for (size_t i = 0; i < COUNT(releases); i++)
        if (releases[i].ptx == isa)
            return releases[i].name;
    return NULL;
}

int release_ptx(const char *release)
{
    for (size_t i = 0; release && i < COUNT(releases); i++)
        if (version_compare(version_cut(release, 2), releases[i].name) == 0)
            return releases[i].ptx;
    return 0;
}

const char *release_newest_run_by(const char *driver_cuda)
{
    return version_cut(driver_cuda,
                       version_part(driver_cuda, 0) >= FIRST_WITH_SHARED_DRIVERS ? 1 : 2);
}

bool release_runs_on(const char *release, const char *driver, const char *driver_cuda)
{
    const char *least = release_least_driver(release);
    if (!driver_cuda)
        return !least || !driver || version_compare(driver, least) >= 0;
    return version_within(release, text_format("<=%s.*", release_newest_run_by(driver_cuda)));
}
