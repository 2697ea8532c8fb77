#include "report/diagnose/fixes/compilers.h"

#include "report/base/pep440.h"
#include "report/base/version.h"
#include "report/diagnose/fixes/caches.h"
#include "report/diagnose/fixes/change.h"
#include "report/diagnose/fixes/paste.h"

/* A prebuilt wheel of another release is ignored. */
static void prebuilt_advise(struct finding *finding, const struct examination *exam,
                            const struct compiler *compiler)
{
    const struct prebuilt *prebuilt = &compiler->cache.prebuilt;
    const struct package *own =
        prebuilt->of ? facts_package(exam->facts, prebuilt->of, NULL) : NULL;
    const struct package *wheel = own ? facts_package(exam->facts, prebuilt->wheel, own) : NULL;
    const char *cuda = exam->framework ? exam->framework->cuda : NULL, *chosen = NULL;
    text_list cudas = texts_split(prebuilt->cudas, " ");
    EACH (each, cudas)
        if (version_part(*each, 0) == version_part(cuda, 0) &&
            (!chosen || version_compare(*each, cuda) <= 0))
            chosen = *each;
    if (!own || !chosen || (wheel && pep440_same_release(wheel->version, own->version)))
        return;
    if (wheel)
        finding_say(finding, "", "%s %s is ignored beside %s %s.", wheel->name, wheel->version,
                    own->name, own->version);
    struct change change = {
        own->site, .index = text_format("%s/cu%s", prebuilt->index, text_replace(chosen, ".", ""))};
    texts_add(&change.install, text_format("%s==%s", prebuilt->wheel, pep440_public(own->version)));
    change_advise(finding, exam,
                  text_format("Install the prebuilt kernels of %s, which take over 1 GB",
                              compiler_title(compiler->name)),
                  &change);
}

/* NULL where the rule has said why the cache missed, and what to do about that. */
static const char *advice_on_kept(const struct cache_verdict *verdict)
{
    const char *title = compiler_title(verdict->compiler->name);
    const char *words =
        verdict->stalls_again == ANSWER_NO
            ? text_format("Nothing is needed: the cache of %s is kept, and now has this work.",
                          title)
        : verdict->kept == ANSWER_YES
            ? text_format("The cache of %s is kept, but was not seen to gain this work. Run the "
                          "job to its end once more to find out.",
                          title)
            : text_format("The program sets up the cache of %s itself. If the next run compiles as "
                          "long, see that its folder lasts.",
                          title);
    if (cache_miss_has_cure(verdict->miss))
        return NULL;
    return verdict->compiler->ahead ? text_format("%s %s", words, verdict->compiler->ahead) : words;
}

void compilers_advise(struct finding *finding, const struct examination *exam,
                      const text_list *names)
{
    verdict_selection faulty = {0};
    text_list advice = {0};
    EACH (name, *names) {
        const struct cache_verdict *verdict = cache_verdict_find(&exam->caches, *name);

        if (verdict && verdict->fault)
            *LIST_ADD(faulty) = verdict;
        else if (verdict && (verdict->kept == ANSWER_YES || verdict->use.in_code))
            texts_add_once(&advice, advice_on_kept(verdict));
        else
            texts_add_once(&advice, compiler_advice(*name));
    }
    caches_advise(finding, exam, &faulty);
    EACH (name, *names) {
        const struct cache_verdict *verdict = cache_verdict_find(&exam->caches, *name);
        size_t first = finding->fixes.count;
        if (compiler_find(*name))
            prebuilt_advise(finding, exam, compiler_find(*name));
        fixes_estimate(finding, first, verdict ? verdict->avoidable : 0);
    }
    EACH (each, advice)
        fix_add(finding, *each);
}
