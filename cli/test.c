/* wmlrc test: one attempt, explained. */
#include <stdio.h>
#include <sys/param.h>

#include "cli/arguments.h"
#include "cli/call.h"
#include "cli/command.h"
#include "cli/json.h"
#include "cli/screen.h"
#include "common/base/deadline.h"
#include "common/base/text.h"
#include "core/names.h"

struct display {
    json_t *frames; /* NULL unless the output is JSON */
    bool live;
    unsigned count;
    double seconds[FRAME_STAGES];
    struct frame_event described; /* the last frame that was more than followed */
};

static const char *face_of(const struct frame_event *frame)
{
    return frame->sight == SIGHT_USABLE ? cover_names[frame->cover] : sight_names[frame->sight];
}

static bool matches(const struct frame_event *frame)
{
    return frame->modules > 0 && frame->score > frame->threshold;
}

static void add_weights(struct panel *panel, const struct frame_event *frame)
{
    static const char *const rows[NETWORK_MODULES] = {"hair", "forehead", "brows", "eyes",
                                                      "nose", "mouth",    "chin"};
    const float *weights = frame->weights;
    panel_add(panel, "Module weights");
    if (frame->modules == NETWORK_MODULES)
        for (int row = 0; row < NETWORK_MODULES; row++)
            panel_add(panel, "%-8s %s %.2f", rows[row], bar_of(weights[row], 14).text,
                      weights[row]);
    else
        for (uint32_t i = 0; i + 4 <= frame->modules; i += 4)
            panel_add(panel, "%s %s %s %s", bar_of(weights[i], 6).text,
                      bar_of(weights[i + 1], 6).text, bar_of(weights[i + 2], 6).text,
                      bar_of(weights[i + 3], 6).text);
}

static void draw_frame(const struct display *display, const struct frame_event *newest)
{
    const struct frame_event *frame = &display->described;
    struct panel panel = {0};
    panel_add(&panel, "Frame  %u", display->count);
    panel_add(&panel, "Face   %s", face_of(frame));
    if (newest->nod)
        panel_add(&panel, "Nod    %s %.0f%%", bar_of(newest->depth, 16).text, 100 * newest->depth);
    if (frame->modules > 0) {
        panel_add(&panel, "Look   %s", frame->label);
        panel_add(&panel, "Run    %u of %u in a row", MIN(frame->progress, frame->goal),
                  frame->goal);
        if (frame->photo_checked)
            panel_add(&panel, "Photo  %.1f, needs %.1f", frame->photo, frame->photo_threshold);
        else
            panel_add(&panel, "Photo  not checked");
        panel.count++;
        panel_add(&panel, "Score  %s %.2f", bar_of(frame->score, 16).text, frame->score);
        panel_add(&panel, "Needs  %s %.2f", bar_of(frame->threshold, 16).text, frame->threshold);
        panel.count++;
        add_weights(&panel, frame);
    }
    screen_draw(&newest->preview, matches(frame), &panel);
}

static void print_frame(const struct display *display, const struct frame_event *frame)
{
    printf("Frame %u: %s", display->count, face_of(frame));
    if (frame->nod)
        printf(", nod %.0f%%", 100 * frame->depth);
    if (frame->modules > 0) {
        printf(", score %.2f %s threshold %.2f (%s)", frame->score,
               matches(frame) ? "above" : "below", frame->threshold, printable(frame->label).text);
        if (frame->photo_checked)
            printf(", photo check %.1f of %.1f", frame->photo, frame->photo_threshold);
        printf(", weights");
        for (uint32_t i = 0; i < frame->modules; i++)
            printf(" %.2g", frame->weights[i]);
    }
    putchar('\n');
    fflush(stdout);
}

static json_t *frame_json(const struct frame_event *frame)
{
    json_t *object = json_pack("{ss}", "sight", sight_names[frame->sight]);
    if (frame->sight == SIGHT_USABLE)
        json_object_set_new(object, "cover", json_string(cover_names[frame->cover]));
    if (frame->nod)
        json_object_set_new(object, "nod", json_real(frame->depth));
    if (frame->modules == 0)
        return object;
    json_t *weights = json_array();
    for (uint32_t i = 0; i < frame->modules; i++)
        json_array_append_new(weights, json_real(frame->weights[i]));
    json_object_update_new(object, json_pack("{so sf sf so}", "look", json_text(frame->label),
                                             "score", frame->score, "threshold", frame->threshold,
                                             "weights", weights));
    if (frame->photo_checked)
        json_object_update_new(object, json_pack("{sf sf}", "photo", frame->photo,
                                                 "photo_threshold", frame->photo_threshold));
    return object;
}

