#include "enrolld/worker/protocol.h"

#include "common/base/numbers.h"

bool greeting_is_valid(const struct greeting *greeting, size_t size)
{
    return size == sizeof *greeting && greeting->ready <= 1 && greeting->has_networks <= 1 &&
           greeting->status < CAMERA_STATUS_COUNT && greeting->modes.count <= CAMERA_MODES_MAX &&
           TEXT_ENDS(greeting->error.text);
}

bool report_is_valid(const struct report *report, size_t size, struct order order)
{
    return size == sizeof *report && report->status < CAMERA_STATUS_COUNT && report->unlit <= 1 &&
           report->picture < PICTURE_COUNT && report->grey <= 1 && report->colour <= 1 &&
           numbers_are_sane(&report->camera_seconds, 1) &&
           numbers_are_sane(report->stage_seconds, STAGE_COUNT) && TEXT_ENDS(report->error.text) &&
           preview_is_valid(&report->preview) && report->sighting.matcher == order.matcher &&
           sighting_is_sane(&report->sighting);
}
