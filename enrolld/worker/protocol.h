/* The packets between the service and its worker.
 *
 * The service sends a setup and the worker replies with a greeting; after that each order gets one
 * report. Nothing that the service sends tells anything of a model. */
#pragma once

#include <limits.h>

#include "common/wire/wire.h"
#include "vision/camera/camera.h"
#include "vision/camera/picture.h"
#include "vision/face/face.h"

#define WORKER_PROGRAM "wmlrc-worker"

enum { WORKER_SOCKET = 3 };

/* A camera's descriptor travels with it, unless the frames will be photos. */
struct setup {
    uint32_t magic;
    uint32_t uid, gid; /* to become, if started as root */
    double deadline;
    bool from_helper;        /* the descriptor is a socket to the libcamera helper, not a device */
    struct camera_mode mode; /* to ask of a device */
    bool matchers[MATCHER_COUNT];
    bool preview;
    bool networks_are_optional; /* if absent, go without their matcher and the photo check */
    bool photo_if_colour;       /* make the photo check on colour frames, whatever the options */
    struct face_options options;
    char networks[PATH_MAX];
};

struct greeting {
    uint32_t ready;        /* 1 once the sandbox is sealed */
    uint32_t status;       /* enum camera_status */
    uint32_t has_networks; /* 0 if it went without them */
    struct extractors extractors;
    struct camera_modes modes; /* of a device */
    struct error error;
};

enum order_kind {
    ORDER_GLANCE,    /* take the next frame, and tell only its light and colour */
    ORDER_SEE,       /* take the next frame and look for a face */
    ORDER_SEE_AGAIN, /* the same frame, for another matcher */
};

/* Without a camera, the descriptors of the next few photos travel with the order for the first. */
struct order {
    enum order_kind kind;
    enum matcher matcher;
};

struct report {
    uint32_t status;  /* enum camera_status */
    uint32_t unlit;   /* 1 if the frame fell between an emitter's flashes, and was not looked at */
    uint32_t picture; /* enum picture, for video */
    uint32_t colour;  /* 1 if the frame is a real picture and varies in hue */
    uint32_t grey;    /* 1 if it has no trace of colour */
    float camera_seconds, stage_seconds[STAGE_COUNT];
    struct error error;
    struct preview preview;
    struct sighting sighting;
};

/* A picture can take a worker over, so the service believes nothing that fails these. */
bool greeting_is_valid(const struct greeting *greeting, size_t size);
bool report_is_valid(const struct report *report, size_t size, struct order order);
