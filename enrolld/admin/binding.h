/* Binding looks to this machine's cameras, after an import or a change of webcam. A look is never
 * bound across spectra: a face in infrared is not the same face in colour. */
#pragma once

#include "enrolld/admin/camera_choice.h"

/* Zero it. The cameras are tried when the first look needs one. */
struct binder {
    bool tried;
    size_t count;
    struct camera_choice choices[SPECTRUM_COUNT]; /* the best of each spectrum, best first */
    struct error no_camera;
};

/* OUTCOME_NO_CAMERA, with the look unchanged, if none suits it. */
enum outcome binder_bind(struct binder *binder, struct job *job, struct look *look,
                         struct error *error);
