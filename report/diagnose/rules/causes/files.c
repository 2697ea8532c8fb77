/* Folders that cannot be used, and models that cannot be had. */
#include <string.h>

#include "report/base/path.h"
#include "report/base/units.h"
#include "report/diagnose/rules/causes/inquiry.h"
#include "report/diagnose/rules/wording/wording.h"
#include "report/knowledge/compilers.h"

static const struct place_state *place_of(const struct inquiry *inquiry)
{
    return inquiry->path ? host_state_place(inquiry->state, inquiry->path) : NULL;
}

static void spare_advise(struct finding *draft, const struct place_state *place)
{
    if (!place->variable || !place->spare)
        return;
    struct fix fix = fix_of_step("Have it use another folder:",
                                 (struct step){STEP_MAKE_FOLDER, .path = place->spare});
    *LIST_ADD(fix.steps) = step_set(place->variable, place->spare);
    finding_wants(draft, (struct remedy){.fix = fix});
}

static enum proof noexec(const struct inquiry *inquiry, struct finding *draft)
{
    const struct place_state *place = place_of(inquiry);
    if (!place)
        return PROOF_NONE;
    if (!place->noexec)
        return ruled_out(draft, "its file system lets files be run");
    finding_say(draft, "file", "%s", wording_path(inquiry->process, place->path));
    spare_advise(draft, place);
    finding_advise(draft, cause_at(CAUSE_NOEXEC)->cure);
    return proved(draft, "%s cannot be loaded, because %s is mounted noexec",
                  path_base(place->path), wording_path(inquiry->process, place->mount));
}

static enum proof folder_unwritable(const struct inquiry *inquiry, struct finding *draft)
{
    const struct place_state *place = place_of(inquiry);
    /* Without facts, a hidden folder is taken for a cache. */
    if (!inquiry->process->facts && text_has(inquiry->path, "/.")) {
        draft->basis = BASIS_INFERRED;
        return proved(draft, "the job cannot write its cache in %s", inquiry->path);
    }
    if (!place || !place->refusal || !place->variable)
        return PROOF_NONE;
    finding_say(draft, "cause", "%s", place->refusal);
    spare_advise(draft, place);
    const char *user = "the job";
    for (size_t i = 0; i < compiler_count; i++)
        if (text_equal(compiler_cache_variable(&compilers[i]), place->variable))
            user = compiler_title(compilers[i].name);
    return proved(draft, "%s cannot write its cache in %s", user,
                  wording_path(inquiry->process, place->path));
}

/* A download that fails is often removed, so the disk need not be full any more. */
static enum proof disk_full(const struct inquiry *inquiry, struct finding *draft)
{
    const struct place_state *place = place_of(inquiry);
    if (!place || !place->size)
        return PROOF_NONE;
    finding_say(draft, "disk", "%s, with %s free of %s",
                wording_path(inquiry->process, place->mount), units_bytes((uint64_t)place->free),
                units_bytes((uint64_t)place->size));
    spare_advise(draft, place);
    finding_advise(draft, cause_at(CAUSE_DISK_FULL)->cure);
    return proved(draft,
                  text_has(inquiry->message, "quota") ? "your quota is used up in %s"
                                                      : "there is no room left for %s",
                  wording_path(inquiry->process, place->path));
}

/* A name on the hub has one slash at most, and starts with a letter or a digit. */
static enum proof model_path_absent(const struct inquiry *inquiry, struct finding *draft)
{
    const char *path = message_path(inquiry->message);
    const struct place_state *place = place_of(inquiry);
    if (!path || !text_has(inquiry->message, "Repo id must") || (place && place->exists))
        return PROOF_NONE;
    if (!place)
        draft->basis = BASIS_INFERRED;
    return proved(draft,
                  "the model's folder %s does not exist, so it was taken for a name on the hub",
                  place ? wording_path(inquiry->process, place->path) : path);
}

static enum proof no_token(const struct inquiry *inquiry, struct finding *draft)
{
    (void)draft;
    return text_has(inquiry->message, "401 Client Error")   ? PROOF_FOR
           : text_has(inquiry->message, "403 Client Error") ? PROOF_AGAINST
                                                            : PROOF_NONE;
}

static enum proof offline_set(const struct inquiry *inquiry, struct finding *draft)
{
    (void)draft;
    const char *value = text_or(inquiry_variable(inquiry, "HF_HUB_OFFLINE"),
                                inquiry_variable(inquiry, "TRANSFORMERS_OFFLINE"));
    if (text_has(inquiry->message, "offline mode is enabled") ||
        (value && *value && strchr("1tTyY", *value)))
        return PROOF_FOR;
    return inquiry_knows_variables(inquiry) ? PROOF_AGAINST : PROOF_NONE;
}

static enum proof package_older_than_model(const struct inquiry *inquiry, struct finding *draft)
{
    const struct symptom *root = inquiry->exam->outcome->root;
    const struct package *package = root ? root->package : NULL;
    if (!package)
        return PROOF_NONE;
    struct change change = {package->site, .upgrade = true};
    texts_add(&change.install, package->name);
    packages_add_once(&draft->packages, package);
    finding_wants(draft, (struct remedy){REMEDY_CHANGE, .summary = "Update it", .change = change});
    finding_advise_otherwise(draft, cause_at(CAUSE_PACKAGE_OLDER_THAN_MODEL)->cure);
    draft->basis = BASIS_INFERRED;
    return proved(draft,
                  "%s does not know this model, most likely because it is the older of the two",
                  wording_package(package));
}

cause_tests file_tests = {
    [CAUSE_PACKAGE_OLDER_THAN_MODEL] = package_older_than_model,
    [CAUSE_NOEXEC] = noexec,
    [CAUSE_FOLDER_UNWRITABLE] = folder_unwritable,
    [CAUSE_DISK_FULL] = disk_full,
    [CAUSE_MODEL_PATH_ABSENT] = model_path_absent,
    [CAUSE_NO_TOKEN] = no_token,
    [CAUSE_OFFLINE_SET] = offline_set,
};
