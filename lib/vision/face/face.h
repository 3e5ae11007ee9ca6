/* From a frame to a sighting. */
#pragma once

#include "common/base/error.h"
#include "common/weights/files.h"
#include "core/sighting.h"
#include "vision/image/image.h"

enum { FACE_TURNS_AUTO = -1 };

struct face_options {
    int turns;      /* quarter turns clockwise that set frames upright, or FACE_TURNS_AUTO */
    bool enrolling; /* the sighting will be a sample: also judge its flaw */
    bool photo;     /* also give the photo check's score; the finder must have been opened for it */
    bool video;     /* this frame follows the last one, so the face may be where it was */
    bool nod;       /* in a video, also measure depth, and describe only some of the frames */
};

enum face_stage { STAGE_FIND, STAGE_ALIGN, STAGE_DESCRIBE, STAGE_PHOTO, STAGE_COUNT };

struct face_finder;

/* Loads what `matcher` needs, and with `photo` the photo check's networks. It opens no file, and
 * the finder outlives `files`. */
struct face_finder *face_open_files(enum matcher matcher, const struct network_files *files,
                                    bool photo, struct error *error);

/* The same, from the files in the folder `networks`. */
struct face_finder *face_open(enum matcher matcher, const char *networks, bool photo,
                              struct error *error);
void face_close(struct face_finder *finder);

/* Whether the photo check's networks are present. */
bool face_can_check_photos(const struct network_files *files);

/* Does the first frame's page faults now: worth calling while a camera wakes. */
void face_warm(struct face_finder *finder);

/* EXTRACTOR_SIZE bytes. Values can be compared only with values of the same extractor. */
const uint8_t *face_extractor(const struct face_finder *finder);

/* Fills the whole sighting, from a frame of any size, grey or RGB. */
void face_see(struct face_finder *finder, const struct image *frame, struct face_options options,
              struct sighting *sighting);

/* The seconds that the last face_see() spent in each stage. */
const float *face_stage_seconds(const struct face_finder *finder);

/* Where the face in an upright frame is: `pose` takes a point of the matcher's aligned face into
 * the frame. False without a face. */
bool face_pose(struct face_finder *finder, const struct image *frame, struct affine *pose);
