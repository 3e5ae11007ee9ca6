/* Choosing the camera that a look will be bound to. */
#pragma once

#include "enrolld/source.h"

struct camera_choice {
    struct source source;   /* with the mode that delivered a picture */
    enum spectrum spectrum; /* unknown if the picture could be a colour camera's or a grey one's */
};

/* Waits for the job's turn, and tries the cameras that the settings allow, best first, each in
 * its modes, until one delivers a real picture. Those that are passed over get a note. */
enum outcome camera_choose(struct job *job, struct camera_choice *choice, struct error *error);

void camera_choice_bind(const struct camera_choice *choice, struct look *look);
