#include "common/wire/wire.h"

#include "common/base/memory.h"
#include "common/base/numbers.h"

const char *const outcome_names[] = {
    [OUTCOME_FAULT] = "fault",
    [OUTCOME_DONE] = "done",
    [OUTCOME_PARTLY_DONE] = "partly-done",
    [OUTCOME_UNCHANGED] = "unchanged",
    [OUTCOME_RECOGNISED] = "recognised",
    [OUTCOME_NOT_RECOGNISED] = "not-recognised",
    [OUTCOME_PHOTO] = "photo",
    [OUTCOME_COVER_REFUSED] = "cover-refused",
    [OUTCOME_NO_NOD] = "no-nod",
    [OUTCOME_TOO_FAR] = "too-far",
    [OUTCOME_NO_FACE] = "no-face",
    [OUTCOME_TOO_DARK] = "too-dark",
    [OUTCOME_CANCELLED] = "cancelled",
    [OUTCOME_ENDED] = "ended",
    [OUTCOME_LOCKED_OUT] = "locked-out",
    [OUTCOME_CAMERA_BUSY] = "camera-busy",
    [OUTCOME_NO_CAMERA] = "no-camera",
    [OUTCOME_NOT_ENROLLED] = "not-enrolled",
    [OUTCOME_PAUSED] = "paused",
    [OUTCOME_REMOTE] = "remote",
    [OUTCOME_ACCOUNT_LOCKED] = "account-locked",
    [OUTCOME_OTHER_ACCOUNT] = "other-account",
    [OUTCOME_DENIED] = "denied",
    [OUTCOME_REFUSED] = "refused",
};

const char *const frame_stage_names[] = {"camera", "find", "align", "describe", "photo", "score"};

bool outcome_refuses_face(enum outcome outcome)
{
    return outcome >= OUTCOME_NOT_RECOGNISED && outcome <= OUTCOME_TOO_FAR;
}

bool request_is_valid(const struct request *request, size_t size)
{
    return size == sizeof *request && request->magic == WIRE_MAGIC &&
           request->kind < REQUEST_KIND_COUNT && request->matcher < MATCHER_COUNT &&
           request->remote <= 1 && request->preview <= 1 && request->masked <= 1 &&
           request->force <= 1 && request->unbound <= 1 && request->lookalikes <= 1 &&
           TEXT_ENDS(request->by) && TEXT_ENDS(request->camera) && TEXT_ENDS(request->user) &&
           TEXT_ENDS(request->label) && TEXT_ENDS(request->service);
}

bool answer_is_valid(const struct answer *answer, size_t size)
{
    return size == sizeof *answer && answer->magic == WIRE_MAGIC &&
           answer->outcome < OUTCOME_COUNT && answer->nod <= 1 &&
           answer->timeout_ms <= WIRE_TIMEOUT_MAX * 1000 && TEXT_ENDS(answer->reason.text);
}

bool preview_is_valid(const struct preview *preview)
{
    struct box box = preview->box;
    return preview->width <= PREVIEW_WIDTH && preview->height <= PREVIEW_HEIGHT &&
           numbers_are_sane((float[]){box.x, box.y, box.width, box.height}, 4);
}

static bool frame_is_valid(const struct frame_event *frame)
{
    const float scores[] = {frame->score, frame->threshold, frame->photo, frame->photo_threshold,
                            frame->depth};
    return frame->sight < SIGHT_COUNT && frame->cover < COVER_COUNT && frame->flaw < FLAW_COUNT &&
           frame->modules <= SIGHTING_MODULES_MAX && numbers_are_sane(scores, COUNT_OF(scores)) &&
           numbers_are_sane(frame->weights, SIGHTING_MODULES_MAX) &&
           numbers_are_sane(frame->seconds, FRAME_STAGES) && TEXT_ENDS(frame->label) &&
           preview_is_valid(&frame->preview);
}

void look_describe(const struct look *look, struct look_event *event)
{
    text_copy(event->label, sizeof event->label, look->label);
    text_copy(event->camera, sizeof event->camera, look->camera);
    event->enrolled_at = look->enrolled_at;
    event->matcher = look->matcher;
    event->samples = look->sample_count;
    event->masked_samples = look->masked_count;
    event->photo_check = look->photo_check;
}

static bool look_is_valid(const struct look_event *look)
{
    return TEXT_ENDS(look->label) && TEXT_ENDS(look->camera) && look->matcher < MATCHER_COUNT;
}

static bool user_is_valid(const struct user_event *user)
{
    bool valid = TEXT_ENDS(user->name) && TEXT_ENDS(user->lookalike) &&
                 TEXT_ENDS(user->cause.text) && user->obstacle < OUTCOME_COUNT &&
                 user->look_count <= LOOKS_MAX;
    for (uint32_t i = 0; valid && i < user->look_count; i++)
        valid = look_is_valid(&user->looks[i]);
    return valid;
}

bool batch_is_valid(const struct user_batch *batch, size_t size)
{
    bool valid = size == sizeof *batch && batch->magic == WIRE_MAGIC && batch->count <= BATCH_USERS;
    for (uint32_t i = 0; valid && i < batch->count; i++)
        valid = user_is_valid(&batch->users[i]);
    return valid;
}

bool event_is_valid(const struct event *event, size_t size)
{
    if (size != sizeof *event || event->magic != WIRE_MAGIC)
        return false;
    switch (event->kind) {
    case EVENT_NOTE:
        return TEXT_ENDS(event->note.text);
    case EVENT_LOOK:
        return look_is_valid(&event->look);
    case EVENT_FRAME:
        return frame_is_valid(&event->frame);
    default:
        return false;
    }
}
