/* An attempt: from a stream of sightings to a verdict.
 *
 * A look admits when a run of frames matches it. With the nod, the run must lie within one track,
 * and one of its own frames must show the nod. */
#pragma once

#include "core/gallery.h"

enum {
    ATTEMPT_RUN = 3,         /* usable frames in a row that must match one look */
    ATTEMPT_FRAMES_MAX = 60, /* usable frames that an attempt may score */
    /* With the nod, frames after these are scored only at a nod, so that a slow one is not missed.
     */
    ATTEMPT_WAITING_MAX = 30,
};

enum verdict {
    VERDICT_NO_FACE,
    VERDICT_TOO_DARK,
    VERDICT_TOO_FAR, /* the face is not that of whoever is at the keyboard */
    VERDICT_HIDDEN,
    VERDICT_COVER_REFUSED,
    VERDICT_NOT_RECOGNISED,
    VERDICT_NO_NOD,
    VERDICT_PHOTO,
    VERDICT_RECOGNISED,
    VERDICT_COUNT
};

struct mean {
    float sum;
    unsigned count;
};

/* How near one look has come to admitting. */
struct progress {
    bool in_use;                           /* the present camera and extractors suit the look */
    struct comparison last;                /* with the last frame that was scored */
    unsigned run;                          /* matching frames in a row */
    bool nodded;                           /* one of them showed the nod */
    struct mean matching_photo, any_photo; /* the photo check's scores */
};

/* The track that one matcher's sightings are of. */
struct followed {
    uint32_t track;
    bool nodding;     /* a frame has shown the nod, and waits to be scored as part of an average */
    enum cover cover; /* under which it did */
    unsigned due;     /* usable frames that are still near enough to a nod to be scored */
};

/* Zero it and fill the gallery with every look that may take part, on whichever camera. Free the
 * gallery afterwards. */
struct attempt {
    struct gallery gallery;
    struct progress progress[LOOKS_MAX]; /* in the gallery's order */
    struct followed followed[MATCHER_COUNT];
    unsigned usable[MATCHER_COUNT];
    float nod; /* the furthest that any face has come towards one: see nod_progress() */
    unsigned votes[VERDICT_COUNT]; /* what each frame spoke for */
    const struct look *admitted;   /* NULL unless the verdict is VERDICT_RECOGNISED */
    enum cover cover;              /* of the last usable frame */
    enum cover refused;            /* the last that was not allowed */
};

/* Sightings now come from this camera and these extractors, so only their looks are compared, and
 * every run starts afresh. False if there are none. Call it before the first sighting. */
bool attempt_use_camera(struct attempt *attempt, const char *camera,
                        const struct extractors *extractors);

/* Returns the look that came nearest to admitting, or NULL if the sighting was not scored. */
const struct progress *attempt_see(struct attempt *attempt, const struct sighting *sighting);

/* Whether further frames can change nothing. */
bool attempt_is_settled(const struct attempt *attempt);

/* No verdict but VERDICT_RECOGNISED tells whether the face matched. */
enum verdict attempt_verdict(const struct attempt *attempt);

/* The verdict in words, for the user. */
const char *attempt_reason(const struct attempt *attempt);
