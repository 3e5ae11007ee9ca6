/* Making a test set's photos of one person into a look. */
#pragma once

#include <stddef.h>

#include "core/look.h"

/* Enrols the bare sightings and then, for the network, the masked ones, as `add` and `add --mask`
 * would if they made no demands. Returns how many were taken; at 0 there is no look. */
size_t look_of_sightings(const struct sighting *sightings, size_t count, struct look *look);
