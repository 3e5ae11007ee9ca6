/* The audit trail: an entry for each attempt, change and refusal. It never holds a score. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* Any text may be anyone's. Those that are NULL or empty are left out. enrolld(8) lists the fields.
 */
struct audit_entry {
    int priority; /* as for syslog() */
    const char *event, *outcome;
    const char *user, *service, *look, *camera, *cover;
    bool camera_was_on;
    uid_t caller;
    const char *by; /* the person behind sudo */
    const char *reason;
    double seconds;
};

/* Sends it to the journal with its fields, or without a journal to syslog. Returns the line for a
 * person, which lasts until the next call. */
const char *audit_write(const struct audit_entry *entry);
