/* wmlrc.conf */
#include <string.h>

#include "common/base/memory.h"
#include "common/settings/settings.h"
#include "common/wire/wire.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static struct settings settings;
    char *text = memcpy(allocate(size + 1, 1), data, size);
    if (settings_parse(text, "/etc/wmlrc", &settings, &(struct error){0})) {
        REQUIRE(settings.timeout > 0 && settings.timeout <= WIRE_TIMEOUT_MAX);
        REQUIRE(settings.socket[0] == '/' && settings.models[0] == '/');
        REQUIRE(settings.camera.turns >= ROTATE_AUTO && settings.camera.turns < 4);
        for (enum cover cover = 0; cover < COVER_COUNT; cover++)
            REQUIRE(policy_threshold(&settings.policy, MATCHER_NETWORK, cover) >=
                    match_floor(cover));
    }
    free(text);
    return 0;
}
