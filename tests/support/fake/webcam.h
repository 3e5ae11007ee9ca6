/* A V4L2 driver in user space, for this program and those that it starts: see intercept.h. */
#pragma once

#include <linux/videodev2.h>
#include <sys/stat.h>

#include "tests/support/card.h"
#include "tests/support/fake/controls.h"

enum webcam_output { SENDS_SCENES, SENDS_BLACK, SENDS_SNOW, SENDS_ZEROS, SENDS_NOTHING };

struct webcam_mode {
    uint32_t format, width, height, frames_per_second;
};

enum { WEBCAMS_MAX = 4, WEBCAM_MODES_MAX = 8, WEBCAM_SCENES_MAX = 160, WEBCAM_BUFFERS = 4 };

struct webcam {
    /* Set by the test, at any time that the camera is not streaming. */
    struct webcam_mode modes[WEBCAM_MODES_MAX];   /* those of one format stand together */
    enum webcam_output outputs[WEBCAM_MODES_MAX]; /* of each mode */
    unsigned long failing_request;                /* fails with `failure`, `failures` times */
    int failure, failures;
    /* With scenes, in RGB, the camera plays them round and round at its mode's rate. Without, the
     * test sends each frame. */
    struct image scenes[WEBCAM_SCENES_MAX]; /* which the camera frees */
    size_t scene_count;
    const struct image *upcoming; /* is shot once the queue has been found empty */
    struct webcam_controls controls;
    int padding;
    bool behind_image_processor, full_range;
    bool drops_none; /* each scene waits for the reader, however slow that is */

    /* Read by the test. */
    _Atomic bool streaming;
    struct webcam_mode mode;

    /* The driver's own. The first `filled` of the queued buffers hold frames. */
    struct stat node, memory_file;
    int memory;
    pid_t streamer;
    struct v4l2_buffer queue[WEBCAM_BUFFERS];
    size_t queued, filled;
    double started_at;
    bool found_empty;
    unsigned frames_shot;
    struct bytes packed[WEBCAM_SCENES_MAX];
};

/* Unplugs them all. */
void webcams_reset(void);

/* Adds a camera like `model`. It answers at the device node `path`, unless that is NULL. */
struct webcam *webcam_plug_in(struct webcam model, const char *path);

void webcam_clear_scenes(struct webcam *webcam);

/* A descriptor of the camera, without a node. */
int webcam_open(const struct webcam *webcam);

/* Fills the next queued buffer. Without one the frame is dropped, as a driver would. */
void webcam_send(struct webcam *webcam, struct bytes frame, uint32_t flags);

/* The scene in the current mode. */
struct bytes webcam_pack(const struct webcam *webcam, const struct image *scene);
void webcam_shoot(struct webcam *webcam, const struct image *scene);