static void on_event(const struct event *event, void *context)
{
    struct display *display = context;
    const struct frame_event *frame = &event->frame;
    if (event->kind == EVENT_NOTE) {
        screen_release();
        complain("%s", event->note.text);
    }
    if (event->kind != EVENT_FRAME)
        return;
    if (display->count++ == 0 || frame->sight != SIGHT_FOLLOWED)
        display->described = *frame;
    for (size_t stage = 0; stage < FRAME_STAGES; stage++)
        display->seconds[stage] += frame->seconds[stage];
    if (display->frames)
        json_array_append_new(display->frames, frame_json(frame));
    else if (!display->live)
        print_frame(display, frame);
    else if (!screen_is_strobe(frame))
        draw_frame(display, frame);
}

static void print_json(const struct display *display, const char *user, const struct answer *answer,
                       double seconds)
{
    json_t *times = json_pack("{sf}", "total", seconds);
    for (size_t stage = 0; display->count > 0 && stage < FRAME_STAGES; stage++)
        json_object_set_new(times, frame_stage_names[stage], json_real(display->seconds[stage]));
    json_print(json_pack("{so sb ss so so so}", "user", json_text(user), "recognised",
                         answer->outcome == OUTCOME_RECOGNISED, "outcome",
                         outcome_names[answer->outcome], "reason", json_text(answer->reason.text),
                         "seconds", times, "frames", display->frames));
}

static void print_times(const struct display *display, double seconds)
{
    printf("%.0f ms:", seconds * 1000);
    for (size_t stage = 0; stage < FRAME_STAGES; stage++) {
        printf(" %s %.0f,", frame_stage_names[stage], display->seconds[stage] * 1000);
        seconds -= display->seconds[stage];
    }
    printf(" other %.0f\n", seconds * 1000);
}

static int status_for(enum outcome outcome)
{
    if (outcome == OUTCOME_RECOGNISED)
        return EXIT_YES;
    bool looked =
        outcome_refuses_face(outcome) || outcome == OUTCOME_NO_FACE || outcome == OUTCOME_TOO_DARK;
    return looked ? EXIT_NO : EXIT_TROUBLE;
}

int command_test(int argc, char **argv)
{
    static const struct argp_option service = {
        .name = "service", .key = 's', .arg = "NAME", .doc = "Use that PAM service's settings"};
    static const struct syntax syntax = {
        .words = "[USER]",
        .most = 1,
        .option = &json_option,
        .valued = &service,
        .doc = "Make one attempt, and explain it. It logs nobody in, but a failure counts towards "
               "the lock-out. Only an administrator sees the preview and the scores.\v"
               "Exit status: 0 recognised, 1 not, 2 could not look.\n\n"
               "Examples:\n  sudo wmlrc test\n  sudo wmlrc test alice --json"};
    struct arguments arguments = arguments_parse(&syntax, argc, argv);
    struct display display = {.frames = arguments.switched ? json_array() : NULL,
                              .live = !arguments.switched && screen_is_live()};
    struct call call = {.kind = REQUEST_TEST,
                        .user = arguments.words[0] ? arguments.words[0] : invoking_user(),
                        .service = arguments.value,
                        .preview = display.live,
                        .on_event = on_event,
                        .context = &display};
    double start = clock_now();
    struct answer answer = call_service(&call);
    double seconds = clock_now() - start;

    int status = status_for(answer.outcome);
    if (display.frames) {
        print_json(&display, call.user, &answer, seconds);
    } else if (status == EXIT_TROUBLE) {
        complain("%s: %s", call.user, answer.reason.text);
    } else {
        if (display.count > 0)
            print_times(&display, seconds);
        printf("%s: %s\n", printable(call.user).text, printable(answer.reason.text).text);
    }
    return status;
}
