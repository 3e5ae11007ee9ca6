#include "enrolld/lighting.h"

#include <unistd.h>

#include "common/base/deadline.h"
#include "common/devices/emitter.h"

/* Opening frames are often black while the exposure settles. */
enum { DARK_FRAMES = 4 };
static const double seconds_if_off = 0.3, seconds_if_on = 0.8;

static enum lighting_step settle(struct lighting *lighting)
{
    lighting->settled = true;
    return LIGHTING_USE;
}

static enum emitter_state query(const struct device *device)
{
    int fd = device_open(device, &(struct error){0});
    if (fd < 0)
        return EMITTER_FIXED;
    enum emitter_state state = emitter_query(fd, device->emitter_unit);
    close(fd);
    return state;
}

/* An emitter that is on also gives black frames, while nobody is near. It is still tried in the
 * general mode, as some are reported to light only then, but goes back if that is no better. */
enum lighting_step lighting_judge(struct lighting *lighting, const struct device *device,
                                  enum picture picture)
{
    bool dark = picture == PICTURE_BLACK || (picture == PICTURE_DIM && !lighting->was_on);
    if (lighting->settled || !device->emitter_unit || !dark)
        return settle(lighting);
    if (lighting->dark_frames++ == 0)
        lighting->dark_since = clock_now();
    if (lighting->dark_frames < DARK_FRAMES ||
        clock_now() < lighting->dark_since + (lighting->was_on ? seconds_if_on : seconds_if_off))
        return LIGHTING_WAIT;

    if (!lighting->was_on) {
        enum emitter_state state = query(device);
        if (state == EMITTER_FIXED)
            return settle(lighting);
        lighting->was_on = state == EMITTER_ON;
        if (lighting->was_on)
            return LIGHTING_WAIT;
    }
    lighting->settled = lighting->switched || !lighting->was_on;
    lighting->switched = !lighting->switched;
    lighting->dark_frames = 0;
    return LIGHTING_RESTART;
}

bool lighting_begin(struct lighting *lighting, const struct device *device, int fd,
                    struct error *error)
{
    if (lighting->switched)
        lighting->restore = emitter_switch(fd, device->emitter_unit, error);
    return lighting->restore >= 0;
}

void lighting_end(struct lighting *lighting)
{
    if (lighting->restore > 0)
        close(lighting->restore);
    lighting->restore = 0;
}

const char *lighting_advice(const struct device *device)
{
    if (device->emitter_unit)
        return "open the camera's shutter, and sit within reach of its infrared emitter";
    if (device->infrared)
        return "open the camera's shutter; if its infrared emitter stays off, see docs/cameras.md "
               "or enrol on a colour camera";
    return "open the camera's shutter, or turn on a light";
}
