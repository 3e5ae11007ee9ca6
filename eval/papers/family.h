/* What classic.c asks of a family of methods, and what it gives them. */
#pragma once

#include "eval/papers/classic.h"
#include "eval/papers/matrix.h"

struct classic {
    enum classic_method method;
    struct classic_options options;
    int length; /* the values in a face */
    int people;
    int *first;          /* person p has the faces from first[p] up to first[p + 1] */
    struct image *faces; /* first[people] of them */
    void *learned;       /* the family's own: zeroed, and of its `size` */
};

struct family {
    size_t size;
    bool (*learn)(struct classic *classic); /* false when a factorisation fails */
    void (*forget)(struct classic *classic);
    void (*identify)(struct classic *classic, const struct image *faces, int count, int *people);
    /* Draws into black images. May be NULL. */
    void (*explain)(struct classic *classic, const struct image *face,
                    struct explanation *explanation);
};

extern const struct family subspace_family, modular_family, sparse_family, fisher_family;

/* Whose an enrolled face is. */
int classic_owner(const struct classic *classic, int face);

/* The index of the first of the least values. */
int index_of_least(const double *values, int count);

/* Rounded, and held between 0 and 255. */
uint8_t level_of(float value);
