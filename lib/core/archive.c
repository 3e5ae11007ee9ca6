#include "core/archive.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "common/base/memory.h"
#include "common/base/text.h"

static const char magic[8] = {'w', 'm', 'l', 'r', 'c', 'a', 'r', 'c'};
enum { FORMAT = 1 };

/* Before each model. One with size 0 ends the list, and the checksum follows it. */
struct heading {
    uint32_t size, paused;
};

static void put(struct archive *archive, const void *bytes, size_t size)
{
    archive->checksum = XXH3_64bits_withSeed(bytes, size, archive->checksum);
    fwrite(bytes, 1, size, archive->file);
}

static bool take(struct archive *archive, void *bytes, size_t size, struct error *error)
{
    if (fread(bytes, 1, size, archive->file) != size)
        return ferror(archive->file) ? FAIL(error, "cannot be read: %m")
                                     : FAIL(error, "damaged: it is cut short; copy it again");
    archive->checksum = XXH3_64bits_withSeed(bytes, size, archive->checksum);
    return true;
}

void archive_start(struct archive *archive)
{
    put(archive, magic, sizeof magic);
    put(archive, &(uint32_t){FORMAT}, sizeof(uint32_t));
}

void archive_add(struct archive *archive, const struct model *model, bool paused)
{
    size_t size;
    void *bytes = model_encode(model, &size);
    put(archive, &(struct heading){(uint32_t)size, paused}, sizeof(struct heading));
    put(archive, bytes, size);
    free(bytes);
    archive->count++;
}

bool archive_finish(struct archive *archive, struct error *error)
{
    put(archive, &(struct heading){0}, sizeof(struct heading));
    put(archive, &(uint64_t){archive->checksum}, sizeof archive->checksum);
    return (fflush(archive->file) == 0 && !ferror(archive->file)) ||
           FAIL(error, "cannot be written: %m");
}

bool archive_open(struct archive *archive, struct error *error)
{
    char found[sizeof magic];
    uint32_t format;
    if (!take(archive, found, sizeof found, error) || memcmp(found, magic, sizeof magic) != 0)
        return FAIL(error, "not a file of `wmlrc export`");
    return take(archive, &format, sizeof format, error) &&
           (format == FORMAT || FAIL(error, "in format %u, which needs a later wmlrc", format));
}

static bool take_end(struct archive *archive, struct error *error)
{
    uint64_t expected = archive->checksum, found;
    if (!take(archive, &found, sizeof found, error))
        return false;
    return (found == expected && getc(archive->file) == EOF) ||
           FAIL(error, "damaged: its checksum is wrong; copy it again");
}

/* What the service never writes, and relies on. */
static bool is_well_formed(struct model *model)
{
    for (struct look *look = model->looks; look < model->looks + model->look_count; look++)
        if (!*look->label || !text_is_plain(look->label) || model_find(model, look->label) != look)
            return false;
    return model->look_count > 0 && *model->user;
}

bool archive_next(struct archive *archive, struct model *model, bool *paused, struct error *error)
{
    struct heading heading;
    model->look_count = 0;
    if (!take(archive, &heading, sizeof heading, error))
        return false;
    if (heading.size == 0)
        return take_end(archive, error);
    if (++archive->count > ARCHIVE_MODELS_MAX)
        return FAIL(error, "past the limit of %d users", ARCHIVE_MODELS_MAX);
    if (heading.size > MODEL_BYTES_MAX || heading.paused > 1)
        return FAIL(error, "damaged: entry %u makes no sense", archive->count);
    *paused = heading.paused;
    void *bytes = allocate(heading.size, 1);
    bool valid =
        take(archive, bytes, heading.size, error) &&
        model_decode(bytes, heading.size, model, error) &&
        (is_well_formed(model) || FAIL(error, "damaged: entry %u makes no sense", archive->count));
    free(bytes);
    return valid;
}
