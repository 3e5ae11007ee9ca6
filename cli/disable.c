/* wmlrc disable. It needs neither the service nor the settings, since removing wmlrc runs it. */
#include <stdio.h>

#include "cli/command.h"
#include "cli/stack/choice.h"
#include "cli/stack/draft.h"
#include "cli/stack/listing.h"
#include "cli/stack/review.h"
#include "common/settings/services.h"

/* `make uninstall` and the package's prerm stop at this status. */
enum { EXIT_MODULE_NEEDED = 3 };

/* Complains if a line that was added by hand would stop the password once the module is gone. */
static bool needs_module(const char *service, void *context)
{
    (void)context;
    struct error error;
    struct stack *stack = stack_load(service, NULL, &error);
    const struct line *line = stack ? stack_find(stack, FACE_MODULE) : NULL;
    bool needs = line && !review_face_removed(stack, &error) &&
                 !review_find_doubt(stack, review_face_removed);
    if (needs)
        complain("%s:%u: without " FACE_MODULE ", %s for %s; mend that line", line->file,
                 line->number, error.text, service);
    stack_free(stack);
    return needs;
}

/* Complains if a line that was added by hand keeps face login on. */
static bool keeps_face_on(const char *service, void *context)
{
    (void)context;
    struct stack *stack = stack_load(service, NULL, &(struct error){0});
    const struct line *line = stack ? stack_find(stack, FACE_MODULE) : NULL;
    bool on = line && review_face_is_on(stack, service);
    if (on)
        complain("%s still has face login from %s:%u; add `listed` to that line, or delete it",
                 service, line->file, line->number);
    stack_free(stack);
    return on;
}

static int disable_all(void)
{
    struct error error;
    if (!listing_clear(&error))
        return complain("%s", error.text);
    draft_withdraw_all();
    if (stacks_find(needs_module, NULL))
        return EXIT_MODULE_NEEDED;
    if (stacks_find(keeps_face_on, NULL))
        return EXIT_NO;
    puts("Face login is disabled for every service.");
    return EXIT_YES;
}

static int disable_some(const struct choice *choice)
{
    struct error error;
    if (!listing_check(&error))
        return complain("%s; mend it, or use --all", error.text);
    for (size_t i = 0; i < choice->count; i++)
        if (!listing_set(choice->services[i].name, false, &error))
            return complain("%s", error.text);
    if (listing_is_empty())
        draft_withdraw_all();
    int status = EXIT_YES;
    for (size_t i = 0; i < choice->count; i++) {
        const char *name = choice->services[i].name;
        if (needs_module(name, NULL) || keeps_face_on(name, NULL))
            status = EXIT_NO;
        else
            printf("Face login is disabled for %s.\n", name);
    }
    return status;
}

/* A slip of the finger must not pass for a service that was turned off. */
static const char *first_unheard_of(const struct choice *choice)
{
    for (size_t i = 0; i < choice->count; i++) {
        const struct service *service = &choice->services[i];
        if (!service->known && !service_has_file(service->name) &&
            !services_include(SERVICES_PATH, service->name))
            return service->name;
    }
    return NULL;
}

int command_disable(int argc, char **argv)
{
    static const struct argp_option all = {.name = "all", .key = 'a', .doc = "Every service"};
    static struct choice choice;
    choice_parse(&all,
                 "Stop these PAM services using face login. The looks are kept. With the last "
                 "service, the line leaves the PAM files.\v"
                 "Examples:\n  sudo wmlrc disable sudo\n  sudo wmlrc disable --all",
                 argc, argv, &choice);
    struct error error;
    if (choice.switched == (choice.count > 0))
        return complain("name the services, or give --all");
    if (first_unheard_of(&choice))
        return complain("there is no service %s; `wmlrc status` names the enabled ones",
                        first_unheard_of(&choice));
    if (!listing_lock(&error))
        return complain("%s", error.text);
    return choice.switched ? disable_all() : disable_some(&choice);
}
