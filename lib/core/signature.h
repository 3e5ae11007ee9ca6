/* A look's signature: a small likeness of its face, by which the few looks that could resemble it
 * are picked from thousands. It decides nothing; gallery_resembles() does. */
#pragma once

#include "core/look.h"

struct signature {
    int8_t values[NETWORK_MODULE_SIZE]; /* all zeros for the pixel matcher */
};

struct signature signature_of(const struct look *look);

/* Whether two network looks are near enough to be worth comparing. */
bool signatures_are_near(const struct signature *left, const struct signature *right);
