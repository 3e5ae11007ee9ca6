/* The listener: accepts connections, within limits, and forks for each. It reads nothing from them.
 */
#pragma once

#include "common/base/error.h"

/* Creates the socket, which anyone may connect to. Returns it, or -1. */
int listener_bind(const char *path, struct error *error);

/* Serves until SIGTERM or SIGINT, or with `exit_when_idle` until nobody has called for a while. */
bool listener_run(int socket, const char *config, bool exit_when_idle, struct error *error);
