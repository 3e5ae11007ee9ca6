/* The live view in a terminal: the preview, with a panel of text beside it, redrawn in place. */
#pragma once

#include "common/wire/wire.h"

enum { PANEL_ROWS = PREVIEW_HEIGHT / 2, PANEL_COLUMNS = 29 };

/* Zero it, then add lines from the top. */
struct panel {
    size_t count;
    char lines[PANEL_ROWS][4 * PANEL_COLUMNS + 1];
};

/* The line is made printable, and cut to the panel's width. */
__attribute__((format(printf, 2, 3))) void panel_add(struct panel *panel, const char *format, ...);

struct bar {
    char text[3 * PANEL_COLUMNS + 1];
};

/* `share` of `cells`, at most PANEL_COLUMNS, filled. */
struct bar bar_of(float share, int cells);

/* Whether stdout is a terminal that has room for the view. */
bool screen_is_live(void);

/* Whether this is a lone dark frame, as an infrared emitter makes of every other one. Showing those
 * would make the view flicker. Call it for each frame. */
bool screen_is_strobe(const struct frame_event *frame);

/* Draws over the last view. The face's box is green if `good`, otherwise amber. */
void screen_draw(const struct preview *preview, bool good, const struct panel *panel);

/* Leaves the last view where it is: call before printing anything else. */
void screen_release(void);
