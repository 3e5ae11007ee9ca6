#include "enrolld/presence.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-daemon.h>
#include <systemd/sd-login.h>
#include <unistd.h>

static bool is_at_desk(const char *session)
{
    char *seat = NULL;
    bool at_desk = sd_session_is_active(session) > 0 && sd_session_is_remote(session) == 0 &&
                   sd_session_get_seat(session, &seat) >= 0;
    free(seat);
    return at_desk;
}

static void survey_sessions(struct presence *presence)
{
    char **sessions = NULL;
    int count = sd_uid_get_sessions(presence->caller, 0, &sessions);
    presence->unknown = count < 0;
    for (int i = 0; i < count; i++) {
        presence->owns_desk |= is_at_desk(sessions[i]);
        presence->owns_remote |= sd_session_is_remote(sessions[i]) != 0;
        free(sessions[i]);
    }
    free(sessions);
}

/* From polkit 127 on, its helper is a root service of its own, which would pass for a greeter
 * whoever it is asking for. */
static bool is_polkit_helper(pid_t pid)
{
    static const char helper[] = "polkit-agent-helper@";
    char *unit = NULL;
    bool found = sd_pid_get_unit(pid, &unit) >= 0 && strncmp(unit, helper, strlen(helper)) == 0;
    free(unit);
    return found;
}

static struct presence look_up(const struct peer *peer)
{
    /* The seat is for elogind. Its folder proves nothing: merely installing systemd makes that. */
    bool logind = sd_booted() != 0 || access("/run/systemd/seats/seat0", F_OK) == 0;
    struct presence presence = {.logind = logind, .caller = peer->caller};
    if (!presence.logind)
        return presence;

    char *session = NULL;
    int result = sd_pid_get_session(peer->pid, &session);
    if (result >= 0) {
        presence.in_session = true;
        presence.session_at_desk = is_at_desk(session);
        free(session);
    } else if (result == -ENODATA) {
        /* A root process under a user's service manager was started by that user. */
        uid_t owner;
        if (presence.caller == 0 && sd_pid_get_owner_uid(peer->pid, &owner) >= 0)
            presence.caller = owner;
        survey_sessions(&presence);
    } else {
        presence.unknown = true;
    }
    return presence;
}

struct presence presence_of(const struct peer *peer, int agent_socket)
{
    struct peer asker = *peer;
    if (is_polkit_helper(peer->pid) && !peer_identify(agent_socket, &asker))
        return (struct presence){.unknown = true};
    struct presence presence = look_up(&asker);
    /* sd_pidfd_get_session() is the same two steps: look up by pid, then check the pidfd. Done
     * here, the check covers the uid and the unit too, and works with systemd 252 and elogind. */
    presence.unknown |= !peer_is_alive(&asker) || !peer_is_alive(peer);
    return presence;
}

bool presence_suffices(struct presence presence, uid_t account)
{
    if (presence.unknown)
        return false;
    if (!presence.logind)
        return presence.caller == 0 || presence.caller == account;
    if (presence.in_session)
        return presence.session_at_desk;
    /* login and greeters are root and have no session yet. Terminals and tmux have none either, and
     * could as well have been reached from a remote session of the same user. */
    return presence.caller == 0 || (presence.owns_desk && !presence.owns_remote);
}
