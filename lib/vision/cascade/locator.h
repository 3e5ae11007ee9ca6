/* The one face of a picture, by both of OpenCV's frontal cascades: each finds some that the other
 * misses. */
#pragma once

#include "common/base/error.h"
#include "vision/cascade/pose.h"

struct locator;

/* Nothing opens a file after this. */
struct locator *locator_open(struct error *error);
void locator_close(struct locator *locator);

/* Finds the upright face with the most votes, in a picture of any size, grey or RGB. Without one,
 * leaves the pose as it is. */
bool locator_find(const struct locator *locator, const struct image *picture, struct pose *pose);

/* The same, and `other` becomes the widest face that lies apart from that one; its axis is 0 if
 * there is none. With `small`, faces a quarter of the usual least size are looked for too. */
bool locator_find_two(const struct locator *locator, const struct image *picture, bool small,
                      struct pose *pose, struct pose *other);
