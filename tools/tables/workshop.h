/* What the steps of `make tables` share. main.c has the table of them. */
#pragma once

#include <stddef.h>

#include "eval/list.h"

/* Folders. */
struct workshop {
    const char *faces;    /* the face sets */
    const char *networks; /* the imported weights */
    const char *cache;    /* for whatever is slow to make; never committed */
    const char *tables;   /* where the results go */
};

/* This is a build tool, so these end the program with a message when they fail. */

/* A list of the face sets by its short name, such as "lfw/others". */
struct list workshop_list(const struct workshop *workshop, const char *name);

/* Writes the file `name` among the tables. */
void workshop_save(const struct workshop *workshop, const char *name, const void *bytes,
                   size_t size);

/* The steps. The tables compiled into this program are the old ones, so a step hands what it has
 * just learned to the library as an argument. */
void learn_network(const struct workshop *workshop);
void learn_pixels(const struct workshop *workshop);
