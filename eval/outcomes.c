#include "eval/outcomes.h"

#include <math.h>

#include "core/names.h"

/* In pixels. */
enum { WIDTH = 720, PANEL_HEIGHT = 170, SIDE = 30, HEADING = 30, PLOT_HEIGHT = 112 };
enum { FIRST_BIN = 30, BINS_PER_TICK = 10 }; /* lower scores are drawn in the first bin */

static const char *const colours[CLAIMANT_COUNT] = {"#0072b2", "#d55e00"};

static double bin_of(float score)
{
    return (score + 1.0) / 2 * SCORE_BINS;
}

void outcomes_add(struct cover_outcomes *outcomes, enum claimant claimant,
                  const struct comparison *comparison)
{
    float score = comparison->score.value;
    outcomes->highest_threshold = fmaxf(outcomes->highest_threshold, comparison->threshold);
    outcomes->accepted[claimant].trials++;
    outcomes->accepted[claimant].hits += comparison->matches;
    outcomes->bins[claimant][(int)fmin(fmax(bin_of(score), FIRST_BIN), SCORE_BINS - 1)]++;
}

static double x_of(double bin)
{
    return SIDE + (bin - FIRST_BIN) * (WIDTH - 2 * SIDE) / (SCORE_BINS - FIRST_BIN);
}

/* Heights are logarithmic, since the few scores in the tails are the ones that matter. */
static void draw_distribution(const size_t *bins, const char *colour, FILE *svg)
{
    double most = 1;
    for (int bin = FIRST_BIN; bin < SCORE_BINS; bin++)
        most = fmax(most, (double)bins[bin]);
    fprintf(svg, "<path fill='%s' fill-opacity='.6' d='M%d 0", colour, SIDE);
    for (int bin = FIRST_BIN; bin < SCORE_BINS; bin++)
        fprintf(svg, "V%.0fH%.0f", -PLOT_HEIGHT * log1p((double)bins[bin]) / log1p(most),
                x_of(bin + 1));
    fputs("V0Z'/>\n", svg);
}

/* The origin is at the left end of the axis. */
static void draw_panel(const struct cover_outcomes *outcomes, enum cover cover, FILE *svg)
{
    for (enum claimant claimant = 0; claimant < CLAIMANT_COUNT; claimant++)
        draw_distribution(outcomes->bins[claimant], colours[claimant], svg);
    fprintf(svg, "<path stroke='#222' fill='none' d='M%d 0H%dM%.1f 0V%d'/>\n", SIDE, WIDTH - SIDE,
            x_of(bin_of(outcomes->threshold)), -PLOT_HEIGHT);
    if (outcomes->highest_threshold > outcomes->threshold)
        fprintf(svg, "<path stroke='#222' stroke-dasharray='3' d='M%.1f 0V%d'/>\n",
                x_of(bin_of(outcomes->highest_threshold)), -PLOT_HEIGHT);
    for (int bin = FIRST_BIN; bin <= SCORE_BINS; bin += BINS_PER_TICK)
        fprintf(svg, "<text x='%.0f' y='16' text-anchor='middle'>%.1f</text>\n", x_of(bin),
                2.0 * bin / SCORE_BINS - 1);
    struct proportion owners = outcomes->accepted[CLAIMANT_OWNER];
    struct proportion strangers = outcomes->accepted[CLAIMANT_STRANGER];
    fprintf(svg,
            "<text x='%d' y='%d'><tspan font-weight='bold'>%s</tspan>, threshold %.3f, accepts "
            "<tspan fill='%s'>%zu of %zu strangers</tspan> and <tspan fill='%s'>%zu of %zu "
            "owners</tspan> (heights are logarithmic)</text>\n",
            SIDE, -PLOT_HEIGHT - 10, cover_names[cover], outcomes->threshold,
            colours[CLAIMANT_STRANGER], strangers.hits, strangers.trials, colours[CLAIMANT_OWNER],
            owners.hits, owners.trials);
}

void outcomes_draw(const struct outcomes *outcomes, FILE *svg)
{
    int height = 0, top = 0;
    for (enum cover cover = 0; cover < COVER_COUNT; cover++)
        height += outcomes->under[cover].frames ? PANEL_HEIGHT : 0;
    fprintf(svg,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' "
            "font-family='sans-serif' font-size='12'>\n<title>Scores of owners and strangers"
            "</title>\n<rect width='100%%' height='100%%' fill='#fff'/>\n",
            WIDTH, height);
    for (enum cover cover = 0; cover < COVER_COUNT; cover++) {
        if (!outcomes->under[cover].frames)
            continue;
        fprintf(svg, "<g transform='translate(0 %d)'>\n", top + HEADING + PLOT_HEIGHT);
        draw_panel(&outcomes->under[cover], cover, svg);
        fputs("</g>\n", svg);
        top += PANEL_HEIGHT;
    }
    fputs("</svg>\n", svg);
}
