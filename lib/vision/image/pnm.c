/* PGM and PPM, plain and raw. */
#include <ctype.h>

#include "common/base/cursor.h"
#include "vision/image/decoders.h"

enum { NUMBER_MAX = 100000000 };

/* 0 at the end. */
static int next_byte(struct cursor *cursor)
{
    const uint8_t *byte = cursor_take(cursor, 1);
    return byte ? *byte : 0;
}

/* The next character, where a comment counts as the end of its line. */
static int next_character(struct cursor *cursor)
{
    int character = next_byte(cursor);
    if (character == '#')
        while (character != '\n' && character != '\r' && !cursor->overrun)
            character = next_byte(cursor);
    return character;
}

/* Takes a number and the one blank after it. */
static bool read_number(struct cursor *cursor, uint32_t *number, struct error *error)
{
    int character = next_character(cursor);
    while (isspace(character))
        character = next_character(cursor);
    if (cursor->overrun)
        return FAIL(error, CUT_SHORT);
    for (*number = 0; isdigit(character) && *number <= NUMBER_MAX;) {
        *number = 10 * *number + (uint32_t)(character - '0');
        character = cursor->left ? next_character(cursor) : ' ';
    }
    return isspace(character) || FAIL(error, "cannot read this PGM or PPM: a number is malformed");
}

static uint8_t scaled(uint32_t sample, uint32_t white)
{
    return (uint8_t)(((sample < white ? sample : white) * UINT8_MAX + white / 2) / white);
}

static bool read_plain(struct cursor *cursor, uint32_t white, struct image *image,
                       struct error *error)
{
    for (size_t i = 0, count = image_size(image); i < count; i++) {
        uint32_t sample = 0;
        if (!read_number(cursor, &sample, error))
            return false;
        image->pixels[i] = scaled(sample, white);
    }
    return true;
}

static bool read_raw(struct cursor *cursor, uint32_t white, struct image *image,
                     struct error *error)
{
    size_t count = image_size(image), depth = white > UINT8_MAX ? 2 : 1;
    /* Windows programs end the header with two characters. */
    if (cursor->left == count * depth + 1 && cursor->at[-1] == '\r' && cursor->at[0] == '\n')
        cursor_take(cursor, 1);
    if (white == UINT8_MAX) {
        cursor_copy(cursor, image->pixels, count);
    } else {
        const uint8_t *sample = cursor_take(cursor, count * depth);
        for (size_t i = 0; sample && i < count; i++, sample += depth)
            image->pixels[i] = scaled(depth == 2 ? sample[0] * 256U + sample[1] : *sample, white);
    }
    return !cursor->overrun || FAIL(error, CUT_SHORT);
}

bool decode_pnm(struct decoding *decoding, struct error *error)
{
    struct image *image = &decoding->image;
    struct cursor cursor = {.at = decoding->bytes, .left = decoding->size};
    cursor_take(&cursor, 1);
    int kind = next_byte(&cursor);
    bool plain = kind == '2' || kind == '3', colour = kind == '3' || kind == '6';
    uint32_t width = 0, height = 0, white = 0;
    if (!read_number(&cursor, &width, error) || !read_number(&cursor, &height, error) ||
        !read_number(&cursor, &white, error) || !decoder_accepts_size(width, height, error))
        return false;
    if (white == 0 || white > UINT16_MAX)
        return FAIL(error, "cannot read this PGM or PPM: its white level is %u", white);
    if (cursor.left < (size_t)width * height)
        return FAIL(error, CUT_SHORT);
    *image = image_new((int)width, (int)height, colour ? 3 : 1);
    return plain ? read_plain(&cursor, white, image, error)
                 : read_raw(&cursor, white, image, error);
}
