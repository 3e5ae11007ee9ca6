#include "core/look.h"

#include <string.h>

bool look_is_on(const struct look *look, const char *camera)
{
    return *camera && strcmp(look->camera, camera) == 0;
}

bool look_is_from(const struct look *look, const uint8_t extractor[EXTRACTOR_SIZE])
{
    return memcmp(look->extractor, extractor, EXTRACTOR_SIZE) == 0;
}
