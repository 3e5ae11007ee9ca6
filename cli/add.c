/* wmlrc add: the enrolment utility. */
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/add_all.h"
#include "cli/call.h"
#include "cli/command.h"
#include "cli/guide.h"
#include "cli/question.h"
#include "cli/screen.h"
#include "common/base/folder.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/names.h"

enum { KEY_MASK = 256, KEY_CAMERA, KEY_FORCE, KEY_ALL };

struct enrolling {
    struct call call;
    bool all, json;
    const char **from; /* the paths that were given */
    size_t from_count;
    struct photo_paths paths;
    struct guide guide;
    struct look_event look; /* once it is stored */
};

/* Words after --from are more photos, unless one names an account. A wrong guess would put one
 * person's face on another's account. */
static void take_word(struct enrolling *enrolling, const char *word, struct argp_state *state)
{
    bool after_from = enrolling->from_count > 0;
    bool is_user = !enrolling->call.user && (!after_from || getpwnam(word));
    if (is_user && after_from && access(word, F_OK) == 0)
        argp_error(state, "'%s' is both a file and an account; name the user before --from",
                   printable(word).text);
    else if (is_user)
        enrolling->call.user = word;
    else if (after_from)
        enrolling->from[enrolling->from_count++] = word;
    else
        argp_error(state, "'%s' is one argument too many", printable(word).text);
}

static void check_options(const struct enrolling *enrolling, struct argp_state *state)
{
    const struct call *call = &enrolling->call;
    if (call->masked && call->matcher == MATCHER_PIXELS)
        argp_error(state, "the pixel matcher takes no masked samples");
    if (enrolling->all && (call->user || enrolling->from_count != 1))
        argp_error(state, "--all takes no user, and one folder after --from");
    if (enrolling->all && call->masked)
        argp_error(state, "--all needs no --mask: it takes the masked photos in each sub-folder");
    if (enrolling->json && !enrolling->all)
        argp_error(state, "--json is for --all");
}

