/* Prints, as JSON, what the tables would have a fix install. Usage: tables-list SONAME... */
#include "report/base/json.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/knowledge/releases.h"
#include "report/knowledge/wheels.h"
#include "tracer/gpu/catalog.h"

static void library_list(json_t *rows, const char *soname)
{
    text_list seen = {0};
    struct release_range range = release_of_library(soname, NULL);
    for (size_t i = 0; release_at(i); i++) {
        const char *release = release_at(i)->name;
        int cuda = version_part(release, 0);
        if (!release_within(release, range) || !texts_add_once(&seen, version_cut(release, 1)))
            continue;
        text_list conda = {0};
        conda_packages_add(
            &conda, soname,
            range.first ? text_or(release_name(range), version_cut(release, 1)) : NULL, 0);
        const char *wheel = wheel_name(soname, cuda);
        json_array_append_new(
            rows,
            json_pack("{ss so so so}", "soname", soname, "wheel",
                      json_text(wheel ? text_format("%s%s", wheel, wheel_specifiers(soname, cuda))
                                      : NULL),
                      "folder", json_text(wheel ? wheel_folder(soname, cuda) : NULL), "conda",
                      json_texts(&conda)));
    }
}

int main(int argc, char **argv)
{
    json_t *libraries = json_array(), *stems = json_array();
    for (int i = 1; i < argc; i++)
        library_list(libraries, argv[i]);
    for (size_t i = 0; library_package_at(i); i++)
        json_array_append_new(stems, json_text(library_package_at(i)->stems));
    json_print(stdout, json_pack("{so so}", "libraries", libraries, "stems", stems));
    return 0;
}
