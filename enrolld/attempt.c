/* An attempt: from the user's model and the camera to a verdict, on the tally's account. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/deadline.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/names.h"
#include "core/rule.h"
#include "enrolld/handlers.h"
#include "enrolld/store.h"
#include "enrolld/tally.h"
#include "enrolld/watch.h"

struct attempt {
    struct job *job;
    struct model model;
    struct watch watch;
    struct rule rule;
};

static bool is_possible(struct attempt *attempt)
{
    struct job *job = attempt->job;
    const char *models = job->settings.models;
    if (!store_load_model(models, &job->account, &attempt->model, &job->answer.reason))
        return false;
    if (attempt->model.look_count == 0)
        return STOP(job, OUTCOME_NOT_ENROLLED, "not enrolled; run `sudo wmlrc add`");
    if (store_is_paused(models, STORE_EVERYONE) || store_is_paused(models, job->account.uid))
        return STOP(job, OUTCOME_PAUSED, "paused; `sudo wmlrc on` resumes it");
    return source_for_model(job, &attempt->model, &attempt->watch.source);
}

static bool tally_allows(struct job *job, const struct tally *tally)
{
    double now = tally_now();
    unsigned seconds = tally_locked_seconds(tally, now);
    bool minutes = seconds >= 120;
    if (seconds > 0)
        return STOP(job, OUTCOME_LOCKED_OUT, "locked out for %u %s after too many failures",
                    minutes ? (seconds + 59) / 60 : seconds, minutes ? "min" : "s");
    return tally_has_camera_time(tally, now) ||
           STOP(job, OUTCOME_CAMERA_BUSY, "the camera is busy: too many attempts just now");
}

static void plan(struct attempt *attempt)
{
    const struct settings *settings = &attempt->job->settings;
    struct policy *policy = &attempt->rule.policy;
    policy->refuse_photos = settings->refuse.photos;
    struct setup *setup = &attempt->watch.setup;
    for (uint32_t i = 0; i < attempt->model.look_count; i++) {
        const struct look *look = &attempt->model.looks[i];
        if (!source_suits(&attempt->watch.source, look))
            continue;
        setup->matchers[look->matcher] = true;
        setup->options.photo |= rule_checks_photos(&attempt->rule, look);
        for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
            policy->allow[cover] = settings->covers[cover].allow;
            policy->thresholds[look->matcher][cover] =
                settings_threshold(settings, look->matcher, cover);
        }
    }
}

static bool choose_looks(struct attempt *attempt)
{
    const struct watch *watch = &attempt->watch;
    for (uint32_t i = 0; i < attempt->model.look_count; i++) {
        const struct look *look = &attempt->model.looks[i];
        if (source_suits(&watch->source, look) &&
            memcmp(look->extractor, watch->greeting.extractors[look->matcher], EXTRACTOR_SIZE) == 0)
            rule_add_look(&attempt->rule, look);
    }
    return attempt->rule.look_count > 0 ||
           STOP(attempt->job, OUTCOME_FAULT, "another network made the looks; enrol again");
}

/* Scores would let a stranger climb towards a match, so only an administrator sees them. */
static bool explain(struct attempt *attempt, const struct standing *nearest, double seconds)
{
    struct job *job = attempt->job;
    if (job->request.kind != REQUEST_TEST || !is_administrator(job->peer.uid))
        return true;
    if (attempt->watch.report.status == CAMERA_BAD_PHOTO)
        return job_note(job, NOTE_NO_PHOTO, "a frame was skipped: %s",
                        attempt->watch.report.error.text);
    struct event event;
    struct frame_event *frame = &event.frame;
    watch_describe(&attempt->watch, &event);
    frame->goal = RULE_RUN;
    frame->seconds[FRAME_STAGES - 1] = (float)seconds;
    if (nearest) {
        frame->progress = nearest->run;
        frame->modules = nearest->score.modules;
        memcpy(frame->weights, nearest->score.weights, sizeof frame->weights);
        frame->score = nearest->score.value;
        frame->threshold = rule_threshold(&attempt->rule, nearest->look->matcher, frame->cover);
        frame->photo_checked = rule_checks_photos(&attempt->rule, nearest->look);
        frame->photo = attempt->watch.report.sighting.photo;
        frame->photo_threshold = match_photo_threshold(nearest->look);
        text_copy(frame->label, sizeof frame->label, nearest->look->label);
    }
    return job_tell(job, &event);
}

/* Shows the next frame to each matcher. False when there will be no more. */
static bool see_frame(struct attempt *attempt)
{
    struct watch *watch = &attempt->watch;
    enum order_kind kind = ORDER_SEE;
    for (enum matcher matcher = 0; matcher < MATCHER_COUNT; matcher++) {
        if (!watch->setup.matchers[matcher])
            continue;
        if (!watch_order(watch, kind, matcher))
            return false;
        bool readable = watch->report.status == CAMERA_OK;
        double start = clock_now();
        const struct standing *nearest =
            readable ? rule_see(&attempt->rule, &watch->report.sighting) : NULL;
        watch->failed = !explain(attempt, nearest, clock_now() - start);
        if (watch->failed || rule_is_settled(&attempt->rule))
            return false;
        if (!readable)
            break;
        kind = ORDER_SEE_AGAIN;
    }
    return true;
}

