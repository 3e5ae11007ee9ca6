#include "cli/roster.h"

#include "cli/call.h"

static void take_user(const struct user_event *user, void *context)
{
    struct roster *roster = context;
    if (user->name[0]) {
        roster->count++;
        if (roster->visit)
            roster->visit(user, roster->context);
    } else {
        roster->paused = user->paused;
        roster->fault = user->cause;
    }
}

bool roster_fetch(struct roster *roster, struct error *error)
{
    struct call call = {.kind = REQUEST_LIST,
                        .user = roster->user,
                        .lookalikes = roster->lookalikes,
                        .on_user = take_user,
                        .context = roster};
    struct answer answer = call_service(&call);
    if (answer.outcome == OUTCOME_DENIED && !roster->user) {
        call.user = invoking_user();
        answer = call_service(&call);
    }
    return answer.outcome == OUTCOME_DONE || FAIL(error, "%s", answer.reason.text);
}
