/* Who may ask for what. */
#pragma once

#include "enrolld/job.h"

/* Decides whether the peer may make its request, and finds the account that it names. Whoever is
 * refused learns nothing about that account, not even whether it exists. */
enum outcome access_grant(struct job *job, struct error *error);