static void give_verdict(struct job *job, const struct rule *rule)
{
    static const struct {
        enum outcome outcome;
        const char *reason;
    } answers[VERDICT_COUNT] = {
        [VERDICT_NO_FACE] = {OUTCOME_NO_FACE, "no face"},
        [VERDICT_TOO_DARK] = {OUTCOME_TOO_DARK, "too dark"},
        [VERDICT_HIDDEN] = {OUTCOME_COVER_REFUSED, "a mask and sunglasses together hide too much"},
        [VERDICT_COVER_REFUSED] = {OUTCOME_COVER_REFUSED, NULL},
        [VERDICT_NOT_RECOGNISED] = {OUTCOME_NOT_RECOGNISED, "not recognised"},
        [VERDICT_PHOTO] = {OUTCOME_PHOTO, "that looks like a photo"},
        [VERDICT_RECOGNISED] = {OUTCOME_RECOGNISED, "recognised"},
    };
    static const char *const refused[COVER_COUNT] = {
        [COVER_BARE] = "a bare face is not allowed by the settings",
        [COVER_MASK] = "a mask is not allowed; take it off",
        [COVER_SUNGLASSES] = "sunglasses are not allowed; take them off",
    };
    enum verdict verdict = rule_verdict(rule);
    job->answer.outcome = answers[verdict].outcome;
    error_set(&job->answer.reason, "%s",
              answers[verdict].reason ? answers[verdict].reason : refused[rule->refused]);
}

/* Returns whether a face was seen. */
static bool look(struct attempt *attempt)
{
    struct watch *watch = &attempt->watch;
    struct rule *rule = &attempt->rule;
    plan(attempt);
    if (watch_begin(watch, attempt->job) && choose_looks(attempt)) {
        while (see_frame(attempt))
            continue;
        if (!watch->failed)
            give_verdict(attempt->job, rule);
    }
    watch_end(watch);
    rule_free(rule);
    enum verdict verdict = rule_verdict(rule);
    if (verdict == VERDICT_NO_FACE || verdict == VERDICT_TOO_DARK)
        return false;
    attempt->job->cover = verdict == VERDICT_HIDDEN ? "both" : cover_names[rule->cover];
    return true;
}

/* The failure is written down before the camera starts, and taken back only afterwards, so that
 * nothing is saved by killing the client or us. */
static void look_on_account(struct attempt *attempt, int fd, struct tally tally)
{
    struct job *job = attempt->job;
    struct tally charged = tally;
    charged.failures++;
    charged.failed_at = tally_now();
    if (!tally_write(fd, &charged, &job->answer.reason))
        return;
    sync_file_range(fd, 0, 0, SYNC_FILE_RANGE_WRITE); /* on its way to the disk while we look */

    double start = clock_now();
    bool saw_face = look(attempt);

    if (job->answer.outcome == OUTCOME_RECOGNISED) {
        tally.failures = 0;
    } else if (saw_face || job->answer.outcome == OUTCOME_CANCELLED) {
        tally.failures++;
        tally.failed_at = tally_now();
    }
    if (!is_administrator(job->peer.caller))
        tally_use_camera(&tally, clock_now() - start, tally_now());
    /* If this fails the charge stands, which is the safe side. */
    tally_write(fd, &tally, &(struct error){0});
    if (tally.failures == charged.failures)
        fdatasync(fd); /* pulling the plug saves nothing either */
}

void handle_check(struct job *job)
{
    struct attempt *attempt = allocate(1, sizeof *attempt);
    attempt->job = job;
    struct tally tally;
    if (is_possible(attempt) &&
        tally_load(job->settings.models, job->account.uid, &tally, &job->answer.reason) &&
        tally_allows(job, &tally)) {
        job->answer = (struct answer){.outcome = OUTCOME_DONE,
                                      .timeout_ms = (uint32_t)(job->settings.timeout * 1000)};
    }
    free(attempt);
}

void handle_attempt(struct job *job)
{
    double start = job->began, timeout = job->settings.timeout;
    job_allow_seconds(timeout);
    struct attempt *attempt = allocate(1, sizeof *attempt);
    attempt->job = job;
    attempt->watch.setup.deadline = start + timeout;
    struct tally tally;
    int fd = -1;
    if (is_possible(attempt) && source_await_turn(job, start + timeout / 2))
        fd = tally_open(job->settings.models, job->account.uid, &tally, &job->answer.reason);
    if (fd >= 0) {
        if (tally_allows(job, &tally))
            look_on_account(attempt, fd, tally);
        close(fd);
    }
    free(attempt);
}
