/* wmlrc add: the enrolment utility. */
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/call.h"
#include "cli/command.h"
#include "cli/screen.h"
#include "common/base/folder.h"
#include "common/base/text.h"
#include "core/names.h"

struct enrolling {
    struct call call;
    bool from;
    struct photo_paths paths;
    const char *hint; /* the last one printed */
    uint32_t progress;
};

static void add_photos(struct enrolling *enrolling, const char *path, struct argp_state *state)
{
    struct stat status;
    struct error error;
    size_t before = enrolling->paths.count;
    enrolling->from = true;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        photo_paths_add(&enrolling->paths, path);
    else if (!photo_paths_add_folder(&enrolling->paths, path, &error))
        argp_failure(state, EXIT_TROUBLE, 0, "%s", printable(error.text).text);
    else if (enrolling->paths.count == before)
        argp_failure(state, EXIT_TROUBLE, 0, "%s holds no JPEG, PNG, PGM or PPM photos",
                     printable(path).text);
}

/* Words after --from are more photos, unless one names an account. A wrong guess would put one
 * person's face on another's account. */
static void take_word(struct enrolling *enrolling, const char *word, struct argp_state *state)
{
    bool is_user = !enrolling->call.user && (!enrolling->from || getpwnam(word));
    if (is_user && enrolling->from && access(word, F_OK) == 0)
        argp_error(state, "'%s' is both a file and an account; name the user before --from",
                   printable(word).text);
    else if (is_user)
        enrolling->call.user = word;
    else if (enrolling->from)
        add_photos(enrolling, word, state);
    else
        argp_error(state, "'%s' is one argument too many", printable(word).text);
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct enrolling *enrolling = state->input;
    if (key == 'l') {
        enrolling->call.label = argument;
    } else if (key == 'f') {
        add_photos(enrolling, argument, state);
    } else if (key == 'm') {
        int matcher = text_index(argument, matcher_names, MATCHER_COUNT);
        if (matcher < 0)
            argp_error(state, "the matcher is network or pixels");
        enrolling->call.matcher = (enum matcher)matcher;
    } else if (key == ARGP_KEY_ARG) {
        take_word(enrolling, argument, state);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const char *hint_for(const struct frame_event *frame)
{
    static const char *const for_sight[SIGHT_COUNT] = {
        [SIGHT_NO_FACE] = "Look at the camera",
        [SIGHT_DARK] = "More light",
        [SIGHT_HIDDEN] = "Uncover your face",
    };
    static const char *const for_flaw[FLAW_COUNT] = {
        [FLAW_NONE] = "Good",
        [FLAW_SMALL] = "Come closer",
        [FLAW_DARK] = "More light",
        [FLAW_BRIGHT] = "Less light",
        [FLAW_COVERED] = "Uncover your face",
        [FLAW_BLURRED] = "Hold still, or wipe the lens",
        [FLAW_NOISY] = "More light",
        [FLAW_UNCLEAR] = "Face the camera",
    };
    if (frame->sight != SIGHT_USABLE)
        return for_sight[frame->sight];
    return frame->repeated ? "Turn your head a little" : for_flaw[frame->flaw];
}

static void show_frame(struct enrolling *enrolling, const struct frame_event *frame)
{
    const char *hint = hint_for(frame);
    if (screen_is_strobe(frame))
        return;
    if (enrolling->call.preview) {
        struct panel panel = {.count = PANEL_ROWS / 3};
        panel_add(&panel, "Sample %u of %u", frame->progress, frame->goal);
        panel_add(&panel, "%s", bar_of((float)frame->progress / (float)frame->goal, 20).text);
        panel.count++;
        panel_add(&panel, "%s", hint);
        screen_draw(&frame->preview, frame->sight == SIGHT_USABLE && frame->flaw == FLAW_NONE,
                    &panel);
    } else if (frame->progress != enrolling->progress) {
        printf("Sample %u of %u\n", frame->progress, frame->goal);
    } else if (hint != enrolling->hint) {
        puts(hint);
    }
    fflush(stdout);
    enrolling->progress = frame->progress;
    enrolling->hint = hint;
}

static void on_event(const struct event *event, void *context)
{
    struct enrolling *enrolling = context;
    if (event->kind == EVENT_FRAME)
        show_frame(enrolling, &event->frame);
    if (event->kind != EVENT_NOTE)
        return;
    screen_release();
    if (event->note.photo < enrolling->paths.count)
        complain("%s: %s", enrolling->paths.paths[event->note.photo], event->note.text);
    else
        complain("%s", event->note.text);
}

static int enrol(struct enrolling *enrolling)
{
    struct call *call = &enrolling->call;
    struct error error;
    for (size_t i = 0; i < enrolling->paths.count; i++)
        if (!call_attach(call, enrolling->paths.paths[i], &error))
            return complain("%s", error.text);
    if (!call->user)
        call->user = invoking_user();
    call->preview = !enrolling->from && screen_is_live();

    printf("Enrolling %s", printable(call->user).text);
    if (enrolling->from)
        printf(" from %zu photo%s.\n", call->photos.count, call->photos.count == 1 ? "" : "s");
    else
        puts(". Look at the camera, and turn your head a little.");
    fflush(stdout);
    struct answer answer = call_service(call);
    if (answer.outcome != OUTCOME_DONE)
        return complain("%s", answer.reason.text);
    printf("%s.\n", printable(answer.reason.text).text);
    return EXIT_YES;
}

int command_add(int argc, char **argv)
{
    static const struct argp_option options[] = {
        {.name = "label",
         .key = 'l',
         .arg = "LABEL",
         .doc = "Name the look. One of the same name is replaced"},
        {.name = "from",
         .key = 'f',
         .arg = "PATH...",
         .doc = "Use 3 or more photos, or a folder of them. The 10 most varied are kept"},
        {.name = "matcher",
         .key = 'm',
         .arg = "MATCHER",
         .doc = "network (the default), or the weaker pixels, which needs no networks"},
        {0},
    };
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "[USER]",
        .doc = "Enrol a look of a bare face, for USER or for whoever ran sudo.\v"
               "Examples:\n  sudo wmlrc add\n  sudo wmlrc add alice --label glasses\n"
               "  sudo wmlrc add alice --from ~/Pictures/alice"};
    struct enrolling enrolling = {
        .call = {.kind = REQUEST_ENROL, .on_event = on_event, .context = &enrolling}};
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &enrolling);
    int status = enrol(&enrolling);
    photo_paths_free(&enrolling.paths);
    return status;
}
