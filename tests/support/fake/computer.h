/* Fake cameras as the nodes of a computer. The test gets a /dev and a /sys/dev/char of its own, in
 * a mount namespace that the programs it starts share. This needs root. */
#pragma once

#include "tests/support/fake/webcam.h"

/* cmocka fixtures: a computer without cameras, and on it the rig with `auto` as its camera. */
int computer_up(void **state);
#define computer_test(name) cmocka_unit_test_setup_teardown(name, computer_up, rig_down)

/* A USB camera at /dev/video`number`, on a port of its own. */
struct webcam *computer_add(int number, struct webcam model);

/* Intel's IPU7 at /dev/video`first` and the 31 nodes after it. */
void computer_add_image_processor(int first);

/* Makes the libcamera helper, if it was built, look absent from now on. */
void computer_hide_helper(void);
