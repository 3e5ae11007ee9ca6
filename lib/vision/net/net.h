/* Runs a convolutional network from a weights file. A net belongs to one thread at a time, and
 * threads with nets of their own may run them at once. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/weights/files.h"

/* The networks that `make` imports, and their outputs in order.
 * Detector: BGR, sides a multiple of 32 up to 2048. For strides 8, 16 and 32 in turn: cls, obj,
 * bbox, kps.
 * Recogniser: RGB, 112x112. The 7x7x64 map; then 7x1x512, the last layer applied to each row of the
 * map apart, without its bias; then that bias, 1x1x512.
 * Photo checks: BGR, 80x80. Three logits. */

enum { NET_HASH_SIZE = 32 };

/* Values lie row by row, with the channels of a cell together. */
struct tensor {
    int height, width, channels;
    const float *values;
};

struct net;

/* Reads, checks and parses the file `name`. The net outlives `files`. */
struct net *net_load(const struct network_files *files, const char *name, struct error *error);

/* The same, from the files in a folder. */
struct net *net_open(const char *folder, const char *name, struct error *error);

/* Only parses. The bytes must be aligned as by malloc, and outlive the net. */
struct net *net_open_memory(const void *bytes, size_t size, struct error *error);

void net_close(struct net *net);

/* The SHA-256 of the makers' file that the weights came from. */
const uint8_t *net_hash(const struct net *net);

/* Does the first run's page faults now. */
void net_warm(struct net *net);

/* Runs on packed RGB bytes; the file knows the network's own channel order and scaling. False if
 * the network cannot take this size. With too little memory the process ends, and says so. */
bool net_run(struct net *net, const uint8_t *rgb, int width, int height);

/* An output of the last run, valid until this thread runs any network again. Empty if there is no
 * such. */
struct tensor net_output(const struct net *net, size_t index);
