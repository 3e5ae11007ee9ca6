/* The shape of a photo of a face, bent as paper bends, or pressed into the shape of a head. */
#pragma once

#include "common/base/random.h"
#include "vision/face/crop.h"

enum shape {
    SHAPE_FLAT,
    SHAPE_ROLLED,
    SHAPE_FOLDED,  /* down the nose */
    SHAPE_CONE,    /* rolled about lines that fan out from above the brow */
    SHAPE_PLEATED, /* with a paper nose */
    SHAPE_WAVY,
    SHAPE_HEAD, /* which paper cannot be */
};

enum { MESH_SIDE = 101, MESH_POINTS = MESH_SIDE * MESH_SIDE };

/* In eye distances, from between the eyes: x to the right, y down and z away from the camera. */
struct vector {
    float x, y, z;
};

/* Row by row. */
struct sheet {
    struct vector points[MESH_POINTS];
};

/* Where on the flat photo a point of the mesh is. Its column and row need not be whole. */
struct point sheet_place(float column, float row);

/* The face itself stays square to the camera, at a z of 0. */
void sheet_bend(struct sheet *sheet, enum shape shape, struct random *random);

/* About the line through `pivot` along the unit vector `axis`, by `angle` radians. */
struct vector vector_turn(struct vector point, struct vector pivot, struct vector axis,
                          float angle);
