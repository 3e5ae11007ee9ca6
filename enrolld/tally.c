#include "enrolld/tally.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <time.h>
#include <unistd.h>

#include "common/wire/wire.h"
#include "enrolld/store.h"

enum {
    FIRST_LOCK_SECONDS = 30,
    LONGEST_LOCK_SECONDS = 3600,
    CAMERA_COST = 4, /* seconds owed for each one used */
    CAMERA_DEBT_MAX = 120,
};

/* However quickly an attempt ends, it has put a line in the log. */
static const double least_use_seconds = 0.25;

double tally_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

unsigned tally_locked_seconds(const struct tally *tally, double now)
{
    if (tally->failures < TALLY_FAILURES_ALLOWED)
        return 0;
    double doublings = (double)(tally->failures - TALLY_FAILURES_ALLOWED);
    double length = fmin(FIRST_LOCK_SECONDS * exp2(doublings), LONGEST_LOCK_SECONDS);
    if (tally->failed_at > now + length) /* the clock was set back, perhaps by years */
        return 0;
    return (unsigned)ceil(fmax(0, tally->failed_at + length - now));
}

/* A debt that no use could have run up means that the clock was set back. */
static double camera_debt(const struct tally *tally, double now)
{
    double debt = tally->camera_paid_at - now;
    return debt < 0 || debt > CAMERA_DEBT_MAX + CAMERA_COST * (WIRE_TIMEOUT_MAX + 1) ? 0 : debt;
}

void tally_use_camera(struct tally *tally, double seconds, double now)
{
    tally->camera_paid_at =
        now + camera_debt(tally, now) + CAMERA_COST * fmax(seconds, least_use_seconds);
}

bool tally_has_camera_time(const struct tally *tally, double now)
{
    return camera_debt(tally, now) <= CAMERA_DEBT_MAX;
}

static int open_and_read(const char *folder, uid_t uid, int flags, struct tally *tally,
                         struct error *error)
{
    *tally = (struct tally){0};
    int fd = store_open(folder, uid, "tally", flags, error);
    if (fd < 0)
        return -1;
    if (record_read(fd, tally, sizeof *tally))
        return fd;
    *tally = (struct tally){0};
    close(fd);
    errno = EBADMSG;
    error_set(error, "the tally for uid %u is damaged; run `wmlrc unlock`", uid);
    return -1;
}

bool tally_load(const char *folder, uid_t uid, struct tally *tally, struct error *error)
{
    int fd = open_and_read(folder, uid, O_RDONLY, tally, error);
    if (fd < 0)
        return errno == ENOENT;
    close(fd);
    return true;
}

int tally_open(const char *folder, uid_t uid, struct tally *tally, struct error *error)
{
    return open_and_read(folder, uid, O_RDWR | O_CREAT, tally, error);
}

bool tally_write(int fd, const struct tally *tally, struct error *error)
{
    return record_write(fd, tally, sizeof *tally) || FAIL(error, "cannot write the tally: %m");
}

bool tally_is_writable(const char *folder, uid_t uid, struct error *error)
{
    /* Appending cannot undo what an attempt writes at the same moment. */
    int fd = store_open(folder, uid, "tally", O_RDWR | O_CREAT | O_APPEND, error);
    if (fd < 0)
        return false;
    bool writable = lseek(fd, 0, SEEK_END) > 0 || tally_write(fd, &(struct tally){0}, error);
    close(fd);
    return writable;
}

bool tally_clear(const char *folder, uid_t uid, struct error *error)
{
    return store_delete(folder, uid, "tally", error);
}
