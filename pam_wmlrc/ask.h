/* Asking the service. */
#pragma once

#include "common/wire/packet.h"

/* Returns within `seconds`, always with an answer: if the service gave no valid one in time, it is
 * a fault with the cause as its reason. Ctrl-C, Ctrl-\ and Ctrl-Z cancel the request, which turns
 * the camera off, and then reach the program as usual. */
struct answer ask(const char *socket, const struct request *request,
                  const struct descriptors *passed, double seconds);
