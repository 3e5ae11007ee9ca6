/* A user's failed attempts in a row, and their share of the camera's time. Times are seconds since
 * 1970, since a tally outlives a restart. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "common/base/error.h"

enum { TALLY_FAILURES_ALLOWED = 5 };

struct tally {
    uint64_t failures;
    double failed_at;
    double camera_paid_at; /* when the camera time used so far will have been made up for */
};

double tally_now(void);

/* How long face login stays locked: 30 s after the fifth failure, doubling to an hour. */
unsigned tally_locked_seconds(const struct tally *tally, double now);

/* Refunded and successful attempts are not failures, so they are rationed apart: over time a user
 * gets a quarter of the camera. */
void tally_use_camera(struct tally *tally, double seconds, double now);
bool tally_has_camera_time(const struct tally *tally, double now);

/* Reads the tally, which is clear if there is none. */
bool tally_load(const char *folder, uid_t uid, struct tally *tally, struct error *error);

/* The same, returning a descriptor for tally_write(), or -1. Only the holder of the camera may. */
int tally_open(const char *folder, uid_t uid, struct tally *tally, struct error *error);
bool tally_write(int fd, const struct tally *tally, struct error *error);

/* Whether an attempt could be written down. It makes a clear tally if there is none. */
bool tally_is_writable(const char *folder, uid_t uid, struct error *error);

/* An attempt under way goes on writing to the deleted file, so it cannot undo this. */
bool tally_clear(const char *folder, uid_t uid, struct error *error);
