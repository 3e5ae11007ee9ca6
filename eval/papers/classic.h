/* The papers' identifiers: each says which of the enrolled people a face is. docs/papers.md
 * describes them. A face is an image of the options' side and channels; front.h makes one. */
#pragma once

#include <stddef.h>

#include "common/base/error.h"
#include "vision/image/image.h"

enum classic_method {
    METHOD_PCA,
    METHOD_LDA,
    METHOD_LPP,
    METHOD_NPE,
    METHOD_LRC,
    METHOD_MLRC,
    METHOD_MLRC_4,
    METHOD_SRC,
    METHOD_WMLRC_RP,
    METHOD_WMLRC_TH,
    METHOD_IKFDA,
    METHOD_COUNT
};

/* How ikfda measures from a strip to a person, and how the three strips decide. */
enum distance { DISTANCE_COSINE, DISTANCE_PLAIN, DISTANCE_GRADIENT, DISTANCE_COUNT };
enum strips { STRIPS_SUMMED, STRIPS_LEAST, STRIPS_COUNT };

extern const char *const method_names[METHOD_COUNT];
extern const char *const distance_names[DISTANCE_COUNT];
extern const char *const strips_names[STRIPS_COUNT];

enum {
    CLASSIC_SIDE_MIN = 8,
    CLASSIC_SIDE_MAX = 128,
    CLASSIC_MODULES_MAX = 256,
    CLASSIC_BINS_MAX = 256,
    CLASSIC_FACES_MAX = 5000, /* enrolled; several methods keep a matrix of all pairs */
};

struct classic_options {
    int side;     /* pixels */
    int channels; /* 1 or 3 */
    int modules;  /* a square number */
    int bins;
    enum distance distance;
    enum strips strips;
};

/* The paper's: 40x40, grey, 16 modules, 64 bins. */
extern const struct classic_options classic_defaults;

/* Whether the options may be used with the functions below. */
bool classic_options_check(const struct classic_options *options, struct error *error);

struct classic;

struct classic *classic_new(enum classic_method method, const struct classic_options *options);
void classic_free(struct classic *classic);

/* Copies one or more faces of a new person. People are numbered from 0 as they are added. */
void classic_add_person(struct classic *classic, const struct image *faces, size_t count);

/* Must follow any additions, and needs two people. The regressions and ikfda learn only what has
 * been added; the others start again. After a failure, nothing may be identified. */
bool classic_learn(struct classic *classic, struct error *error);

/* Names the person in each of one or more faces. Dozens at once are quicker, and take more room. */
void classic_identify(struct classic *classic, const struct image *faces, size_t count,
                      int *people);

/* How a method came to its answer, as two images of the face's size that the caller frees. */
struct explanation {
    struct image evidence;       /* the module weights, greatest in white; for src, the error */
    struct image reconstruction; /* from the faces of the person named; for src, of everyone */
};

/* Only the regressions and src can explain themselves. */
bool classic_can_explain(enum classic_method method);
struct explanation classic_explain(struct classic *classic, const struct image *face);
