#include "report/diagnose/symptoms/tries.h"

#include <ctype.h>
#include <dlfcn.h>
#include <string.h>

#include "report/base/path.h"
#include "report/base/text.h"
#include "report/gather/gather.h"
#include "report/jit/gpu_state.h"
#include "report/knowledge/releases.h"
#include "report/machine/loads/load_error.h"
#include "tracer/gpu/catalog.h"

/* A program may go through its libraries once for each folder, so that their series interleave. */
enum { MOST_INTERLEAVED = 32 };

/* Ubuntu's crash reporter adds the last. */
static const char *const traceback_modules[] = {"unicodedata.", "_suggestions.", "_opcode.",
                                                "apt_pkg."};

/* How far a try was from success. The measures count in this order, and less is closer. */
enum measure {
    LACKS_EVERYWHERE, /* libraries that it lacked, and that are nowhere on the machine */
    LACKS_ITSELF,
    LACKS, /* libraries that it lacked */
    IS_RESPELT,
    IS_FOR_OTHER_CUDA, /* than the process's framework */
    NEEDS_NEWER_DRIVER,
    NAMES_NO_RELEASE,
    NAMES_A_FOLDER,
    MEASURES
};

struct attempt {
    const struct load *load;
    const char *file, *stem, *family;
    int distance[MEASURES];
};

struct open_series {
    struct series *series;
    struct attempt closest;
};

const char *try_file(const struct process *process, const struct load *load)
{
    const struct retrace *retrace = trace_retrace_of(process, load);
    if (retrace && retrace->lookups.count && !load->needed)
        return retrace->lookups.items[0].found;
    struct load_error error = load_error_read(load->error);
    bool absent = error.kind == LOAD_ERROR_NOT_FOUND && text_equal(error.subject, load->requested);
    return absent ? NULL : load->requested;
}

const char *try_stem(const char *name)
{
    struct library_name parsed;
    return library_name_parse(name, &parsed) ? text_slice(parsed.stem, parsed.stem_length)
                                             : path_base(name);
}

static const char *without_digits(const char *text)
{
    char *copy = text_slice(text, strlen(text)), *end = copy;
    for (; *text; text++)
        if (!isdigit((unsigned char)*text))
            *end++ = *text;
    *end = '\0';
    return copy;
}

const char *try_family(const char *path)
{
    return path_join(path_tidy(path_folder(path)), without_digits(try_stem(path)));
}

bool try_is_deliberate(const struct load *load)
{
    for (size_t i = 0; i < COUNT(traceback_modules); i++)
        if (text_starts(path_base(load->path), traceback_modules[i]))
            return false;
    return !load->needed && load->requested && load->parent <= 0 && !(load->flags & RTLD_NOLOAD);
}

static void lack_count(struct attempt *attempt, const struct facts *facts, const char *name)
{
    bool somewhere = false, by_this_name = false;
    if (facts)
        EACH (copy, facts->copies)
            if (copy->state == ELF_OK && !copy->stub && copy_serves_as(copy, name)) {
                somewhere = true;
                by_this_name |= text_equal(path_base(copy->path), path_base(name));
            }
    attempt->distance[LACKS]++;
    attempt->distance[LACKS_EVERYWHERE] += !somewhere;
    attempt->distance[IS_RESPELT] += !by_this_name;
    attempt->distance[NEEDS_NEWER_DRIVER] +=
        facts &&
        !release_runs_on(release_of_library(name, NULL).first, facts->system.kernel_module, NULL);
}

static struct attempt attempt_of(const struct process *process, const struct load *load,
                                 const char *cuda)
{
    struct attempt attempt = {load, try_file(process, load), .stem = try_stem(load->requested)};
    attempt.family = try_family(text_or(attempt.file, load->requested));
    const struct retrace *retrace = trace_retrace_of(process, load);
    if (retrace) {
        EACH (lookup, retrace->lookups)
            if (!lookup->found && !lookup_end(lookup))
                lack_count(&attempt, process->facts, lookup->name);
    } else if (load_error_read(load->error).kind == LOAD_ERROR_NOT_FOUND) {
        lack_count(&attempt, NULL, load->requested);
    }
    attempt.distance[IS_FOR_OTHER_CUDA] =
        !release_within(cuda, release_of_library(load->requested, NULL));
    attempt.distance[LACKS_ITSELF] = !attempt.file;
    attempt.distance[NAMES_NO_RELEASE] = !attempt.file && text_ends(load->requested, ".so");
    attempt.distance[NAMES_A_FOLDER] = !attempt.file && text_has(load->requested, "/");
    return attempt;
}

/* A file that is there and lacks two libraries is still closer than a name that nothing has. */
static bool is_closer(const struct attempt *a, const struct attempt *b)
{
    if (!a->file != !b->file && (a->file ? b : a)->distance[LACKS_EVERYWHERE])
        return a->file;
    for (size_t i = 0; i < MEASURES; i++)
        if (a->distance[i] != b->distance[i])
            return a->distance[i] < b->distance[i];
    return false;
}

static bool is_same_question(const struct attempt *a, const struct attempt *b)
{
    if (!text_equal(a->load->requester, b->load->requester) || a->load->outcome != OUTCOME_FAILED ||
        b->load->outcome != OUTCOME_FAILED)
        return false;
    if (catalog_find(a->load->requested) || (!a->file && !b->file))
        return text_equal(a->stem, b->stem);
    /* Many packages have a _C.so, and one does not stand for another. */
    return a->file && b->file ? text_equal(a->family, b->family)
                              : text_equal(path_base(a->family), path_base(b->family));
}

static bool got_on_between(const struct load *earlier, const struct load *later)
{
    for (const struct load *load = earlier + 1; load < later; load++)
        if (load->outcome == OUTCOME_LOADED && try_is_deliberate(load))
            return true;
    return false;
}

series_list tries_group(const struct process *process, const load_selection *failed)
{
    series_list all = {0};
    LIST(struct open_series) open = {0};
    const struct package *framework =
        failed->count ? process_framework(process, process->facts) : NULL;
    EACH (load, *failed) {
        if (load > failed->items && got_on_between(load[-1], *load))
            open.count = 0;
        struct attempt attempt = attempt_of(process, *load, framework ? framework->cuda : NULL);
        struct open_series *own = NULL;
        for (size_t i = 1; !own && i <= open.count && i <= MOST_INTERLEAVED; i++)
            if (is_same_question(&open.items[open.count - i].closest, &attempt))
                own = &open.items[open.count - i];
        if (!own)
            *(own = LIST_ADD(open)) =
                (struct open_series){*LIST_ADD(all) = NEW(struct series), attempt};
        if (is_closer(&attempt, &own->closest))
            own->closest = attempt;
        *LIST_ADD(own->series->tries) = *load;
        own->series->closest = own->closest.load;
    }
    return all;
}
