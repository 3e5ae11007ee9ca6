#include "tools/render/montage.h"

#include <math.h>

void render_slides(const struct still *stills, size_t count, bool fade, int rate,
                   struct recorder *recorder)
{
    struct random *random = &recorder->random;
    float reach = random_below(random, 2) ? 25 : 0, way = random_uniform(random, 0, (float)M_PI);
    float period = random_uniform(random, 1, 3) * (float)rate;
    recorder->noise = 3;
    for (int n = 0; n < SCENE_SECONDS * rate; n++) {
        float place = (float)n * (float)(count - 1) / (float)(SCENE_SECONDS * rate);
        float next_share = fade ? place - floorf(place) : roundf(place - floorf(place));
        float shift = reach * sinf(2 * (float)M_PI * (float)n / period);
        struct affine pose = {66, 0, 160 + shift * cosf(way), 0, 66, 140 + shift * sinf(way)};
        size_t index = (size_t)place;
        struct image frame = still_place(&stills[index], SCENE_SIDE, SCENE_SIDE, pose);
        struct image next = still_place(&stills[(index + 1) % count], SCENE_SIDE, SCENE_SIDE, pose);
        for (size_t i = 0; i < image_size(&frame); i++)
            frame.pixels[i] = image_level((1 - next_share) * (float)frame.pixels[i] +
                                          next_share * (float)next.pixels[i]);
        image_free(&next);
        recorder_add(recorder, frame);
    }
}

/* Pastes the photo's face at `pose`, with `margin` eye distances to each side of the nose. */
static void paste(struct image *frame, const struct still *photo, struct affine pose, float margin)
{
    struct image placed = still_place(photo, frame->width, frame->height, pose);
    struct affine back = pose_invert(pose);
    for (int y = 0, i = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++) {
            struct point at = pose_apply(back, (struct point){(float)x, (float)y});
            bool on_photo = fabsf(at.x) < margin && fabsf(at.y - 0.4F) < 1.3F * margin;
            for (int c = 0; c < 3; c++, i++)
                frame->pixels[i] = on_photo ? placed.pixels[i] : frame->pixels[i];
        }
    image_free(&placed);
}

void render_decoy(const struct still *photo, const struct still *frames, size_t count,
                  enum decoy decoy, struct recorder *recorder)
{
    struct random *random = &recorder->random;
    bool photo_first = random_below(random, 2);
    float size = random_uniform(random, 0.8F, 1.25F), speed = random_uniform(random, 0.05F, 0.3F);
    size_t moment = count / 4 + (size_t)random_below(random, (int)count / 2 + 1);
    struct affine head = photo->pose, at_moment = head;
    for (size_t n = 0; n <= moment && n < count; n++)
        at_moment = still_has_face(&frames[n]) ? frames[n].pose : at_moment;
    float eyes = pose_scale(at_moment), room = decoy == DECOY_BESIDE ? 3.6F * eyes : 0;
    for (size_t n = 0; n < count; n++) {
        const struct image *own = &frames[n].image;
        struct image frame = image_warp(own, own->width + (int)room, own->height,
                                        (struct affine){.xx = 1, .yy = 1}, IMAGE_REPEAT_EDGE);
        head = still_has_face(&frames[n]) ? frames[n].pose : head;
        float since = fmaxf(0, ((float)n - (float)moment) * (photo_first ? 1.0F : -1.0F));
        struct affine pose = decoy == DECOY_WORN ? head : at_moment;
        if (decoy == DECOY_BESIDE)
            pose = (struct affine){size * eyes, 0, (float)own->width, 0, size * eyes, pose.y0};
        if (decoy == DECOY_SLID)
            pose.y0 += since * speed * eyes;
        if (decoy != DECOY_CUT || since == 0)
            paste(&frame, photo, pose, decoy == DECOY_WORN ? 1 : 1.5F);
        recorder_add(recorder, frame);
    }
}
