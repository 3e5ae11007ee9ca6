/* Every message of the two sockets, and the use that is made of one that passes. */
#include <math.h>
#include <string.h>

#include "common/base/cursor.h"
#include "common/base/text.h"
#include "core/attempt.h"
#include "core/names.h"
#include "enrolld/worker/protocol.h"
#include "tests/fuzz/fuzz.h"

static union {
    struct request request;
    struct answer answer;
    struct event event;
    struct user_batch batch;
    struct greeting greeting;
    struct report report;
} message;

static void show(const char *text, size_t size)
{
    REQUIRE(strlen(text) < size && text_is_plain(printable(text).text));
}

static void use_event(const struct event *event)
{
    if (event->kind == EVENT_NOTE)
        show(event->note.text, sizeof event->note.text);
    if (event->kind == EVENT_LOOK)
        REQUIRE(*matcher_names[event->look.matcher]);
    if (event->kind == EVENT_FRAME) {
        const struct frame_event *frame = &event->frame;
        show(frame->label, sizeof frame->label);
        REQUIRE(*cover_names[frame->cover] && *sight_names[frame->sight] && isfinite(frame->score));
        REQUIRE(frame->preview.width * (size_t)frame->preview.height * 3 <=
                sizeof frame->preview.pixels);
    }
}

/* Enrols the sighting, then scores it against itself. */
static void use_sighting(const struct sighting *sighting)
{
    static struct look look = {.camera = "folder", .sample_count = 2};
    look.matcher = sighting->matcher;
    memcpy(look.samples[0], sighting->values, sizeof sighting->values);
    struct attempt attempt = {.gallery.policy = policy_default(LEVEL_STANDARD)};
    gallery_add(&attempt.gallery, &look);
    REQUIRE(attempt_use_camera(&attempt, look.camera, &(struct extractors){0}));
    const struct progress *nearest = attempt_see(&attempt, sighting);
    REQUIRE(!nearest || isfinite(nearest->last.score.value));
    REQUIRE(attempt_verdict(&attempt) != VERDICT_RECOGNISED);
    gallery_free(&attempt.gallery);
}

/* Messages are large and mostly zero, so the input is a list of words to write, and where. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct cursor cursor = {.at = data, .left = size};
    uint32_t choice = cursor_u32(&cursor);
    memset(&message, 0, sizeof message);
    message.request.magic = choice & 1 ? WIRE_MAGIC : 0;
    message.report.sighting.sight = choice & 2 ? SIGHT_USABLE : 0;
    while (cursor.left > 0 && !cursor.overrun) {
        size_t word = cursor_u32(&cursor) % (sizeof message / 4);
        cursor_copy(&cursor, (char *)&message + 4 * word, 4);
    }

    if (request_is_valid(&message.request, sizeof message.request)) {
        show(message.request.user, sizeof message.request.user);
        show(message.request.label, sizeof message.request.label);
        REQUIRE(*matcher_names[message.request.matcher]);
    }
    if (answer_is_valid(&message.answer, sizeof message.answer)) {
        show(message.answer.reason.text, sizeof message.answer.reason.text);
        REQUIRE(*outcome_names[message.answer.outcome]);
    }
    if (event_is_valid(&message.event, sizeof message.event))
        use_event(&message.event);
    if (batch_is_valid(&message.batch, sizeof message.batch))
        for (uint32_t i = 0; i < message.batch.count; i++)
            show(message.batch.users[i].name, sizeof message.batch.users[i].name);
    if (greeting_is_valid(&message.greeting, sizeof message.greeting))
        show(message.greeting.error.text, sizeof message.greeting.error.text);
    struct order order = {.matcher = message.report.sighting.matcher % MATCHER_COUNT};
    if (report_is_valid(&message.report, sizeof message.report, order))
        use_sighting(&message.report.sighting);
    return 0;
}
