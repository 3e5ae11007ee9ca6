#include "cli/roster.h"

#include <stdlib.h>

#include "cli/call.h"
#include "common/base/memory.h"

static void collect(const struct event *event, void *context)
{
    struct roster *roster = context;
    if (event->kind == EVENT_USER && !event->user.name[0]) {
        roster->paused = event->user.paused;
        error_set(&roster->fault, "%s", event->user.fault);
    } else if (event->kind == EVENT_USER) {
        if ((roster->count & (roster->count + 1)) == 0) /* full at 0, 1, 3, 7... */
            roster->users = reallocate(roster->users, 2 * roster->count + 1, sizeof *roster->users);
        roster->users[roster->count++] = (struct roster_user){.state = event->user};
    } else if (event->kind == EVENT_LOOK && roster->count > 0) {
        struct roster_user *user = &roster->users[roster->count - 1];
        if (user->look_count < LOOKS_MAX)
            user->looks[user->look_count++] = event->look;
    }
}

bool roster_fetch(const char *user, struct roster *roster, struct error *error)
{
    *roster = (struct roster){0};
    struct call call = {.kind = REQUEST_LIST, .user = user, .on_event = collect, .context = roster};
    struct answer answer = call_service(&call);
    if (answer.outcome == OUTCOME_DENIED && !user) {
        call.user = invoking_user();
        answer = call_service(&call);
    }
    return answer.outcome == OUTCOME_DONE || FAIL(error, "%s", answer.reason.text);
}

void roster_free(struct roster *roster)
{
    free(roster->users);
    *roster = (struct roster){0};
}
