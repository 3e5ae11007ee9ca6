#include "eval/identify/occlusion.h"

#include <math.h>
#include <string.h>

enum { LEVELS = 256, BRICK_ROWS = 6, BRICK_COLUMNS = 3 };

const char *const occlusion_names[OCCLUSION_COUNT] = {"black",   "white",  "colour",
                                                      "texture", "pixels", "salt-pepper"};

static const float mortar_share = 0.2F; /* of a brick's height */

static struct region in_whole_pixels(struct box box)
{
    return (struct region){(int)lrintf(box.x), (int)lrintf(box.y), (int)lrintf(box.width),
                           (int)lrintf(box.height)};
}

static void put(struct image *image, int x, int y, const uint8_t *colour)
{
    if (x >= 0 && x < image->width && y >= 0 && y < image->height)
        memcpy(image->pixels + (y * image->width + x) * image->channels, colour,
               (size_t)image->channels);
}

/* How bright a brick wall is, from 0 to 1, at a place measured in bricks. */
static float wall_shade(float across, float down, uint64_t seed)
{
    float row = floorf(down), shifted = across + row / 2, column = floorf(shifted);
    if (down - row < mortar_share || shifted - column < mortar_share / 2)
        return 1;
    struct random brick = {seed + (uint64_t)(row * LEVELS + column)};
    return random_uniform(&brick, 0.3F, 0.8F);
}

static void cover_block(struct image *image, struct box area, enum occlusion occlusion, int percent,
                        struct random random)
{
    float share = sqrtf((float)percent / 100);
    area.x += area.width * random_uniform(&random, 0, 1 - share);
    area.y += area.height * random_uniform(&random, 0, 1 - share);
    struct region block =
        in_whole_pixels((struct box){area.x, area.y, area.width * share, area.height * share});

    uint8_t rgb[3];
    for (int i = 0; i < 3; i++)
        rgb[i] = occlusion == OCCLUSION_BLACK    ? 0
                 : occlusion == OCCLUSION_WHITE  ? UINT8_MAX
                 : occlusion == OCCLUSION_COLOUR ? (uint8_t)random_below(&random, LEVELS)
                                                 : (uint8_t)~random_below(&random, LEVELS / 2);
    struct image paint = image_convert(&(struct image){1, 1, 3, rgb}, image->channels);
    for (int y = 0; y < block.height; y++) {
        for (int x = 0; x < block.width; x++) {
            float shade = occlusion != OCCLUSION_TEXTURE
                              ? 1
                              : wall_shade((float)x / area.width * BRICK_COLUMNS,
                                           (float)y / area.height * BRICK_ROWS, random.state);
            uint8_t colour[3];
            for (int i = 0; i < paint.channels; i++)
                colour[i] = (uint8_t)(shade * (float)paint.pixels[i]);
            put(image, block.left + x, block.top + y, colour);
        }
    }
    image_free(&paint);
}

/* Selection sampling, so that exactly the share is replaced. */
static void scatter(struct image *image, struct region area, enum occlusion occlusion, int percent,
                    struct random random)
{
    int count = area.width * area.height, wanted = (int)((long)count * percent / 100);
    for (int i = 0; i < count; i++) {
        if (random_below(&random, count - i) >= wanted)
            continue;
        wanted--;
        uint8_t colour[3];
        memset(colour, random_below(&random, 2) * UINT8_MAX, sizeof colour);
        for (int j = 0; occlusion == OCCLUSION_PIXELS && j < image->channels; j++)
            colour[j] = (uint8_t)random_below(&random, LEVELS);
        put(image, area.left + i % area.width, area.top + i / area.width, colour);
    }
}

void occlude(struct image *image, struct box area, enum occlusion occlusion, int percent,
             struct random random)
{
    if (occlusion == OCCLUSION_PIXELS || occlusion == OCCLUSION_SALT_PEPPER)
        scatter(image, in_whole_pixels(area), occlusion, percent, random);
    else
        cover_block(image, area, occlusion, percent, random);
}
