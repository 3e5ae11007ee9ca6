/* What the module can tell about the program that loaded it. */
#pragma once

#pragma GCC visibility push(default)
#include <security/pam_modules.h>
#pragma GCC visibility pop

#include "common/wire/packet.h"

/* One of PAM's text items, or "" if it is not set. */
const char *caller_item(pam_handle_t *pam, int type);

/* The name under which `wmlrc enable` lists the program. */
const char *caller_service(pam_handle_t *pam);

/* Whether PAM names a remote host. */
bool caller_is_remote(pam_handle_t *pam);

/* In polkit's socket-activated helper, adds its connection to the agent, from which the service
 * learns who is asking. */
void caller_add_agent(pam_handle_t *pam, struct descriptors *passed);
