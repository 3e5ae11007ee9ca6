#include "eval/identify/report.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/base/memory.h"
#include "common/base/text.h"

enum { METHOD_WIDTH = 8, RATE_WIDTH = 5, JSON_DIGITS = 6, PANEL_SIDE = 240, PANEL_GAP = 8 };

static size_t column_count(const struct identify_request *request)
{
    return request->probe_count * request->percent_count;
}

static double percent_correct(const struct rate *rate)
{
    return 100 * (double)rate->correct / (double)rate->probes;
}

/* The list's file name, the percentage, or both: whatever tells the columns apart. */
static char *heading(const struct identify_request *request, size_t column)
{
    const char *path = request->probes[column / request->percent_count];
    const char *name = *basename(path) ? basename(path) : path;
    char *stem = formatted("%s", printable(name).text), *dot = strrchr(stem, '.');
    if (dot && dot != stem)
        *dot = '\0';
    if (!request->occluded)
        return stem;
    bool several = request->probe_count > 1;
    char *text = formatted("%s%s%d%%", several ? stem : "", several ? " " : "",
                           request->percents[column % request->percent_count]);
    free(stem);
    return text;
}

void report_table(const struct identify_request *request, const struct rates *rates)
{
    int widths[COUNT_OF(rates->of[0])];
    size_t columns = column_count(request);
    printf("%-*s", METHOD_WIDTH, "% right");
    for (size_t column = 0; column < columns; column++) {
        char *text = heading(request, column);
        widths[column] = printf("  %*s", RATE_WIDTH, text);
        free(text);
    }
    int time_width = printf("  ms/probe");
    putchar('\n');
    for (int kind = 0; kind < IDENTIFIER_COUNT; kind++) {
        if (!request->methods[kind])
            continue;
        double seconds = 0, probes = 0;
        printf("%-*s", METHOD_WIDTH, identifier_name(kind));
        for (size_t column = 0; column < columns; column++) {
            const struct rate *rate = &rates->of[kind][column];
            printf("%*.1f", widths[column], percent_correct(rate));
            seconds += rate->seconds;
            probes += (double)rate->probes;
        }
        printf("%*.2f\n", time_width, 1000 * seconds / probes);
    }
}

static json_t *rate_json(const struct identify_request *request, int kind, size_t column,
                         const struct rate *rate)
{
    return json_pack("{ss ss ss? si sI sI sI sf sf}", "method", identifier_name(kind), "list",
                     printable(request->probes[column / request->percent_count]).text, "occlusion",
                     request->occluded ? occlusion_names[request->occlusion] : NULL, "percent",
                     request->percents[column % request->percent_count], "probes",
                     (json_int_t)rate->probes, "correct", (json_int_t)rate->correct, "no_face",
                     (json_int_t)rate->faceless, "rate", percent_correct(rate), "ms_per_probe",
                     1000 * rate->seconds / (double)rate->probes);
}

void report_json(const struct identify_request *request, const struct rates *rates)
{
    json_t *results = json_array();
    for (int kind = 0; kind < IDENTIFIER_COUNT; kind++)
        for (size_t column = 0; request->methods[kind] && column < column_count(request); column++)
            json_array_append_new(results,
                                  rate_json(request, kind, column, &rates->of[kind][column]));
    const struct classic_options *options = &request->options;
    json_t *report = json_pack(
        "{ss sb si si si si ss ss si so}", "enrol", printable(request->enrol).text, "cropped",
        request->cropped, "size", options->side, "channels", options->channels, "modules",
        options->modules, "bins", options->bins, "distance", distance_names[options->distance],
        "strips", strips_names[options->strips], "seed", request->seed, "results", results);
    json_dumpf(report, stdout, JSON_INDENT(2) | JSON_REAL_PRECISION(JSON_DIGITS));
    putchar('\n');
    json_decref(report);
}

void report_draw(struct image *picture, const struct image *face,
                 const struct explanation *explanation)
{
    const struct image panels[] = {*face, explanation->evidence, explanation->reconstruction};
    /* Each pixel of a face becomes a square, so that the modules' edges stay sharp. */
    int zoom = PANEL_SIDE / face->width, side = zoom * face->width, pitch = side + PANEL_GAP;
    int top = picture->height ? picture->height : PANEL_GAP, channels = face->channels;
    struct image taller =
        image_new(PANEL_GAP + (int)COUNT_OF(panels) * pitch, top + pitch, channels);
    size_t row_size = (size_t)taller.width * (size_t)channels;
    memset(taller.pixels, UINT8_MAX / 2, row_size * (size_t)taller.height);
    if (picture->pixels)
        memcpy(taller.pixels, picture->pixels, row_size * (size_t)picture->height);
    for (int panel = 0; panel < (int)COUNT_OF(panels); panel++)
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
                memcpy(taller.pixels +
                           ((top + y) * taller.width + PANEL_GAP + panel * pitch + x) * channels,
                       panels[panel].pixels + (y / zoom * face->width + x / zoom) * channels,
                       (size_t)channels);
    image_replace(picture, taller);
}
