/* Reads OpenCV's XML for a cascade of LBP stumps. */
#include <expat.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/file.h"
#include "common/base/memory.h"
#include "vision/cascade/cascade.h"
#include "vision/cascade/stages.h"

enum { FILE_BYTES_MAX = 4 << 20, TEXT_SIZE = 512, NUMBERS_MAX = 11 };

/* OpenCV's allowance for the rounding of a stage's sum. */
static const float threshold_slack = 1e-5F;

struct reader {
    struct cascade *cascade;
    locale_t locale;      /* "C": a program that uses the library may have chosen a decimal comma */
    char text[TEXT_SIZE]; /* since the last tag */
    size_t length;
    bool lbp, damaged;
};

static bool take_width(struct cascade *cascade, const double *numbers)
{
    cascade->width = (int)numbers[0];
    return true;
}

static bool take_height(struct cascade *cascade, const double *numbers)
{
    cascade->height = (int)numbers[0];
    return true;
}

static bool take_stage(struct cascade *cascade, const double *numbers)
{
    if (cascade->stage_count == CASCADE_STAGES_MAX)
        return false;
    cascade->stages[cascade->stage_count++].threshold = (float)numbers[0] - threshold_slack;
    return true;
}

/* The numbers are two child links, which a stump has no use for, the pattern, and the set. */
static bool take_stump(struct cascade *cascade, const double *numbers)
{
    if (cascade->stage_count == 0 || cascade->stump_count == CASCADE_STUMPS_MAX)
        return false;
    struct stump *stump = &cascade->stumps[cascade->stump_count++];
    stump->pattern = (int)numbers[2];
    for (size_t i = 0; i < COUNT_OF(stump->codes); i++)
        stump->codes[i] = (uint32_t)(int32_t)numbers[3 + i];
    cascade->stages[cascade->stage_count - 1].end = cascade->stump_count;
    return true;
}

static bool take_leaves(struct cascade *cascade, const double *numbers)
{
    if (cascade->stump_count == 0)
        return false;
    for (int i = 0; i < 2; i++)
        cascade->stumps[cascade->stump_count - 1].leaves[i] = (float)numbers[i];
    return true;
}

static bool take_pattern(struct cascade *cascade, const double *numbers)
{
    if (cascade->pattern_count == CASCADE_STUMPS_MAX)
        return false;
    cascade->patterns[cascade->pattern_count++] =
        (struct pattern){(int)numbers[0], (int)numbers[1], (int)numbers[2], (int)numbers[3]};
    return true;
}

static const struct element {
    const char *name;
    int numbers;
    bool (*take)(struct cascade *cascade, const double *numbers);
} elements[] = {
    {"width", 1, take_width},          {"height", 1, take_height},
    {"stageThreshold", 1, take_stage}, {"internalNodes", NUMBERS_MAX, take_stump},
    {"leafValues", 2, take_leaves},    {"rect", 4, take_pattern},
};

/* Whether the text is just `count` numbers, each within the range of an int. */
static bool parse_numbers(const struct reader *reader, int count, double *numbers)
{
    const char *text = reader->text;
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = strtod_l(text, &end, reader->locale);
        if (end == text || !(numbers[i] >= INT32_MIN && numbers[i] <= INT32_MAX))
            return false;
        text = end;
    }
    return text[strspn(text, " \t\n")] == '\0';
}

static void on_start(void *context, const char *name, const char **attributes)
{
    (void)name, (void)attributes;
    ((struct reader *)context)->length = 0;
}

static void on_text(void *context, const char *text, int length)
{
    struct reader *reader = context;
    if ((size_t)length >= TEXT_SIZE - reader->length) {
        reader->damaged = true;
        return;
    }
    memcpy(reader->text + reader->length, text, (size_t)length);
    reader->length += (size_t)length;
}

static void on_end(void *context, const char *name)
{
    struct reader *reader = context;
    reader->text[reader->length] = '\0';
    reader->length = 0;
    if (strcmp(name, "featureType") == 0)
        reader->lbp = strcmp(reader->text, "LBP") == 0;
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        double numbers[NUMBERS_MAX];
        if (strcmp(name, elements[i].name) == 0 &&
            !(parse_numbers(reader, elements[i].numbers, numbers) &&
              elements[i].take(reader->cascade, numbers)))
            reader->damaged = true;
    }
}

static bool grid_fits(int start, int block, int window)
{
    return start >= 0 && block > 0 && start + 3L * block <= window && window <= CASCADE_WINDOW_MAX;
}

/* The scan relies on all of this, and checks nothing. */
static bool is_sound(const struct cascade *cascade)
{
    bool sound = cascade->stage_count > 0;
    for (int i = 0; i < cascade->stage_count; i++)
        sound &= cascade->stages[i].end > 0;
    for (int i = 0; i < cascade->stump_count; i++)
        sound &=
            cascade->stumps[i].pattern >= 0 && cascade->stumps[i].pattern < cascade->pattern_count;
    for (int i = 0; i < cascade->pattern_count; i++) {
        const struct pattern *pattern = &cascade->patterns[i];
        sound &= grid_fits(pattern->x, pattern->width, cascade->width) &&
                 grid_fits(pattern->y, pattern->height, cascade->height);
    }
    return sound;
}

static bool parse(const char *xml, size_t size, struct cascade *cascade, struct error *error)
{
    struct reader reader = {.cascade = cascade, .locale = newlocale(LC_ALL_MASK, "C", NULL)};
    if (!reader.locale)
        return FAIL(error, "out of memory");
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser) {
        freelocale(reader.locale);
        return FAIL(error, "out of memory");
    }
    XML_SetUserData(parser, &reader);
    XML_SetElementHandler(parser, on_start, on_end);
    XML_SetCharacterDataHandler(parser, on_text);
    bool parsed = false;
    if (XML_Parse(parser, xml, (int)size, XML_TRUE) != XML_STATUS_OK)
        error_set(error, "%s", XML_ErrorString(XML_GetErrorCode(parser)));
    else if (!reader.lbp)
        error_set(error, "not an LBP cascade");
    else if (reader.damaged || !is_sound(cascade))
        error_set(error, "the cascade is damaged, or has trees deeper than stumps");
    else
        parsed = true;
    XML_ParserFree(parser);
    freelocale(reader.locale);
    return parsed;
}

struct cascade *cascade_load(const char *path, struct error *error)
{
    struct cascade *cascade = allocate(1, sizeof *cascade);
    size_t size;
    char *xml = file_load(path, FILE_BYTES_MAX, &size, error);
    bool loaded =
        xml && (parse(xml, size, cascade, error) || FAIL(error, "%s: %s", path, error->text));
    free(xml);
    if (loaded)
        return cascade;
    error_set(error, "%s; install OpenCV's data (opencv-data, or opencv on Arch)", error->text);
    free(cascade);
    return NULL;
}

void cascade_free(struct cascade *cascade)
{
    free(cascade);
}
