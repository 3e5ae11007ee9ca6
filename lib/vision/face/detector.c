#include "vision/face/detector.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"

enum { MARGIN = 32, SIDE_STEP = 32, CANDIDATES_MAX = 1024 };

/* In pixels: the longer side of a frame as the detector sees it, and a face that it sees well. */
enum { FRAME_SIDE = 192, CLOSEST_SIDE = 6 * FRAME_SIDE, CLEAR_WIDTH = 20 };

enum { OUTPUT_CLASS, OUTPUT_OBJECT, OUTPUT_BOX, OUTPUT_POINTS, OUTPUTS_A_STRIDE };

static const float least_score = 0.4F, least_rival_score = 0.7F, same_face_overlap = 0.3F;
static const float strides[] = {8, 16, 32};

struct candidates {
    size_t count;
    struct detection all[CANDIDATES_MAX];
};

static struct detection decode_cell(const float *box, const float *points, struct point cell,
                                    float stride)
{
    float width = expf(box[2]) * stride, height = expf(box[3]) * stride;
    struct detection found = {.box = {(cell.x + box[0]) * stride - width / 2,
                                      (cell.y + box[1]) * stride - height / 2, width, height}};
    for (int i = 0; i < LANDMARK_COUNT; i++)
        found.landmarks[i] = (struct point){(cell.x + points[2 * i]) * stride,
                                            (cell.y + points[2 * i + 1]) * stride};
    return found;
}

static void decode_stride(const struct net *detector, size_t level, struct candidates *candidates)
{
    static const int channels[OUTPUTS_A_STRIDE] = {1, 1, 4, 2 * LANDMARK_COUNT};
    struct tensor outputs[OUTPUTS_A_STRIDE];
    for (size_t i = 0; i < OUTPUTS_A_STRIDE; i++) {
        outputs[i] = net_output(detector, level * OUTPUTS_A_STRIDE + i);
        if (outputs[i].channels != channels[i] || outputs[i].width != outputs[0].width ||
            outputs[i].height != outputs[0].height)
            return;
    }
    int width = outputs[0].width, cells = width * outputs[0].height;
    for (int i = 0; i < cells && candidates->count < CANDIDATES_MAX; i++) {
        float score = sqrtf(outputs[OUTPUT_CLASS].values[i] * outputs[OUTPUT_OBJECT].values[i]);
        if (!(score >= least_score))
            continue;
        div_t cell = div(i, width);
        struct detection *found = &candidates->all[candidates->count++];
        *found = decode_cell(outputs[OUTPUT_BOX].values + 4 * i,
                             outputs[OUTPUT_POINTS].values + 2 * LANDMARK_COUNT * i,
                             (struct point){(float)cell.rem, (float)cell.quot}, strides[level]);
        found->score = score;
    }
}

static float area(struct box box)
{
    return box.width * box.height;
}

static bool are_same_face(struct box a, struct box b)
{
    float shared = fmaxf(0, fminf(a.x + a.width, b.x + b.width) - fmaxf(a.x, b.x)) *
                   fmaxf(0, fminf(a.y + a.height, b.y + b.height) - fmaxf(a.y, b.y));
    return shared > same_face_overlap * (area(a) + area(b) - shared);
}

/* Many cells report each face, and the most confident speaks for them. */
static bool is_outscored(const struct candidates *candidates, const struct detection *one)
{
    for (size_t i = 0; i < candidates->count; i++)
        if (candidates->all[i].score > one->score &&
            are_same_face(candidates->all[i].box, one->box))
            return true;
    return false;
}

/* Whoever is logging in sits near the middle; a head that leans in at the side may be larger. */
static float prominence(struct box box, const struct image *crop)
{
    float aside = fabsf((box.x + box.width / 2) / (float)crop->width - 0.5F);
    return area(box) * (1 - aside) * (1 - aside);
}

static float rival_of(const struct candidates *candidates, struct box face)
{
    float widest = 0;
    for (const struct detection *one = candidates->all; one < candidates->all + candidates->count;
         one++)
        if (one->score >= least_rival_score && one->box.width > widest &&
            !are_same_face(one->box, face) && !is_outscored(candidates, one))
            widest = one->box.width;
    return widest / face.width;
}

bool detect_in_crop(struct net *detector, const struct image *crop, struct detection *found)
{
    struct candidates candidates;
    candidates.count = 0;
    if (net_run(detector, crop->pixels, crop->width, crop->height))
        for (size_t level = 0; level < COUNT_OF(strides); level++)
            decode_stride(detector, level, &candidates);
    *found = (struct detection){0};
    for (const struct detection *one = candidates.all; one < candidates.all + candidates.count;
         one++)
        if (prominence(one->box, crop) > prominence(found->box, crop) &&
            !is_outscored(&candidates, one))
            *found = *one;
    if (found->score > 0)
        found->rival = rival_of(&candidates, found->box);
    return found->score > 0;
}

static int with_margins(int side)
{
    return (side + 2 * MARGIN + SIDE_STEP - 1) / SIDE_STEP * SIDE_STEP;
}

/* `scale` is the frame's pixels to one of the detector's. */
static bool detect_at_scale(struct net *detector, const struct image *frame, float scale,
                            struct detection *found)
{
    struct image small =
        crop_as_rgb(image_resize(frame, (int)fmaxf(1, roundf((float)frame->width / scale)),
                                 (int)fmaxf(1, roundf((float)frame->height / scale))));
    struct image shown = image_new(with_margins(small.width), with_margins(small.height), 3);
    memset(shown.pixels, DETECTOR_GREY, (size_t)shown.width * (size_t)shown.height * 3);
    for (int y = 0; y < small.height; y++)
        memcpy(shown.pixels + 3 * ((y + MARGIN) * shown.width + MARGIN),
               small.pixels + 3 * y * small.width, 3 * (size_t)small.width);
    bool present = detect_in_crop(detector, &shown, found);
    image_free(&shown);
    image_free(&small);

    struct affine back = pose_widen((struct affine){.xx = scale, .yy = scale}, MARGIN);
    struct point corner = pose_apply(back, (struct point){found->box.x, found->box.y});
    found->box =
        (struct box){corner.x, corner.y, found->box.width * scale, found->box.height * scale};
    for (int i = 0; i < LANDMARK_COUNT; i++)
        found->landmarks[i] = pose_apply(back, found->landmarks[i]);
    return present;
}

bool detect_in_frame(struct net *detector, const struct image *frame, bool still,
                     struct detection *found)
{
    /* At a finer scale it would find only faces that are too small to recognise. */
    const float finest_scale = 2.5F, closer_by = 2.5F;
    float longer = fmaxf((float)frame->width, (float)frame->height), scale = longer / FRAME_SIDE;
    float finest = fmaxf(finest_scale, longer / CLOSEST_SIDE);
    bool present = detect_at_scale(detector, frame, scale, found);
    while (still && scale > 1.5F * finest && found->box.width < CLEAR_WIDTH * scale) {
        scale = fmaxf(finest, scale / closer_by);
        struct detection closer;
        if (detect_at_scale(detector, frame, scale, &closer)) {
            *found = closer;
            present = true;
        }
    }
    return present;
}
