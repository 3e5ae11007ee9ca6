/* Whether a caller is at this machine's desk. One who is not would be let in on the face of
 * whoever is. */
#pragma once

#include "enrolld/peer.h"

/* What logind says of a caller. */
struct presence {
    bool logind;  /* it is running; if not, the rest is false */
    bool unknown; /* it could not be asked, or cannot say who is behind the process */
    uid_t caller;
    bool in_session, session_at_desk; /* the process's own: active, local and on a seat */
    bool owns_desk, owns_remote;      /* among all of the caller's sessions */
};

/* If the peer is polkit's helper, the caller is the agent at the other end of `agent_socket`, which
 * the helper passed with its request. That is -1 if no descriptor came. */
struct presence presence_of(const struct peer *peer, int agent_socket);

/* Whether that caller may have the camera look for `account`. */
bool presence_suffices(struct presence presence, uid_t account);
