/* wmlrc enable. Everything is checked before anything is written. */
#include <stdio.h>

#include "cli/command.h"
#include "cli/roster.h"
#include "cli/stack/choice.h"
#include "cli/stack/draft.h"
#include "cli/stack/listing.h"
#include "cli/stack/review.h"
#include "common/base/memory.h"
#include "common/base/text.h"
#include "common/settings/services.h"

struct enabling {
    struct choice choice;
    struct draft draft;
    struct error error;
    const char *needs_line; /* the service, if the error is that its line must be added by hand */
};

static void drop_absent_twins(struct choice *choice)
{
    size_t kept = 0;
    for (size_t i = 0; i < choice->count; i++)
        if (!choice->services[i].is_twin || service_has_file(choice->services[i].name))
            choice->services[kept++] = choice->services[i];
    choice->count = kept;
}

static bool may_enable(const struct service *service, bool forced, struct error *error)
{
    const char *name = service->name;
    if (service->refusal)
        return FAIL(error, "%s cannot have face login: %s", name, service->refusal);
    if (!service->needs_no_file && !service_has_file(name))
        return FAIL(error, "there is no " STACK_FOLDER "/%s; %s", name,
                    service->known ? "install that program first"
                                   : "`wmlrc enable --help` names the services");
    return service->known || forced ||
           FAIL(error,
                "wmlrc does not know %s; if it serves only people who sit at this machine, "
                "add --force",
                name);
}

/* The service's stack as it will be, with a face line. */
static struct stack *plan_stack(struct enabling *enabling, const char *name)
{
    struct error *error = &enabling->error;
    struct stack *stack = stack_load(name, NULL, error), *planned = NULL;
    bool has_line = stack && stack_find(stack, FACE_MODULE);
    if (!stack || (has_line && !draft_is_due(stack)))
        return stack;
    if (!module_is_installed(FACE_MODULE)) {
        error_set(error, FACE_MODULE " is not among PAM's modules; install wmlrc first");
    } else if (draft_prepare(&enabling->draft, stack, error)) {
        planned = stack_load(name, enabling->draft.folder, error);
    } else {
        error_set(error, "cannot add the face line for %s: %s", name, error->text);
        enabling->needs_line = has_line ? NULL : name;
    }
    stack_free(stack);
    return planned;
}

static bool is_sound(const struct stack *stack, const char *name, struct error *error)
{
    const struct line *line = stack_find(stack, FACE_MODULE);
    if (!line)
        return FAIL(error, "the face line would not reach the stack of %s", name);
    if (!module_is_installed(line->module))
        return FAIL(error, "%s is missing; install wmlrc again", line->module);
    if (review_face(stack, error))
        return true;
    const struct line *doubt = review_find_doubt(stack, review_face);
    if (doubt)
        error_set(error, "wmlrc cannot know what %s does, and it may be that %s", doubt->module,
                  error->text);
    return FAIL(error, "%s; see pam_wmlrc(8)", error->text);
}

static bool will_work(struct enabling *enabling, const char *name)
{
    struct stack *stack = plan_stack(enabling, name);
    bool works = stack && is_sound(stack, name, &enabling->error);
    stack_free(stack);
    return works;
}

static bool enable(struct enabling *enabling)
{
    struct error *error = &enabling->error;
    const struct choice *choice = &enabling->choice;
    const struct service *end = choice->services + choice->count, *service;
    bool possible = true;
    for (service = choice->services; possible && service < end; service++)
        possible = may_enable(service, choice->switched, error);
    possible = possible && listing_lock(error) && listing_check(error);
    for (service = choice->services; possible && service < end; service++)
        possible = will_work(enabling, service->name);
    if (!possible)
        return FAIL(error, "%s. Nothing was changed.", error->text);

    bool done = draft_install(&enabling->draft, error);
    for (service = choice->services; done && service < end; service++)
        done = listing_set(service->name, true, error);
    return done;
}

static void show_line(const char *name)
{
    struct stack *stack = stack_load(name, NULL, &(struct error){0});
    struct place_for_line place;
    if (stack && review_find_place(stack, &place))
        printf("Keep a root shell open, and add this to %s, directly above line %u (%s):\n\n"
               "    %s\n\nThen run this command again: it checks the line.\n",
               printable(place.before->file).text, place.before->number,
               printable(place.before->module).text, place.line);
    else
        printf("No safe place for the line was found in the stack of %s; see pam_wmlrc(8).\n",
               name);
    stack_free(stack);
}

/* Prints a note unless it has been printed. */
static void note_once(const char *note)
{
    static const char *printed[8];
    for (size_t i = 0; note && i < COUNT_OF(printed) && printed[i] != note; i++)
        if (!printed[i]) {
            printf("Note: %s\n", printed[i] = note);
            return;
        }
}

static void note_neighbours(const struct stack *stack)
{
    if (review_find_howdy(stack))
        note_once("Howdy is in the same stack, and admits faces without wmlrc's checks. Remove it "
                  "once wmlrc works.");
    if (stack_find(stack, "pam_fprintd.so"))
        note_once("fprintd is in the same stack. Where it comes first, the face prompt waits until "
                  "the fingerprint has failed or timed out.");
}

/* Goes by the machine's files as they now are. */
static int report(const struct choice *choice)
{
    int status = EXIT_YES;
    for (size_t i = 0; i < choice->count; i++) {
        const struct service *service = &choice->services[i];
        struct stack *stack = stack_load(service->name, NULL, &(struct error){0});
        if (stack && review_face_is_on(stack, service->name)) {
            printf("Face login is enabled for %s.\n", service->name);
            note_once(service->caution);
            note_neighbours(stack);
        } else {
            status = complain("the face line of %s does not consult " SERVICES_PATH, service->name);
        }
        stack_free(stack);
    }
    struct roster roster = {0};
    if (roster_fetch(&roster, &(struct error){0}) && roster.count == 0)
        puts("Nobody is enrolled yet; run `sudo wmlrc add`.");
    return status;
}

int command_enable(int argc, char **argv)
{
    static const struct argp_option force = {
        .name = "force", .key = 'f', .doc = "Accept a local service that wmlrc does not know"};
    static struct enabling enabling = {.draft.on = true};
    choice_parse(&force,
                 "Let these PAM services use face login. The password keeps working.\v"
                 "Services: sudo su doas polkit login gdm sddm lightdm greetd lxdm kde cinnamon "
                 "xfce mate gnome-screensaver gnome-flashback swaylock hyprlock gtklock i3lock "
                 "xscreensaver xsecurelock\n\n"
                 "Examples:\n  sudo wmlrc enable sudo\n  sudo wmlrc enable polkit swaylock",
                 argc, argv, &enabling.choice);
    if (enabling.choice.count == 0)
        return complain("name a service, as in `sudo wmlrc enable sudo`");
    drop_absent_twins(&enabling.choice);
    bool enabled = enable(&enabling);
    draft_discard(&enabling.draft);
    if (enabled)
        return report(&enabling.choice);
    complain("%s", enabling.error.text);
    if (enabling.needs_line)
        show_line(enabling.needs_line);
    return EXIT_TROUBLE;
}
