#include "enrolld/admin/lookalike.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "core/gallery.h"

/* Reading this many models again costs less than saving a large index. */
enum { UNSAVED_SUMMARIES_MAX = 64 };

bool looks_are_alike(const struct look *look, const struct look *other)
{
    /* Any service can be set to this, whatever the others are. */
    struct gallery gallery = {.policy = policy_default(LEVEL_STANDARD)};
    gallery_add(&gallery, look);
    bool alike = look_is_from(other, look->extractor) && gallery_resembles(&gallery, other);
    gallery_free(&gallery);
    return alike;
}

static bool could_be_alike(const struct summary *one, const struct summary *other)
{
    return one->uid != other->uid && one->look.matcher == other->look.matcher &&
           (one->look.matcher != MATCHER_NETWORK ||
            signatures_are_near(&one->signature, &other->signature));
}

/* The look that a summary is of, within `model`; or NULL. */
static const struct look *load(const struct index *index, const struct summary *summary,
                               struct model *model)
{
    store_read_model(index->folder, summary->uid, model, &(struct error){0});
    return model_find(model, summary->look.label);
}

/* The first summary of another account's that the look resembles, or NULL. */
static struct summary *find(const struct index *index, const struct look *look,
                            const struct summary *own, struct model *scratch)
{
    for (struct summary *other = index->summaries; other < index->summaries + index->count;
         other++) {
        const struct look *theirs = could_be_alike(own, other) ? load(index, other, scratch) : NULL;
        if (theirs && looks_are_alike(look, theirs))
            return other;
    }
    return NULL;
}

enum outcome lookalike_check(const struct job *job, const struct look *look, struct error *error)
{
    struct summary own = {
        .uid = job->account.uid, .look.matcher = look->matcher, .signature = signature_of(look)};
    struct model *scratch = allocate(1, sizeof *scratch);
    struct index index;
    index_open(&index, job->settings.models);
    const struct summary *other = find(&index, look, &own, scratch);
    enum outcome outcome = OUTCOME_DONE;
    if (other && job->request.force)
        job_note(job, NOTE_NO_PHOTO,
                 "warning: this look also matches %s; each could log in as the other", other->user);
    else if (other)
        outcome = STOP(error, OUTCOME_REFUSED,
                       "this look also matches %s, so each could log in as the other; nothing was "
                       "stored. If both accounts are one person's, use --force",
                       other->user);
    index_close(&index, UNSAVED_SUMMARIES_MAX);
    free(scratch);
    return outcome;
}

void lookalike_find_all(struct index *index)
{
    struct model *models = allocate(2, sizeof *models);
    for (struct summary *own = index->summaries; own < index->summaries + index->count; own++) {
        if (own->lookalike != INDEX_NOT_COMPARED)
            continue;
        job_allow_seconds(0);
        const struct look *look = load(index, own, &models[0]);
        const struct summary *other = look ? find(index, look, own, &models[1]) : NULL;
        own->lookalike = other ? other->uid : STORE_EVERYONE;
        index->changes++;
    }
    free(models);
}
