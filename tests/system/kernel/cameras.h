/* The guest's cameras: vivid's and v4l2loopback's nodes, their controls, and what they show. */
#pragma once

#include <linux/videodev2.h>
#include <stddef.h>

#include "vision/image/image.h"

enum { SCENE_WIDTH = 640, SCENE_HEIGHT = 480 };

/* Node numbers. Vivid camera `i` is at VIVID + i, and shows what is fed to VIVID_OUTPUT + i. */
enum { LOOPBACK = 0, VIVID = 10, VIVID_OUTPUT = 20, VIVID_METADATA = 30 };

/* Loads both drivers afresh, with two vivid cameras that show colour bars from `first_node` on. */
void drivers_load(int first_node);

/* Ends the feeds and unloads the drivers, which fails if a node is still open. */
void drivers_unload(void);

const char *node_path(int node);
int node_open(int node);

/* Sets a control by its name, or presses it if it is a button. */
void node_set(int node, const char *control, int value);

/* See narrow.h. */
void node_narrow(int node, uint32_t format, bool padded);

/* Plays the scenes round and round into the loopback device or a vivid output. */
void node_feed(int node, uint32_t format, const struct image *scenes, size_t count);

/* Whether some program holds the vivid camera's stream. */
bool node_is_in_use(int node);

/* From now on, presses a button of a vivid camera whenever it has been in use for a moment. */
void node_inject_fault(int node, const char *button);

/* Ends all feeding and injecting of faults. */
void feeds_stop(void);
