#include "enrolld/lookalike.h"

#include <stdlib.h>

#include "common/base/memory.h"
#include "core/gallery.h"
#include "enrolld/store.h"

static enum outcome check_against(const struct job *job, struct gallery *gallery,
                                  const struct model *model, struct error *error)
{
    unsigned compared = 0, alike = 0;
    for (const struct look *other = model->looks; other < model->looks + model->look_count; other++)
        if (look_is_from(other, gallery->looks[0]->extractor)) {
            compared++;
            alike += gallery_resembles(gallery, other);
        }
    if (model->uid == job->account.uid) {
        if (compared > 0 && alike == 0)
            job_note(job, NOTE_NO_PHOTO,
                     "warning: this look does not match %s's other looks; "
                     "remove it if it is someone else",
                     model->user);
    } else if (alike > 0 && job->request.force) {
        job_note(job, NOTE_NO_PHOTO,
                 "warning: this look also matches %s; each could log in as the other", model->user);
    } else if (alike > 0) {
        return STOP(error, OUTCOME_REFUSED,
                    "this look also matches %s, so each could log in as the other; nothing was "
                    "stored. If both accounts are one person's, use --force",
                    model->user);
    }
    return OUTCOME_DONE;
}

enum outcome lookalike_check(const struct job *job, const struct look *look, struct error *error)
{
    /* At the most lenient that any service could be set to without a threshold of its own. */
    struct gallery gallery = {.policy = policy_default(LEVEL_STANDARD)};
    gallery_add(&gallery, look);
    struct model *model = allocate(1, sizeof *model);
    size_t count;
    uid_t *uids = store_list(job->settings.models, &count);
    enum outcome outcome = OUTCOME_DONE;
    for (size_t i = 0; outcome == OUTCOME_DONE && i < count; i++) {
        job_allow_seconds(0);
        if (store_read_model(job->settings.models, uids[i], model, &(struct error){0}))
            outcome = check_against(job, &gallery, model, error);
    }
    free(uids);
    free(model);
    gallery_free(&gallery);
    return outcome;
}
