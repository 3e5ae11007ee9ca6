/* The fake driver's controls: a privacy switch, and Microsoft's face-authentication control. */
#pragma once

#include "tests/support/fake/intercept.h"

enum { FACE_UNIT = 7, FACE_SELECTOR = 6, FACE_VALUE_SIZE = 9, CONTROL_WRITES_MAX = 32 };
enum { FACE_GENERAL = 1, FACE_ALTERNATE = 2, FACE_SUBTRACTED = 4 };

struct control_write {
    unsigned long request;
    uint8_t unit, selector;
    uint8_t value[FACE_VALUE_SIZE];
    bool while_streaming;
};

struct webcam_controls {
    bool shuttered; /* the privacy switch is closed, and the frames are black */

    /* The camera has the face-authentication control if `allowed` has any of its flags. */
    uint8_t allowed;
    _Atomic uint8_t current;
    uint8_t lit_by; /* unless 0, the frames are black in the modes that are not among these */
    bool unadvertised, read_only;

    /* Every try to write any control, refused or not. */
    _Atomic size_t write_count;
    struct control_write writes[CONTROL_WRITES_MAX];
};

bool controls_give_light(const struct webcam_controls *controls);

/* Returns 0 or an errno, which is ENOTTY if the call is not about a control. */
int controls_answer(struct webcam_controls *controls, const struct intercepted *call,
                    bool streaming);

/* Writes the camera's USB descriptors, which have a vendor's extension unit and Microsoft's. */
void controls_describe(const struct webcam_controls *controls, const char *path);
