/* The warning that a list of probes names people who are not enrolled. */
#pragma once

#include "eval/list.h"

/* Names them on standard error, beside the enrolled people whom no probe names, since a slip in
 * either list looks the same. `consequence` completes "their photos count as". */
void warn_of_unenrolled(const struct list *probes, const char *path, const struct list *enrolled,
                        const char *consequence);
