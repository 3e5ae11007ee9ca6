#include "cli/screen.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/text.h"

enum { GAP_COLUMNS = 2, FOREGROUND = 38, BACKGROUND = 48 };

enum palette { PALETTE_NONE, PALETTE_256, PALETTE_TRUE };

struct colour {
    int red, green, blue;
};

static bool drawn;

void panel_add(struct panel *panel, const char *format, ...)
{
    if (panel->count == PANEL_ROWS)
        return;
    va_list arguments;
    va_start(arguments, format);
    struct printable line = printable_list(format, arguments);
    va_end(arguments);
    char *end = line.text;
    for (int columns = 0; *end; end++)
        if ((*end & 0xc0) != 0x80 && columns++ == PANEL_COLUMNS)
            break;
    *end = '\0';
    text_copy(panel->lines[panel->count++], sizeof *panel->lines, line.text);
}

struct bar bar_of(float share, int cells)
{
    struct bar bar = {0};
    char *end = bar.text;
    for (int cell = 0; cell < cells; cell++)
        end = stpcpy(end, (float)cell + 0.5F < share * (float)cells ? "■" : "·");
    return bar;
}

bool screen_is_live(void)
{
    const char *terminal = getenv("TERM");
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !terminal || strcmp(terminal, "dumb") == 0)
        return false;
    bool unknown = size.ws_col == 0 && size.ws_row == 0;
    return unknown ||
           (size.ws_col > PREVIEW_WIDTH + GAP_COLUMNS + PANEL_COLUMNS && size.ws_row > PANEL_ROWS);
}

bool screen_is_strobe(const struct frame_event *frame)
{
    static unsigned dark_in_a_row;
    dark_in_a_row = frame->sight == SIGHT_DARK ? dark_in_a_row + 1 : 0;
    return dark_in_a_row == 1;
}

static enum palette choose_palette(void)
{
    const char *none = getenv("NO_COLOR"), *depth = getenv("COLORTERM");
    if (none && *none)
        return PALETTE_NONE;
    return depth && (strcmp(depth, "truecolor") == 0 || strcmp(depth, "24bit") == 0) ? PALETTE_TRUE
                                                                                     : PALETTE_256;
}

static int brightness(struct colour colour)
{
    return (2 * colour.red + 5 * colour.green + colour.blue) / 8;
}

/* The 256 colours have only six levels of each primary, which makes a face blotchy, but 24 greys.
 */
static void set_colour(enum palette palette, int layer, struct colour colour, bool vivid)
{
    if (palette == PALETTE_TRUE)
        printf("\033[%d;2;%d;%d;%dm", layer, colour.red, colour.green, colour.blue);
    else if (vivid)
        printf("\033[%d;5;%dm", layer,
               16 + 36 * (colour.red / 51) + 6 * (colour.green / 51) + colour.blue / 51);
    else
        printf("\033[%d;5;%dm", layer, 232 + brightness(colour) * 24 / 256);
}

static bool is_on_box(const struct preview *preview, int x, int y)
{
    const struct box *box = &preview->box;
    float width = (float)preview->width, height = (float)preview->height;
    int left = (int)fmaxf(0, box->x * width), top = (int)fmaxf(0, box->y * height);
    int right = (int)fminf(width - 1, (box->x + box->width) * width);
    int bottom = (int)fminf(height - 1, (box->y + box->height) * height);
    bool inside = box->width > 0 && x >= left && x <= right && y >= top && y <= bottom;
    return inside && (x == left || x == right || y == top || y == bottom);
}

/* One pixel of the view, which is centred and, as people expect of their own face, mirrored.
 * Returns whether it belongs to the box. */
static bool pixel_at(const struct preview *preview, bool good, int column, int row,
                     struct colour *colour)
{
    int width = (int)preview->width, height = (int)preview->height;
    int x = width - 1 - (column - (PREVIEW_WIDTH - width) / 2);
    int y = row - (PREVIEW_HEIGHT - height) / 2;
    *colour = (struct colour){0};
    if (x < 0 || x >= width || y < 0 || y >= height)
        return false;
    if (is_on_box(preview, x, y)) {
        *colour = good ? (struct colour){51, 255, 102} : (struct colour){255, 204, 0};
        return true;
    }
    const uint8_t *pixel = &preview->pixels[3 * (y * width + x)];
    *colour = (struct colour){pixel[0], pixel[1], pixel[2]};
    return false;
}

static void draw_cell(const struct preview *preview, bool good, enum palette palette, int column,
                      int row)
{
    static const char *const shades[] = {" ", "░", "▒", "▓", "█"};
    struct colour upper, lower;
    bool upper_box = pixel_at(preview, good, column, 2 * row, &upper);
    bool lower_box = pixel_at(preview, good, column, 2 * row + 1, &lower);
    if (palette == PALETTE_NONE) {
        size_t shade = (size_t)(brightness(upper) + brightness(lower)) * COUNT_OF(shades) / 512;
        fputs(upper_box || lower_box ? "+" : shades[shade], stdout);
        return;
    }
    set_colour(palette, FOREGROUND, upper, upper_box);
    set_colour(palette, BACKGROUND, lower, lower_box);
    fputs("▀", stdout);
}

void screen_draw(const struct preview *preview, bool good, const struct panel *panel)
{
    enum palette palette = choose_palette();
    if (drawn)
        printf("\r\033[%dA", PANEL_ROWS);
    for (int row = 0; row < PANEL_ROWS; row++) {
        for (int column = 0; column < PREVIEW_WIDTH; column++)
            draw_cell(preview, good, palette, column, row);
        printf("%s%*s%s\033[K\n", palette == PALETTE_NONE ? "" : "\033[m", GAP_COLUMNS, "",
               panel->lines[row]);
    }
    fflush(stdout);
    drawn = true;
}

void screen_release(void)
{
    drawn = false;
}
