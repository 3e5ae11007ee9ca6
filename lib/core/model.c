#include "core/model.h"

#include <string.h>
#include <xxhash.h>

#include "common/base/cursor.h"
#include "common/base/memory.h"
#include "common/base/numbers.h"
#include "common/base/text.h"

static const char magic[8] = {'w', 'm', 'l', 'r', 'c', 'm', 'd', 'l'};
enum { FORMAT_FIRST = 1, FORMAT_NEWEST = 2 };

static uint8_t *put_u32(uint8_t *at, uint32_t value)
{
    return mempcpy(at, &value, sizeof value);
}

/* The bare samples, then the masked ones. */
static const float *sample_at(const struct look *look, uint32_t index)
{
    return index < look->sample_count ? look->samples[index]
                                      : look->masked[index - look->sample_count];
}

/* How many values a sample has before the zeros that pad it. */
static uint32_t sample_length(const struct look *look)
{
    for (uint32_t length = SIGHTING_VALUES; length > 0; length--)
        for (uint32_t i = 0; i < look->sample_count + look->masked_count; i++)
            if (sample_at(look, i)[length - 1] != 0)
                return length;
    return 0;
}

static uint8_t *put_look(uint8_t *at, const struct look *look)
{
    uint32_t length = sample_length(look);
    at = mempcpy(at, look->label, sizeof look->label);
    at = mempcpy(at, look->camera, sizeof look->camera);
    at = mempcpy(at, look->extractor, sizeof look->extractor);
    at = put_u32(at, look->matcher);
    at = mempcpy(at, &look->enrolled_at, sizeof look->enrolled_at);
    at = put_u32(at, look->photo_check);
    at = mempcpy(at, &look->photo_baseline, sizeof look->photo_baseline);
    at = put_u32(at, look->sample_count);
    at = put_u32(at, length);
    at = put_u32(at, look->masked_count);
    at = put_u32(at, look->spectrum);
    at = mempcpy(at, &look->mode, sizeof look->mode);
    for (uint32_t i = 0; i < look->sample_count + look->masked_count; i++)
        at = mempcpy(at, sample_at(look, i), length * sizeof(float));
    return at;
}

void *model_encode(const struct model *model, size_t *size)
{
    uint8_t *bytes = allocate(MODEL_BYTES_MAX, 1);
    uint8_t *at = mempcpy(bytes, magic, sizeof magic);
    at = put_u32(at, FORMAT_NEWEST);
    at = put_u32(at, model->uid);
    at = mempcpy(at, model->user, sizeof model->user);
    at = put_u32(at, model->look_count);
    for (uint32_t i = 0; i < model->look_count; i++)
        at = put_look(at, &model->looks[i]);
    uint64_t checksum = XXH3_64bits(bytes, (size_t)(at - bytes));
    at = mempcpy(at, &checksum, sizeof checksum);
    *size = (size_t)(at - bytes);
    return bytes;
}

static bool take_samples(struct cursor *cursor, float (*samples)[SIGHTING_VALUES], uint32_t count,
                         uint32_t length)
{
    for (uint32_t i = 0; i < count; i++) {
        memset(samples[i] + length, 0, (SIGHTING_VALUES - length) * sizeof(float));
        cursor_copy(cursor, samples[i], length * sizeof(float));
        if (!numbers_are_sane(samples[i], length))
            return false;
    }
    return true;
}

/* The members that the first format lacks. */
static bool take_additions(struct cursor *cursor, uint32_t format, struct look *look)
{
    if (format == FORMAT_FIRST) {
        look->masked_count = 0;
        /* Without the photo check, the camera was grey or merely faced something that was. */
        look->spectrum = look->photo_check ? SPECTRUM_COLOUR : SPECTRUM_UNKNOWN;
        look->mode = (struct camera_mode){0};
        return true;
    }
    look->masked_count = cursor_u32(cursor);
    uint32_t spectrum = cursor_u32(cursor);
    cursor_copy(cursor, &look->mode, sizeof look->mode);
    if (spectrum >= SPECTRUM_COUNT || look->masked_count > LOOK_MASKED_MAX)
        return false;
    look->spectrum = spectrum;
    return true;
}

static bool take_look(struct cursor *cursor, uint32_t format, struct look *look)
{
    cursor_copy(cursor, look->label, sizeof look->label);
    cursor_copy(cursor, look->camera, sizeof look->camera);
    cursor_copy(cursor, look->extractor, sizeof look->extractor);
    uint32_t matcher = cursor_u32(cursor);
    cursor_copy(cursor, &look->enrolled_at, sizeof look->enrolled_at);
    look->photo_check = cursor_u32(cursor) != 0;
    cursor_copy(cursor, &look->photo_baseline, sizeof look->photo_baseline);
    look->sample_count = cursor_u32(cursor);
    uint32_t length = cursor_u32(cursor);
    if (!TEXT_ENDS(look->label) || !TEXT_ENDS(look->camera) || matcher >= MATCHER_COUNT ||
        !numbers_are_sane(&look->photo_baseline, 1) || look->sample_count < LOOK_SAMPLES_MIN ||
        look->sample_count > LOOK_SAMPLES_MAX || length > SIGHTING_VALUES)
        return false;
    look->matcher = matcher;
    return take_additions(cursor, format, look) &&
           take_samples(cursor, look->samples, look->sample_count, length) &&
           take_samples(cursor, look->masked, look->masked_count, length);
}

static bool take_model(struct cursor *cursor, uint32_t format, struct model *model)
{
    model->uid = cursor_u32(cursor);
    cursor_copy(cursor, model->user, sizeof model->user);
    uint32_t count = cursor_u32(cursor);
    if (!TEXT_ENDS(model->user) || count > LOOKS_MAX)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (!take_look(cursor, format, &model->looks[i]))
            return false;
    if (cursor->overrun || cursor->left > 0)
        return false;
    model->look_count = count;
    return true;
}

bool model_decode(const void *bytes, size_t size, struct model *model, struct error *error)
{
    model->look_count = 0;
    uint64_t checksum;
    if (size < sizeof magic + sizeof checksum)
        return FAIL(error, "damaged: it is cut short");
    struct cursor cursor = {.at = bytes, .left = size - sizeof checksum};
    memcpy(&checksum, cursor.at + cursor.left, sizeof checksum);
    if (checksum != XXH3_64bits(cursor.at, cursor.left))
        return FAIL(error, "damaged: its checksum is wrong, so it was cut short or changed");
    if (memcmp(cursor_take(&cursor, sizeof magic), magic, sizeof magic) != 0)
        return FAIL(error, "not a model");
    uint32_t format = cursor_u32(&cursor);
    if (format < FORMAT_FIRST || format > FORMAT_NEWEST)
        return FAIL(error, "in format %u, which needs a later wmlrc", format);
    return take_model(&cursor, format, model) || FAIL(error, "damaged: its looks make no sense");
}

struct look *model_find(struct model *model, const char *label)
{
    for (uint32_t i = 0; i < model->look_count; i++)
        if (strcmp(model->looks[i].label, label) == 0)
            return &model->looks[i];
    return NULL;
}

void model_remove(struct model *model, struct look *look)
{
    size_t later = (size_t)(&model->looks[--model->look_count] - look);
    memmove(look, look + 1, later * sizeof *look);
}
