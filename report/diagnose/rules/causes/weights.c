/* Files of weights that their reader refused. */
#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/causes/inquiry.h"
#include "report/diagnose/rules/wording/wording.h"

enum { MOST_NAMED = 4 };

static const char *flaw_text(const struct weights_file *file)
{
    const char *bytes = units_bytes((uint64_t)file->bytes);
    switch (file->flaw) {
    case WEIGHTS_POINTER:
        return text_format("is a Git LFS pointer of %s, not the weights", bytes);
    case WEIGHTS_EMPTY:
        return "is empty";
    case WEIGHTS_TEXT:
        return text_format("holds %s of text, such as a server's error page, not the weights",
                           bytes);
    case WEIGHTS_OTHER_FORMAT:
        return text_format("is a %s file, whatever its name says",
                           text_or(file->format, "different"));
    default:
        return file->due_bytes ? text_format("is cut short: it has %s of %s", bytes,
                                             units_bytes((uint64_t)file->due_bytes))
                               : text_format("is cut short, at %s", bytes);
    }
}

static struct step step_of_words(const char *program, const char *const *words, size_t count)
{
    struct step step = {.kind = STEP_RUN};
    texts_add(&step.words, program);
    for (size_t i = 0; i < count; i++)
        texts_add(&step.words, words[i]);
    return step;
}

/* The hub's cache has CACHE/models--ORG--NAME/snapshots/REVISION/FILE. */
static bool hub_advise(struct finding *draft, const struct inquiry *inquiry, const char *path)
{
    const char *model = text_between(path, "/models--", "/snapshots/");
    const char *revision = text_between(path, "/snapshots/", "/");
    if (!model || !revision || text_has(model, "/"))
        return false;
    const char *cache = text_between(text_format("^%s", path), "^", "/models--");
    const char *file =
        path_below(path, text_format("%s/models--%s/snapshots/%s", cache, model, revision));
    const char *words[] = {"download", text_replace(model, "--", "/"),
                           file,       "--revision",
                           revision,   "--cache-dir",
                           cache,      "--force-download"};
    finding_advise_step(
        draft, "Download it again:",
        step_of_words(text_or(inquiry->state->hub_program, "hf"), words, COUNT(words)));
    return true;
}

static void checkout_advise(struct finding *draft, const struct inquiry *inquiry,
                            const char *checkout)
{
    const char *install[] = {"-C", checkout, "lfs", "install", "--local"};
    const char *pull[] = {"-C", checkout, "lfs", "pull"};
    struct fix fix = fix_of_step(
        inquiry->state->git_lfs ? "Fetch the real files:"
                                : "Install the package git-lfs, and then fetch the real files:",
        step_of_words("git", install, COUNT(install)));
    *LIST_ADD(fix.steps) = step_of_words("git", pull, COUNT(pull));
    finding_wants(draft, (struct remedy){.fix = fix});
}

static void fetch_advise(struct finding *draft, const struct inquiry *inquiry,
                         const struct weights_file *file)
{
    if (file->checkout)
        checkout_advise(draft, inquiry, file->checkout);
    else if (file->flaw == WEIGHTS_OTHER_FORMAT || hub_advise(draft, inquiry, file->path))
        return;
    else if (file->flaw == WEIGHTS_POINTER)
        finding_advise(draft,
                       "Fetch the model again with hf download, or with git-lfs installed: a "
                       "plain git clone or a zip of a repository brings only pointers.");
    else
        finding_advise(draft,
                       file->flaw == WEIGHTS_TEXT
                           ? "Download it again. On Hugging Face the address needs /resolve/, "
                             "not /blob/, and a gated model needs a token."
                           : "Download or copy it again, and see that the disk has room.");
}

