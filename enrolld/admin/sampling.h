/* Taking the samples of a look, from a camera or from the request's photos. */
#pragma once

#include "enrolld/source.h"

/* Fills the look's matcher, extractor, samples and photo baseline, and sets its photo check if the
 * networks for it are there. For a request with `masked`, it gives the look masked samples instead.
 * Fails unless there are good samples, all of one person. */
enum outcome sampling_run(struct job *job, const struct source *source, struct look *look,
                          struct error *error);
