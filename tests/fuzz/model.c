/* The model file. */
#include <math.h>
#include <string.h>
#include <xxhash.h>

#include "common/base/memory.h"
#include "core/match.h"
#include "core/model.h"
#include "tests/fuzz/fuzz.h"

static void use(const struct model *model)
{
    for (const struct look *look = model->looks; look < model->looks + model->look_count; look++) {
        struct sighting sighting = {.matcher = look->matcher, .sight = SIGHT_USABLE};
        struct probe probe;
        memcpy(sighting.values, look->samples[0], sizeof sighting.values);
        probe_from_sighting(&probe, &sighting);
        struct scorer *scorer = scorer_new(look);
        REQUIRE(isfinite(scorer_score(scorer, &probe).value));
        scorer_free(scorer);
    }
    static struct model again;
    size_t size;
    void *bytes = model_encode(model, &size);
    REQUIRE(model_decode(bytes, size, &again, &(struct error){0}));
    REQUIRE(again.look_count == model->look_count);
    free(bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct model model;
    uint8_t *bytes = memcpy(allocate(size, 1), data, size);
    uint64_t checksum;
    if (size >= sizeof checksum) { /* or nothing would get past it */
        checksum = XXH3_64bits(bytes, size - sizeof checksum);
        memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
    }
    if (model_decode(bytes, size, &model, &(struct error){0}))
        use(&model);
    free(bytes);
    return 0;
}
