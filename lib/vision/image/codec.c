#include "vision/image/codec.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/folder.h"
#include "common/base/memory.h"
#include "vision/image/decoders.h"

#define PLUGIN "wmlrc-formats.so"
#define JPEG_MAGIC "\xff\xd8"

enum { UNSUPPORTED = FORMAT_COUNT, MODEST_BYTES_MAX = 32000000 };

/* The first that fits counts. Unsupported formats are known only to be named in the refusal. */
static const struct signature {
    size_t offset;
    const char *magic, *name;
    int format;
} signatures[] = {
    {0, JPEG_MAGIC, "JPEG", FORMAT_JPEG},  {0, "\x89PNG", "PNG", FORMAT_PNG},
    {0, "P2", "PGM", FORMAT_PNM},          {0, "P5", "PGM", FORMAT_PNM},
    {0, "P3", "PPM", FORMAT_PNM},          {0, "P6", "PPM", FORMAT_PNM},
    {8, "WEBP", "WebP", FORMAT_WEBP},      {4, "ftyphe", "HEIC", FORMAT_HEIF},
    {4, "ftypmif", "HEIC", FORMAT_HEIF},   {4, "ftypmsf", "HEIC", FORMAT_HEIF},
    {4, "ftypavi", "AVIF", FORMAT_HEIF},   {0, "II*", "TIFF", FORMAT_TIFF},
    {0, "II+", "TIFF", FORMAT_TIFF},       {0, "MM", "TIFF", FORMAT_TIFF},
    {0, "BM", "BMP", FORMAT_BMP},          {4, "ftyp", "MP4 video", UNSUPPORTED},
    {4, "JXL ", "JPEG XL", UNSUPPORTED},   {0, "\xff\x0a", "JPEG XL", UNSUPPORTED},
    {4, "jP  ", "JPEG 2000", UNSUPPORTED}, {0, "GIF8", "GIF", UNSUPPORTED},
    {0, "%PDF", "PDF", UNSUPPORTED},       {0, "P1", "PBM", UNSUPPORTED},
    {0, "P4", "PBM", UNSUPPORTED},
};

static decoder *decoders[FORMAT_COUNT] = {
    [FORMAT_JPEG] = decode_jpeg, [FORMAT_PNG] = decode_png, [FORMAT_PNM] = decode_pnm};

static struct {
    pthread_once_t once;
    const char *folder;
    struct error error;
} plugin = {.once = PTHREAD_ONCE_INIT, .folder = WMLRC_PKGLIBDIR};

static void load_plugin(void)
{
    char *path = formatted("%s/" PLUGIN, plugin.folder);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    __typeof__(wmlrc_formats) *start = library ? dlsym(library, "wmlrc_formats") : NULL;
    if (start)
        start(decoders);
    else
        error_set(&plugin.error, "%s", dlerror());
    free(path);
}

void image_formats_load(const char *folder)
{
    plugin.folder = folder;
    pthread_once(&plugin.once, load_plugin);
}

static bool fits(const struct signature *signature, const struct decoding *decoding)
{
    size_t length = strlen(signature->magic);
    return decoding->size >= signature->offset + length &&
           memcmp(decoding->bytes + signature->offset, signature->magic, length) == 0;
}

static bool decode_as(const struct signature *signature, struct decoding *decoding,
                      struct error *error)
{
    if (signature->format == UNSUPPORTED)
        return FAIL(error, "%s is not supported; save the picture as JPEG or PNG", signature->name);
    if (signature->format >= FORMAT_WEBP)
        pthread_once(&plugin.once, load_plugin);
    if (!decoders[signature->format])
        return FAIL(error, "%s cannot be read without the plugin: %s", signature->name,
                    plugin.error.text);
    return decoders[signature->format](decoding, error);
}

static bool decode_by_content(struct decoding *decoding, struct error *error)
{
    if (decoding->size == 0)
        return FAIL(error, "the file is empty");
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (fits(&signatures[i], decoding))
            return decode_as(&signatures[i], decoding, error);
    return FAIL(error, "not a " PHOTO_FORMATS " picture");
}

static void stand_upright(struct image *image, int orientation)
{
    static const struct {
        int turns;
        bool then_mirror;
    } remedies[] = {[2] = {0, true},  [3] = {2, false}, [4] = {2, true}, [5] = {1, true},
                    [6] = {1, false}, [7] = {3, true},  [8] = {3, false}};
    if ((size_t)orientation >= COUNT_OF(remedies))
        return;
    if (remedies[orientation].turns)
        image_replace(image, image_turn(image, remedies[orientation].turns));
    if (remedies[orientation].then_mirror)
        image_replace(image, image_mirror(image));
}

static void shrink(struct image *image, int enough_side)
{
    int longer = image->width > image->height ? image->width : image->height;
    int factor = enough_side > 0 ? longer / enough_side : 1;
    if (factor > 1)
        image_replace(image, image_resize(image, (image->width + factor - 1) / factor,
                                          (image->height + factor - 1) / factor));
}

bool image_decode(const uint8_t *bytes, size_t size, int enough_side, struct image *image,
                  struct error *error)
{
    struct decoding decoding = {.bytes = bytes, .size = size, .enough_side = enough_side};
    bool decoded = decode_by_content(&decoding, error);
    *image = decoding.image;
    if (decoded) {
        shrink(image, enough_side);
        stand_upright(image, decoding.orientation);
    } else {
        image_free(image);
    }
    return decoded;
}

bool image_read(int fd, int enough_side, struct image *image, struct error *error)
{
    *image = (struct image){0};
    size_t size = 0;
    uint8_t *bytes = file_read(fd, IMAGE_FILE_BYTES_MAX, &size, error);
    bool decoded = bytes && image_decode(bytes, size, enough_side, image, error);
    free(bytes);
    return decoded;
}

bool image_is_modest(int fd)
{
    uint8_t start[2];
    return pread(fd, start, sizeof start, 0) == sizeof start &&
           memcmp(start, JPEG_MAGIC, sizeof start) == 0 &&
           lseek(fd, 0, SEEK_END) <= MODEST_BYTES_MAX;
}

bool image_load(const char *path, int enough_side, struct image *image, struct error *error)
{
    *image = (struct image){0};
    int fd = file_open(path);
    if (fd < 0)
        return FAIL(error, "%s: %m", path);
    bool decoded = image_read(fd, enough_side, image, error);
    close(fd);
    return decoded || FAIL(error, "%s: %s", path, error->text);
}