static enum proof flaw_test(const struct inquiry *inquiry, struct finding *draft,
                            enum weights_flaw first, enum weights_flaw last)
{
    const struct host_state *state = inquiry->state;
    const struct weights_file *file = state->weights.items;
    if (!state->weights.count && state->weights_checked)
        finding_say(draft, "fine", "the start and the size of %s near the job",
                    text_count((size_t)state->weights_checked, "weight file"));
    if (!state->weights.count || file->flaw < first || file->flaw > last ||
        (file->guessed && inquiry->topic->needs_proof))
        return PROOF_NONE;
    finding_say(draft, "file", "%s", wording_path(inquiry->process, file->path));
    for (size_t i = 1; i < state->weights.count && i < MOST_NAMED; i++)
        finding_say(draft, "also", "%s %s", wording_path(inquiry->process, file[i].path),
                    flaw_text(&file[i]));
    if (state->weights.count > MOST_NAMED)
        finding_say(draft, "also", "%zu more", state->weights.count - MOST_NAMED);
    if (file->guessed)
        finding_say(draft, "",
                    "The error names no file. This one was found in the working folder or "
                    "the hub's cache.");
    draft->basis = file->guessed ? BASIS_INFERRED : BASIS_MEASURED;
    fetch_advise(draft, inquiry, file);
    return proved(draft, "%s %s", path_base(file->path), flaw_text(file));
}

static enum proof pointer(const struct inquiry *inquiry, struct finding *draft)
{
    /* pickle takes the "v" of "version" for an opcode. */
    bool said =
        text_has(inquiry->message, "load key, 'v'") || text_has(inquiry->message, "git-lfs");
    enum proof proof = flaw_test(inquiry, draft, WEIGHTS_POINTER, WEIGHTS_POINTER);
    bool too_long =
        text_has(inquiry->message, "ncomplete") || text_has(inquiry->message, "central directory");
    return proof ? proof : said ? PROOF_FOR : too_long ? PROOF_AGAINST : PROOF_NONE;
}

static enum proof cut(const struct inquiry *inquiry, struct finding *draft)
{
    return flaw_test(inquiry, draft, WEIGHTS_EMPTY, WEIGHTS_TEXT);
}

static enum proof other_format(const struct inquiry *inquiry, struct finding *draft)
{
    enum proof proof = flaw_test(inquiry, draft, WEIGHTS_OTHER_FORMAT, WEIGHTS_OTHER_FORMAT);
    return proof ? proof : text_has(inquiry->message, "ncomplete") ? PROOF_AGAINST : PROOF_NONE;
}

static enum proof pickled(const struct inquiry *inquiry, struct finding *draft)
{
    const char *name = text_between(inquiry->message, "Unsupported global: GLOBAL ", " ");
    if (name)
        finding_say(draft, "holds", "%s", name);
    return name ? PROOF_FOR : PROOF_NONE;
}

/* The wrapper keeps the model as an attribute, whose name then starts every key. */
static enum proof weights_wrapped(const struct inquiry *inquiry, struct finding *draft)
{
    static const char *const wrappers[][2] = {
        {"module.", "DistributedDataParallel or DataParallel"}, {"_orig_mod.", "torch.compile"}};
    const char *missing = text_between(inquiry->message, "Missing key(s) in state_dict: \"", "\"");
    const char *extra = text_between(inquiry->message, "Unexpected key(s) in state_dict: \"", "\"");
    for (size_t i = 0; missing && i < COUNT(wrappers); i++) {
        const char *prefix = wrappers[i][0];
        if (!text_equal(extra, text_format("%s%s", prefix, missing)))
            continue;
        finding_advise(draft, text_format("Pass load_state_dict the weights without that prefix: "
                                          "{k.replace('%s', '', 1): v for k, v in weights.items()}",
                                          prefix));
        return proved(draft, "the weights were saved from inside %s, so their names start with %s",
                      wrappers[i][1], text_format("'%s'", prefix));
    }
    return PROOF_NONE;
}

cause_tests weights_tests = {
    [CAUSE_WEIGHTS_WRAPPED] = weights_wrapped,
    [CAUSE_WEIGHTS_POINTER] = pointer,
    [CAUSE_WEIGHTS_CUT] = cut,
    [CAUSE_WEIGHTS_OTHER_FORMAT] = other_format,
    [CAUSE_WEIGHTS_PICKLED] = pickled,
};
