/* One of the papers' methods, or the network matcher beside them, with a set of people enrolled. */
#pragma once

#include "eval/identify/face_set.h"

/* The papers' methods keep their numbers. */
enum { IDENTIFIER_NETWORK = METHOD_COUNT, IDENTIFIER_COUNT };

/* In place of a person, for a probe without a usable face. */
enum { NOBODY = -1 };

struct identifier;

const char *identifier_name(int kind);

/* Photos without a face are left out. `networks` is a folder, needed for the network only. */
struct identifier *identifier_new(int kind, const struct face_set *enrolled,
                                  const struct classic_options *options, const char *networks,
                                  struct error *error);
void identifier_free(struct identifier *identifier);

/* Gives each probe an index into the enrolled list's people, or NOBODY. */
bool identifier_run(struct identifier *identifier, const struct occluded_set *probes, int *named,
                    struct error *error);

/* As in classic.h. The network cannot. */
bool identifier_can_explain(int kind);
struct explanation identifier_explain(struct identifier *identifier, const struct image *face);
