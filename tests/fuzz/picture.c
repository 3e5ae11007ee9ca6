/* The picture readers. */
#include "tests/fuzz/fuzz.h"
#include "vision/image/codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct image image;
    if (image_decode(data, size, 64, &image, &(struct error){0})) {
        REQUIRE(image.width > 0 && image.height > 0 &&
                (image.channels == 1 || image.channels == 3));
        struct image small = image_resize(&image, 7, 5);
        image_free(&small);
        image_free(&image);
    }
    return 0;
}
