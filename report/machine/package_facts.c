#include "report/machine/package_facts.h"

#include <string.h>

#include "report/base/disk.h"
#include "report/base/path.h"
#include "report/base/text.h"
#include "report/base/version.h"
#include "report/packages/relations.h"

enum { MOST_FLAWED = 20, MOST_LOST_FILES = 8, MOST_RIVALS = 200 };

struct choice {
    struct installed *installed;
    struct package package;
};

struct chooser {
    struct package_index *index;
    LIST(struct choice *) choices;
    struct map by_address, seen_files;
};

static struct package *choose(struct chooser *chooser, struct installed *installed)
{
    struct map_entry *entry = map_put(&chooser->by_address, text_format("%p", (void *)installed));
    if (!entry->value) {
        entry->value = *LIST_ADD(chooser->choices) = NEW(struct choice);
        *(struct choice *)entry->value = (struct choice){installed, installed_package(installed)};
    }
    return &((struct choice *)entry->value)->package;
}

/* As it is spelt, since rules cannot follow links. */
static void file_add(struct chooser *chooser, const char *path)
{
    if (!text_starts(path, "/") || map_get(&chooser->seen_files, path))
        return;
    const char *tidy = path_tidy(path);
    bool known = map_get(&chooser->seen_files, tidy);
    map_put(&chooser->seen_files, path)->value = chooser;
    map_put(&chooser->seen_files, tidy)->value = chooser;
    struct installed *owner = known ? NULL : index_owner(chooser->index, path);
    if (owner) {
        struct package *package = choose(chooser, owner);
        texts_add(&package->files, path_below(tidy, package->site));
    }
}

static void retrace_files_add(struct chooser *chooser, const struct retrace *retrace)
{
    file_add(chooser, retrace->missing.needer);
    file_add(chooser, retrace->missing.provider);
    file_add(chooser, retrace->missing.nearest.file);
    EACH (lookup, retrace->lookups) {
        const struct place *end = lookup_end(lookup);
        file_add(chooser, lookup->requester);
        file_add(chooser, lookup->found || !end ? lookup->found : end->path);
        text_list listed = lookup->found
                               ? (text_list){0}
                               : index_files_for(chooser->index, lookup->requester, lookup->name);
        EACH (file, listed)
            file_add(chooser, *file);
    }
}

static struct package *saved_find(struct facts *facts, const struct package *package)
{
    EACH (python, facts->pythons)
        EACH (saved, python->packages)
            if (text_equal(saved->name, package->name) && text_equal(saved->site, package->site) &&
                text_equal(saved->version, package->version))
                return saved;
    return NULL;
}

static void package_save(struct facts *facts, struct package package)
{
    struct package *saved = saved_find(facts, &package);
    if (saved) {
        package.cuda = saved->cuda;
        package.cpu_only = saved->cpu_only;
        package.cudnn = saved->cudnn;
        package.requirements = saved->requirements;
        *saved = package;
        return;
    }
    package_list *list = &facts->other_packages;
    EACH (python, facts->pythons)
        if (texts_have(&python->sites, package.site))
            list = &python->packages;
    *LIST_ADD(*list) = package;
}

static void lost_files_find(const struct installed *installed, struct package *package)
{
    EACH (file, installed->compiled)
        if (package->lost_files.count < MOST_LOST_FILES && !disk_has(file->path) &&
            !disk_link_target(file->path))
            texts_add(&package->lost_files, path_below(file->path, package->site));
}

/* libfoo_cuda118.so is for CUDA 11.8, and libfoo_cu12.so for 12, if there is a libfoo_cpu.so. */
static void binaries_find(const struct installed *installed, struct package *package)
{
    EACH (cpu, installed->compiled) {
        const char *mark = strstr(path_base(cpu->path), "cpu");
        const char *start = mark ? text_format("%.*scu", (int)(mark - cpu->path), cpu->path) : NULL;
        if (!start)
            continue;
        EACH (file, installed->compiled) {
            const char *rest = text_starts(file->path, start) ? file->path + strlen(start) : "";
            rest += text_starts(rest, "da") ? strlen("da") : 0;
            int digits = (int)strspn(rest, "0123456789");
            if (digits == 2 || digits == 3)
                texts_add_once(&package->binaries_for,
                               text_format(digits == 2 ? "%.2s" : "%.2s.%c", rest, rest[2]));
        }
        if (package->binaries_for.count)
            break;
    }
    LIST_SORT(package->binaries_for, version_order);
}

void package_facts_add(struct facts *facts, const text_list *files)
{
    struct chooser chooser = {.index = facts->index};
    EACH (file, *files)
        file_add(&chooser, *file);
    retrace_files_add(&chooser, &facts->program.start);
    EACH (retrace, facts->retraces)
        retrace_files_add(&chooser, retrace);

    EACH (conflict, facts->conflicts.conflicts) {
        if (conflict->user.installed)
            choose(&chooser, conflict->user.installed);
        if (conflict->provider.installed)
            choose(&chooser, conflict->provider.installed);
        if (conflict->kind == CONFLICT_TWO_RELEASES)
            choose(&chooser, index_twin(facts->index, conflict->provider.installed));
    }

    size_t flawed = 0, sharing = 0;
    EACH (each, facts->index->packages)
        if (saved_find(facts, &(*each)->package) ||
            ((*each)->shared_sources.count && sharing++ < MOST_RIVALS) ||
            ((*each)->package.flaw && flawed++ < MOST_FLAWED))
            choose(&chooser, *each);

    relation_list relations = relations_find(facts->index);
    size_t most = chooser.choices.count + MOST_RIVALS;
    for (size_t i = 0; i < chooser.choices.count && i < most; i++) {
        struct choice *choice = chooser.choices.items[i];
        texts_sort(&choice->package.files);
        relations_describe(&relations, choice->installed, &choice->package);
        lost_files_find(choice->installed, &choice->package);
        binaries_find(choice->installed, &choice->package);
        installed_list rivals =
            relations_describe_rivals(facts->index, choice->installed, &choice->package);
        EACH (rival, rivals)
            choose(&chooser, *rival);
        package_save(facts, choice->package);
    }
}
