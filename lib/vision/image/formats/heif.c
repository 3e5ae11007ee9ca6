/* HEIC and AVIF, through libheif. It turns the picture by the file's own transformations, which in
 * these formats take the place of the EXIF orientation. */
#include <libheif/heif.h>

#include "vision/image/formats/formats.h"

void prepare_heif(void)
{
#if LIBHEIF_HAVE_VERSION(1, 13, 0)
    heif_init(NULL);
#endif
}

static bool succeeded(struct heif_error result, struct error *error)
{
    if (result.code == heif_error_Ok)
        return true;
    if (result.subcode == heif_suberror_End_of_data)
        return FAIL(error, CUT_SHORT);
    if (result.subcode == heif_suberror_Unsupported_codec ||
        !heif_have_decoder_for_format(heif_compression_HEVC) ||
        !heif_have_decoder_for_format(heif_compression_AV1))
        return FAIL(error,
                    "cannot read this HEIC or AVIF (%s); install libheif's HEVC and AV1 decoders, "
                    "or save the picture as JPEG",
                    result.message);
    return FAIL(error, "cannot read this HEIC or AVIF: %s", result.message);
}

static bool read_picture(const struct heif_image_handle *handle, struct image *image,
                         struct error *error)
{
    struct heif_image *picture = NULL;
    if (!plugin_accepts_size((uint32_t)heif_image_handle_get_width(handle),
                             (uint32_t)heif_image_handle_get_height(handle), error) ||
        !succeeded(heif_decode_image(handle, &picture, heif_colorspace_RGB,
                                     heif_chroma_interleaved_RGBA, NULL),
                   error))
        return false;
    /* The coded picture need not have the size that the header gave. */
    int stride = 0, width = heif_image_get_width(picture, heif_channel_interleaved),
        height = heif_image_get_height(picture, heif_channel_interleaved);
    bool fits = plugin_accepts_size((uint32_t)width, (uint32_t)height, error);
    if (fits) {
        const uint8_t *rgba =
            heif_image_get_plane_readonly(picture, heif_channel_interleaved, &stride);
        *image = flatten_rgba(rgba, width, height, (size_t)stride,
                              heif_image_handle_is_premultiplied_alpha(handle));
    }
    heif_image_release(picture);
    return fits;
}

bool decode_heif(struct decoding *decoding, struct error *error)
{
    struct heif_context *file = heif_context_alloc();
    struct heif_image_handle *handle = NULL;
    bool decoded = succeeded(heif_context_read_from_memory_without_copy(file, decoding->bytes,
                                                                        decoding->size, NULL),
                             error) &&
                   succeeded(heif_context_get_primary_image_handle(file, &handle), error) &&
                   read_picture(handle, &decoding->image, error);
    if (handle)
        heif_image_handle_release(handle);
    heif_context_free(file);
    return decoded;
}
