/* TIFF, through libtiff. Of several pages, the first is read. */
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <tiffio.h>

#include "common/base/memory.h"
#include "vision/image/formats/formats.h"

/* libtiff reads through these. */
static tmsize_t stream_read(thandle_t stream, void *to, tmsize_t size)
{
    return (tmsize_t)fread(to, 1, (size_t)size, stream);
}

static toff_t stream_seek(thandle_t stream, toff_t offset, int whence)
{
    return (toff_t)(fseeko(stream, (off_t)offset, whence) == 0 ? ftello(stream) : -1);
}

static toff_t stream_size(thandle_t stream)
{
    off_t place = ftello(stream);
    toff_t size = stream_seek(stream, 0, SEEK_END);
    fseeko(stream, place, SEEK_SET);
    return size;
}

static int stream_keep_open(thandle_t stream)
{
    (void)stream;
    return 0;
}

#define DAMAGED "cannot read this TIFF: it is damaged or cut short"

static bool read_picture(TIFF *file, struct decoding *decoding, struct error *error)
{
    uint32_t width = 0, height = 0;
    uint16_t orientation = ORIENTATION_TOPLEFT;
    TIFFGetField(file, TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(file, TIFFTAG_IMAGELENGTH, &height);
    TIFFGetField(file, TIFFTAG_ORIENTATION, &orientation);
    char cause[1024]; /* the size that libtiff asks for */
    if (!plugin_accepts_size(width, height, error))
        return false;
    if (!TIFFRGBAImageOK(file, cause))
        return FAIL(error, "cannot read this TIFF: %s", cause);

    /* libtiff can flip but not turn, so it is asked for the rows as they are stored. */
    size_t count = (size_t)width * height;
    uint32_t *rgba = allocate(count, sizeof *rgba);
    bool whole = TIFFReadRGBAImageOriented(file, width, height, rgba, orientation, true);
    if (whole) {
        for (size_t i = 0; i < count; i++)
            rgba[i] = htole32(rgba[i]);
        decoding->image =
            flatten_rgba((uint8_t *)rgba, (int)width, (int)height, width * sizeof *rgba, true);
        decoding->orientation = orientation;
    }
    free(rgba);
    return whole || FAIL(error, DAMAGED);
}

bool decode_tiff(struct decoding *decoding, struct error *error)
{
    FILE *stream = fmemopen((void *)decoding->bytes, decoding->size, "r");
    if (!stream)
        return FAIL(error, "cannot read this TIFF: %m");
    /* By default libtiff prints. */
    TIFFErrorHandler on_error = TIFFSetErrorHandler(NULL), on_warning = TIFFSetWarningHandler(NULL);
    TIFF *file = TIFFClientOpen("", "r", stream, stream_read, stream_read, stream_seek,
                                stream_keep_open, stream_size, NULL, NULL);
    bool decoded = file ? read_picture(file, decoding, error) : FAIL(error, DAMAGED);
    if (file)
        TIFFClose(file);
    TIFFSetErrorHandler(on_error);
    TIFFSetWarningHandler(on_warning);
    fclose(stream);
    return decoded;
}
