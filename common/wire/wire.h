/* The messages between the service and its clients. Also compiled into the module.
 *
 * A connection carries one request, then any number of events, then one answer. Each is one packet
 * of fixed size, so nothing is parsed: a message is valid whole or refused whole. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/base/text.h"
#include "core/look.h"

#define WIRE_SOCKET "/run/wmlrc/socket"

enum {
    WIRE_MAGIC = 0x02524d57, /* "WMR" and a version */
    WIRE_NAME_SIZE = 256,
    WIRE_SERVICE_SIZE = 64,
    WIRE_PATH_SIZE = 1024,
    WIRE_PHOTOS_MAX = 100,
    WIRE_TIMEOUT_MAX = 120, /* seconds of looking */
    PREVIEW_WIDTH = 48,
    PREVIEW_HEIGHT = 36,
};

enum request_kind {
    REQUEST_CHECK, /* could an attempt be made? */
    REQUEST_ATTEMPT,
    REQUEST_TEST, /* an attempt that is explained and admits nobody */
    REQUEST_LIST,
    REQUEST_REMOVE,
    REQUEST_ENROL,
    REQUEST_IDENTIFY,
    REQUEST_UNLOCK,
    REQUEST_PAUSE,
    REQUEST_RESUME,
    REQUEST_EXPORT,
    REQUEST_IMPORT,
    REQUEST_REBIND,
    REQUEST_KIND_COUNT
};

/* Photos to enrol or identify, and archives, travel with it, as descriptors. */
struct request {
    uint32_t magic;
    uint32_t kind;       /* enum request_kind */
    uint32_t matcher;    /* enum matcher, to enrol */
    uint32_t remote;     /* 1 if PAM names a remote host */
    uint32_t preview;    /* 1 to get pictures with the frames */
    uint32_t masked;     /* 1 to enrol masked samples into a look that exists */
    uint32_t force;      /* 1 to enrol a look-alike, import over a look, or confirm an account */
    uint32_t unbound;    /* 1 to enrol in bulk, with no camera; or to rebind only such looks */
    uint32_t lookalikes; /* 1 to find them for a list */
    char user[WIRE_NAME_SIZE]; /* empty for everyone, where the kind allows it */
    char label[LOOK_LABEL_SIZE];
    char service[WIRE_SERVICE_SIZE]; /* whose settings apply; the verdict goes to this caller alone
                                      */
    char by[WIRE_NAME_SIZE];         /* for the log: who ran sudo, if an administrator says so */
    char camera[WIRE_PATH_SIZE];     /* to enrol on; empty for the settings' choice */
};

/* Zero is a failure, so that a cleared answer admits nobody. */
enum outcome {
    OUTCOME_FAULT,       /* damaged files, wrong settings, a dead worker */
    OUTCOME_DONE,        /* any request but an attempt succeeded */
    OUTCOME_PARTLY_DONE, /* for some users; notes say why not for the others */
    OUTCOME_UNCHANGED,   /* the look was there already */
    OUTCOME_RECOGNISED,
    /* The camera looked. */
    OUTCOME_NOT_RECOGNISED,
    OUTCOME_PHOTO,
    OUTCOME_COVER_REFUSED,
    OUTCOME_NO_NOD,
    OUTCOME_TOO_FAR,
    OUTCOME_NO_FACE,
    OUTCOME_TOO_DARK,
    OUTCOME_CANCELLED,
    OUTCOME_ENDED, /* the frames or the time ran out */
    /* It did not. */
    OUTCOME_LOCKED_OUT,
    OUTCOME_CAMERA_BUSY,
    OUTCOME_NO_CAMERA,
    OUTCOME_NOT_ENROLLED,
    OUTCOME_PAUSED,
    OUTCOME_REMOTE,
    OUTCOME_ACCOUNT_LOCKED,
    OUTCOME_OTHER_ACCOUNT, /* the model is of an account that is gone, or may be */
    OUTCOME_DENIED,
    OUTCOME_REFUSED, /* the request cannot be met as it stands */
    OUTCOME_COUNT
};

extern const char *const outcome_names[OUTCOME_COUNT];

/* Whether a face was seen and turned away. */
bool outcome_refuses_face(enum outcome outcome);

struct answer {
    uint32_t magic;
    uint32_t outcome;    /* enum outcome */
    uint32_t timeout_ms; /* after a check: how long an attempt may take */
    uint32_t nod;        /* after a check: 1 if the attempt will need one */
    struct error reason;
};

enum event_kind { EVENT_NOTE, EVENT_LOOK, EVENT_FRAME };

#define NOTE_NO_PHOTO UINT32_MAX

enum { FRAME_STAGES = 6 };

struct note_event {
    uint32_t photo; /* which of the request's photos it is about, or NOTE_NO_PHOTO */
    char text[ERROR_SIZE];
};

struct look_event {
    char label[LOOK_LABEL_SIZE];
    char camera[LOOK_CAMERA_SIZE];
    int64_t enrolled_at;
    uint32_t matcher, samples, masked_samples, photo_check;
};

void look_describe(const struct look *look, struct look_event *event);

/* The first of a list stands for everyone. It has no name, and its cause, if any, is the store's.
 */
struct user_event {
    char name[WIRE_NAME_SIZE];
    uint32_t paused, failures, locked_seconds;
    uint32_t damaged; /* 1 if the model or the tally is */
    /* enum outcome: what would stop a login, apart from a pause or a lock-out; or OUTCOME_DONE */
    uint32_t obstacle;
    struct error cause;
    uint32_t unchecked;             /* 1 if there were too many accounts to look this one up */
    char lookalike[WIRE_NAME_SIZE]; /* someone whom a look matches, or empty */
    uint32_t look_count;
    struct look_event looks[LOOKS_MAX];
};

enum { BATCH_USERS = 32 };

/* A list comes as these, in place of events. */
struct user_batch {
    uint32_t magic, count;
    struct user_event users[BATCH_USERS];
};

/* A small upright picture of a frame. */
struct preview {
    uint32_t width, height; /* both 0 when none was asked for */
    struct box box;         /* the face, as shares of the width and the height */
    uint8_t pixels[PREVIEW_WIDTH * PREVIEW_HEIGHT * 3];
};

/* Only administrators get these. */
struct frame_event {
    uint32_t sight, cover, flaw;
    uint32_t progress, goal; /* samples taken, or matching frames in a row */
    uint32_t repeated;       /* 1 if enrolment passed it over as too like a sample it has */
    uint32_t unfit;          /* 1 if enrolment objected to it */
    uint32_t modules;        /* 0 if the frame was not scored */
    float score, threshold, weights[SIGHTING_MODULES_MAX];
    uint32_t photo_checked;
    float photo, photo_threshold;
    uint32_t nod;                /* 1 if one is needed */
    float depth;                 /* how much of it has been seen, from 0 to 1 */
    float seconds[FRAME_STAGES]; /* see frame_stage_names */
    char label[LOOK_LABEL_SIZE]; /* of the look that scored best */
    struct preview preview;
};

extern const char *const frame_stage_names[FRAME_STAGES];

struct event {
    uint32_t magic;
    uint32_t kind; /* enum event_kind */
    union {
        struct note_event note;
        struct look_event look;
        struct frame_event frame;
    };
};

/* Whether `size` received bytes are such a message: every number in range, every text ended. */
bool request_is_valid(const struct request *request, size_t size);
bool answer_is_valid(const struct answer *answer, size_t size);
bool event_is_valid(const struct event *event, size_t size);
bool batch_is_valid(const struct user_batch *batch, size_t size);
bool preview_is_valid(const struct preview *preview);
