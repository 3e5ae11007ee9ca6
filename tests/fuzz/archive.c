/* The file of `wmlrc import`. */
#include <string.h>
#include <xxhash.h>

#include "common/base/memory.h"
#include "common/base/text.h"
#include "core/archive.h"
#include "tests/fuzz/fuzz.h"

enum { HEADER_SIZE = 12, HEADING_SIZE = 8, CHECKSUM_SIZE = 8 };

/* Nothing would get past the models' own checksums, so they are made right. */
static void mend_checksums(uint8_t *bytes, size_t size)
{
    for (size_t at = HEADER_SIZE; at + HEADING_SIZE <= size;) {
        uint32_t length;
        memcpy(&length, bytes + at, sizeof length);
        at += HEADING_SIZE;
        if (length < CHECKSUM_SIZE || length > size - at)
            return;
        uint64_t checksum = XXH3_64bits(bytes + at, length - CHECKSUM_SIZE);
        at += length;
        memcpy(bytes + at - CHECKSUM_SIZE, &checksum, sizeof checksum);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct model model;
    uint8_t *bytes = memcpy(allocate(size + 1, 1), data, size);
    mend_checksums(bytes, size);
    struct archive archive = {.file = fmemopen(bytes, size ? size : 1, "r")};
    struct error error;
    bool paused, valid = archive_open(&archive, &error);
    while (valid && (valid = archive_next(&archive, &model, &paused, &error)) && model.look_count) {
        REQUIRE(model.look_count <= LOOKS_MAX && model.user[0]);
        for (struct look *look = model.looks; look < model.looks + model.look_count; look++)
            REQUIRE(text_is_plain(look->label) && model_find(&model, look->label) == look &&
                    look_has_samples_of(look, look));
    }
    fclose(archive.file);
    free(bytes);
    return 0;
}