static error_t parse_option(int key, char *argument, struct argp_state *state)
{
    struct enrolling *enrolling = state->input;
    if (key == 'l') {
        enrolling->call.label = argument;
    } else if (key == 'f') {
        enrolling->from[enrolling->from_count++] = argument;
    } else if (key == 'm') {
        int matcher = text_index(argument, matcher_names, MATCHER_COUNT);
        if (matcher < 0)
            argp_error(state, "the matcher is network or pixels");
        enrolling->call.matcher = (enum matcher)matcher;
    } else if (key == KEY_MASK) {
        enrolling->call.masked = true;
    } else if (key == KEY_CAMERA) {
        enrolling->call.camera = argument;
    } else if (key == KEY_FORCE) {
        enrolling->call.force = true;
    } else if (key == KEY_ALL) {
        enrolling->all = true;
    } else if (key == 'j') {
        enrolling->json = true;
    } else if (key == ARGP_KEY_END) {
        check_options(enrolling, state);
    } else if (key == ARGP_KEY_ARG) {
        take_word(enrolling, argument, state);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void on_event(const struct event *event, void *context)
{
    struct enrolling *enrolling = context;
    if (event->kind == EVENT_FRAME)
        guide_show(&enrolling->guide, &event->frame);
    if (event->kind == EVENT_LOOK)
        enrolling->look = event->look;
    if (event->kind != EVENT_NOTE)
        return;
    screen_release();
    if (event->note.photo < enrolling->paths.count)
        complain("%s: %s", enrolling->paths.paths[event->note.photo], event->note.text);
    else
        complain("%s", event->note.text);
}

static bool list_photos(struct photo_paths *paths, const char *path, struct error *error)
{
    struct stat status;
    size_t before = paths->count;
    if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
        photo_paths_add(paths, path);
    else if (!photo_paths_add_folder(paths, path, error))
        return false;
    return paths->count > before || FAIL(error, "%s holds no " PHOTO_FORMATS " photos", path);
}

static bool attach_photos(struct enrolling *enrolling, struct error *error)
{
    struct photo_paths *paths = &enrolling->paths;
    bool attached = true;
    for (size_t i = 0; attached && i < enrolling->from_count; i++)
        attached = list_photos(paths, enrolling->from[i], error);
    for (size_t i = 0; i < paths->passed_over_count; i++)
        complain("%s: " PHOTO_PASSED_OVER, paths->passed_over[i]);
    for (size_t i = 0; attached && i < paths->count; i++)
        attached = call_attach(&enrolling->call, paths->paths[i], error);
    return attached;
}

static int enrol(struct enrolling *enrolling)
{
    struct call *call = &enrolling->call;
    struct error error;
    if (!attach_photos(enrolling, &error))
        return complain("%s", error.text);
    if (!call->user)
        call->user = invoking_user();
    call->preview = enrolling->from_count == 0 && screen_is_live();
    enrolling->guide = (struct guide){.live = call->preview, .masked = call->masked};

    printf("Enrolling %s%s", printable(call->user).text, call->masked ? " in a mask" : "");
    if (enrolling->from_count > 0)
        printf(" from %zu photo%s.\n", call->descriptors.count,
               call->descriptors.count == 1 ? "" : "s");
    else
        puts(". Look at the camera, and turn your head a little.");
    fflush(stdout);
    struct answer answer = call_service(call);
    screen_release();
    return report_answer(&answer);
}

/* Whatever comes of it, the look is stored. */
static void offer_mask(struct enrolling *enrolling)
{
    struct call *call = &enrolling->call;
    if (enrolling->from_count > 0 || call->masked || call->matcher != MATCHER_NETWORK ||
        !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO))
        return;
    puts("If you will log in with a mask on, masked samples help a great deal.");
    if (!question_ask("Put your mask on and add them now?")) {
        puts("`sudo wmlrc add --mask` adds them later.");
        return;
    }
    call->masked = true;
    call->label = enrolling->look.label;
    enrol(enrolling);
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
         .doc = "Use one or more photos, or a folder of them. The 10 most varied are kept"},
        {.name = "matcher",
         .key = 'm',
         .arg = "MATCHER",
         .doc = "network (the default), or the weaker pixels, which needs no networks"},
        {.name = "mask",
         .key = KEY_MASK,
         .doc = "Add masked samples to the newest look, or to the one that --label names"},
        {.name = "camera", .key = KEY_CAMERA, .arg = "DEVICE", .doc = "Enrol on that camera"},
        {.name = "force",
         .key = KEY_FORCE,
         .doc = "Store the look even if it matches another account's"},
        {.name = "all",
         .key = KEY_ALL,
         .doc =
             "Enrol everyone in the folder: it has a sub-folder or a photo named for each account"},
        {.name = "json", .key = 'j', .doc = "With --all, print JSON"},
        {0},
    };
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "[USER]",
        .doc =
            "Enrol a look of a bare face, for USER or for whoever ran sudo.\v"
            "Examples:\n  sudo wmlrc add\n  sudo wmlrc add alice --label glasses\n  sudo wmlrc "
            "add --mask\n"
            "  sudo wmlrc add alice --from ~/Pictures/alice\n  sudo wmlrc add --all --from staff/"};
    struct enrolling enrolling = {
        .from = allocate((size_t)argc, sizeof *enrolling.from),
        .call = {.kind = REQUEST_ENROL, .on_event = on_event, .context = &enrolling}};
    argp_parse(&parser, argc, argv, ARGP_IN_ORDER, NULL, &enrolling);
    if (enrolling.call.matcher == MATCHER_PIXELS)
        complain(
            "warning: the pixel matcher is much weaker than the network. It turns its owner away "
            "one time in six or more, does not work behind a real mask, and admits strangers "
            "who merely look similar. Strict security does not use it");
    int status = enrolling.all ? add_all(enrolling.from[0], &enrolling.call, enrolling.json)
                               : enrol(&enrolling);
    if (status == EXIT_YES)
        offer_mask(&enrolling);
    photo_paths_free(&enrolling.paths);
    free(enrolling.from);
    return status;
}
