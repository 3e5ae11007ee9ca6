/* WebP, through libwebp. Of an animation, the first frame is read. */
#include <webp/demux.h>

#include "vision/image/formats/formats.h"

#define DAMAGED "cannot read this WebP: it is damaged"

static bool read_picture(WebPDemuxer *file, struct decoding *decoding, struct error *error)
{
    WebPIterator frame;
    if (!WebPDemuxGetFrame(file, 1, &frame))
        return FAIL(error, DAMAGED);
    WebPData data = frame.fragment;
    int width = frame.width, height = frame.height;
    WebPDemuxReleaseIterator(&frame);
    if (!plugin_accepts_size((uint32_t)width, (uint32_t)height, error))
        return false;
    uint8_t *rgba = WebPDecodeRGBA(data.bytes, data.size, &width, &height);
    if (!rgba)
        return FAIL(error, DAMAGED);
    decoding->image = flatten_rgba(rgba, width, height, 4 * (size_t)width, false);
    WebPFree(rgba);

    WebPChunkIterator exif;
    if (WebPDemuxGetChunk(file, "EXIF", 1, &exif))
        decoding->orientation = decoder_exif_orientation(exif.chunk.bytes, exif.chunk.size);
    WebPDemuxReleaseChunkIterator(&exif);
    return true;
}

bool decode_webp(struct decoding *decoding, struct error *error)
{
    WebPDemuxState state;
    WebPDemuxer *file = WebPDemuxPartial(&(WebPData){decoding->bytes, decoding->size}, &state);
    bool decoded = state == WEBP_DEMUX_DONE
                       ? read_picture(file, decoding, error)
                       : FAIL(error, "%s", state == WEBP_DEMUX_PARSE_ERROR ? DAMAGED : CUT_SHORT);
    WebPDemuxDelete(file);
    return decoded;
}
