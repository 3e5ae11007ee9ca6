/* What counts as a nod. */
#pragma once

#include "core/sighting.h"

/* How far the face has come towards a nod, from 0. At 1 or more it has made one. */
float nod_progress(const struct sighting *sighting);
