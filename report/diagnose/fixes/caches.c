#include "report/diagnose/fixes/caches.h"

#include <string.h>

#include "report/base/path.h"
#include "report/diagnose/fixes/paste.h"

/* `setting` is NAME=VALUE, or NULL. */
static void setting_step(struct paste *paste, const char *setting)
{
    if (setting)
        paste_set(paste, text_slice(setting, strcspn(setting, "=")), strchr(setting, '=') + 1);
}

/* A server puts its guests' caches below its own, whatever their variables say. */
static const struct compiler *mover_of(const struct cache_verdict *verdict)
{
    const struct compiler *host = compiler_find(verdict->use.set_by);
    return compiler_has_cache(host) ? host : verdict->compiler;
}

/* What becomes of the entries of the caches that a fix moves. */
struct removal {
    step_list copies;
    text_list lost, left; /* the titles of those whose entries cannot go along, or are not taken */
};

static void contents_follow(struct removal *removal, const struct cache_verdict *verdict,
                            const char *folder)
{
    const struct compiler *mover = mover_of(verdict);
    if (!verdict->can_be_copied)
        return;
    if (mover->cache.move != MOVE_KEEPS || mover != verdict->compiler) {
        texts_add_once(mover->cache.move == MOVE_LOSES ? &removal->lost : &removal->left,
                       compiler_title(mover->name));
        return;
    }
    /* A copy of a read-only folder would be read-only too. */
    struct step copy = step_run(verdict->use.refusal ? "cp -RT --no-preserve=mode" : "cp -RTp");
    texts_add(&copy.words, verdict->use.path);
    texts_add(&copy.words, folder);
    copy.optional = true;
    *LIST_ADD(removal->copies) = (struct step){STEP_MAKE_FOLDER, .path = folder, .optional = true};
    *LIST_ADD(removal->copies) = copy;
}

/* The copies come last, so that the variables are set even if the old folder is gone by then. */
static void removal_add(struct fix *fix, const struct removal *removal)
{
    struct buffer summary = {0};
    buffer_add_bytes(&summary, fix->summary, strlen(fix->summary) - 1);
    if (removal->copies.count)
        buffer_add(&summary, ", with what it holds");
    if (removal->lost.count)
        buffer_format(&summary,
                      ". The entries of %s do not survive a move, so one more run compiles",
                      texts_join_prose(&removal->lost));
    if (removal->left.count)
        buffer_format(&summary, ". The entries of %s stay behind, so one more run compiles",
                      texts_join_prose(&removal->left));
    fix->summary = text_format("%s:", buffer_text(&summary));
    EACH (step, removal->copies)
        *LIST_ADD(fix->steps) = *step;
}

static bool move_step(struct paste *paste, struct removal *removal,
                      const struct cache_verdict *verdict)
{
    const struct cache_use *use = &verdict->use;
    const struct compiler *mover = mover_of(verdict);
    const char *spare = verdict->fault == CACHE_NOT_KEPT ? use->lasting_spare : use->spare;
    if (!spare || use->in_code || !compiler_cache_variable(mover))
        return false;
    texts_add_once(&paste->phrases, verdict->fault == CACHE_ABSENT ? "give it a cache"
                                    : use->refusal
                                        ? "move the cache to a folder that can be written"
                                        : "move the cache to a folder that lasts");
    const char *folder = path_join(spare, mover->name);
    if (mover->cache.makes_no_folder)
        paste_run(paste, (struct step){STEP_MAKE_FOLDER, .path = folder});
    paste_set(paste, compiler_cache_variable(mover), folder);
    contents_follow(removal, verdict, folder);
    return true;
}

/* Adds what no variable can do to `words`, and is then false. */
static bool cure_add(struct paste *paste, struct removal *removal, text_list *words,
                     const struct cache_verdict *verdict)
{
    const struct cache_use *use = &verdict->use;
    const struct cache_rules *cache = &verdict->compiler->cache;
    EACH (name, use->off_by) {
        texts_add_once(&paste->phrases, "turn the cache on");
        paste_set(paste, *name, NULL);
    }
    bool absent = !use->path && !use->in_code;
    if (absent || verdict->fault == CACHE_UNFILLED) {
        setting_step(paste, cache->needs);
        setting_step(paste, cache->keep_all);
        texts_add_once(&paste->phrases, !absent && cache->keep_all
                                            ? text_format("have it keep %s too", cache->left_out)
                                            : NULL);
    }
    bool to_move = absent || use->refusal || verdict->fault == CACHE_NOT_KEPT;
    if (!to_move || move_step(paste, removal, verdict))
        return true;
    const char *variable = use->in_code ? NULL : compiler_cache_variable(mover_of(verdict));
    texts_add_once(
        words, absent && cache->turn_on ? cache->turn_on
               : variable ? text_format("Set %s to a folder that can be written, and that lasts.",
                                        variable)
                          : "The program chooses this folder itself: have it choose one that can "
                            "be written, and that lasts.");
    return false;
}

static void volumes_advise(struct finding *finding, const verdict_selection *verdicts)
{
    text_list options = {0};
    double saves = 0;
    EACH (each, *verdicts)
        if ((*each)->use.storage == STORAGE_CONTAINER && !(*each)->use.refusal &&
            (*each)->use.path && !(*each)->use.set_by) {
            saves += (*each)->avoidable;
            texts_add(&options, "-v");
            texts_add(&options,
                      text_format("%s-cache:%s", (*each)->compiler->name, (*each)->use.path));
        }
    if (options.count)
        *LIST_ADD(finding->fixes) = (struct fix){
            "Keep it on a volume. With docker run, add:", .options = options, .saves = saves};
}

void caches_advise(struct finding *finding, const struct examination *exam,
                   const verdict_selection *faulty)
{
    struct paste paste = {.exam = exam};
    text_list words = {0};
    struct removal removal = {0};
    size_t first = finding->fixes.count;
    double by_paste = 0, by_words = 0;
    EACH (verdict, *faulty)
        *(cure_add(&paste, &removal, &words, *verdict) ? &by_paste : &by_words) +=
            (*verdict)->avoidable;
    if (paste.phrases.count)
        paste_advise(&paste, finding);
    if (finding->fixes.count > first)
        removal_add(&finding->fixes.items[first], &removal);
    fixes_estimate(finding, first, by_paste);
    volumes_advise(finding, faulty);
    EACH (each, words)
        fix_add(finding, *each)->saves = words.count == 1 ? by_words : 0;
}
