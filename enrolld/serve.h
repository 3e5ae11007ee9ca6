/* One connection, from the request to the answer and the line in the log. */
#pragma once

#include "enrolld/peer.h"

/* Runs in a process of its own, which ends afterwards. `config` may be NULL. */
void serve(int client, struct peer peer, const char *config);
